// Conveniences only: every page works without them.

const OUTCOMES = {
  save: "Saved.",
  more: "You will see more like this.",
  less: "Hidden from now on. Press again to undo.",
};
const CARD_KEYS = { s: "[value=save]", m: "[value=more]", l: "[value=less]", w: ".why summary" };

// Feedback is given in place, so that the page does not move under the reader.
document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.matches(".reactions")) return;
  event.preventDefault();
  const outcome = form.querySelector(".outcome");
  const { name, value } = event.submitter;
  try {
    const body = new URLSearchParams(new FormData(form, event.submitter));
    const reply = await fetch(form.action, { method: "POST", body, headers: { Accept: "application/json" } });
    const given = await reply.json();
    for (const button of form.querySelectorAll("button")) {
      button.name = given[button.value] ? "undo" : "do";
      button.setAttribute("aria-pressed", given[button.value]);
    }
    outcome.textContent = name === "do" ? OUTCOMES[value] : "Undone.";
  } catch {
    outcome.textContent = "That did not go through. Reload the page, and try again.";
  }
});

// A headline leads straight to the publisher, so that its address can be seen and copied.
for (const link of document.querySelectorAll("a[data-direct]")) {
  const logging = link.href;
  link.href = link.dataset.direct;
  const opened = (event) => {
    if (event.button > 1) return;
    fetch(logging, { keepalive: true, redirect: "manual" });
    link.closest(".card").classList.add("read");
  };
  link.addEventListener("click", opened);
  link.addEventListener("auxclick", opened);
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select, textarea")) return;
  const cards = [...document.querySelectorAll(".card")];
  const card = event.target.closest(".card");
  if (event.key === "j" || event.key === "k") {
    const inView = cards.find((one) => one.getBoundingClientRect().top >= 0);
    const next = card ? cards[cards.indexOf(card) + (event.key === "j" ? 1 : -1)] : inView;
    if (next) {
      next.querySelector("a").focus({ preventScroll: true });
      next.scrollIntoView({ block: "nearest" });
    } else if (event.key === "j") {
      document.querySelector("[rel=next]")?.focus();
    }
  } else if (card && event.key in CARD_KEYS) {
    card.querySelector(CARD_KEYS[event.key])?.click();
  }
});
if (document.querySelector(".card")) document.querySelector(".keys")?.removeAttribute("hidden");

for (const time of document.querySelectorAll("time[data-local]")) {
  time.textContent = new Date(time.dateTime).toLocaleString(undefined, { dateStyle: "full", timeStyle: "short" });
}

for (const input of document.querySelectorAll("input[data-largest]")) {
  input.addEventListener("change", () => {
    const tooLarge = input.files[0]?.size > input.dataset.largest;
    input.setCustomValidity(tooLarge ? "This file is too large. From an X archive, take just data/tweets.js." : "");
    input.reportValidity();
  });
}

document.querySelector(".secret input")?.select();

const notice = document.querySelector("div.notice:not(.fault)");
setTimeout(() => notice?.matches(":hover, :focus-within") || notice?.remove(), 20_000);
