// Makes the preview follow the controls. Without this, a button does.

const bench = document.querySelector(".bench");
const previewButton = bench.querySelector(".preview-button");
previewButton.hidden = true;

for (const slider of bench.querySelectorAll("[type=range]")) {
  const box = slider.nextElementSibling;
  slider.hidden = false;
  slider.value = box.value;
  slider.addEventListener("input", () => (box.value = slider.value));
  box.addEventListener("input", () => (slider.value = box.value));
}

function markChanges() {
  for (const control of bench.querySelectorAll("[data-current]")) {
    control.classList.toggle("changed", control.value !== control.dataset.current);
  }
}

async function showPreview() {
  const query = new URLSearchParams(new FormData(bench));
  query.delete("csrf_token");
  const reply = await fetch(`${previewButton.dataset.from}?${query}`, { redirect: "error" });
  if (!reply.ok) throw new Error(reply.statusText);
  document.querySelector("#preview").outerHTML = await reply.text();
  const preview = document.querySelector("#preview");
  document.querySelector("#announcer").textContent = preview.querySelector(".moved")?.textContent ?? "";
  document.querySelector(".roll-back [name=next]")?.setAttribute("value", preview.dataset.address);
  history.replaceState(null, "", preview.dataset.address);
}

// One request at a time, so that dragging a slider queues up nothing.
let isBusy = false;
let isOutdated = false;

async function follow() {
  markChanges();
  isOutdated = true;
  if (isBusy) return;
  isBusy = true;
  try {
    while (isOutdated) {
      isOutdated = false;
      await showPreview();
    }
  } catch {
    document.querySelector("#preview").textContent = "The preview did not load. Reload the page, and try again.";
  }
  isBusy = false;
}

// An interval that is new to the server means counting all posts again, so it starts on that while the menu opens.
const intervals = bench.elements.interval_hours;
let isPreparing = false;

async function prepareIntervals() {
  if (isPreparing) return;
  isPreparing = true;
  for (const { value } of intervals.options) {
    await fetch(`${previewButton.dataset.from}?interval_hours=${value}`, { method: "HEAD" }).catch(() => {});
  }
  isPreparing = false;
}
intervals.addEventListener("pointerenter", prepareIntervals);
intervals.addEventListener("focus", prepareIntervals);

// A name is looked up once it is whole: picked from the list, or left.
bench.addEventListener("input", ({ target, inputType }) => {
  if (target.name !== "user" || !inputType || inputType === "insertReplacementText") follow();
});
bench.elements.user.addEventListener("change", follow);
bench.addEventListener("submit", (event) => {
  if (event.submitter !== previewButton) return;
  event.preventDefault();
  follow();
});
markChanges();
