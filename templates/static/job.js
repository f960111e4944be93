// Follows a job in place. A page that reloads itself every second can swallow a click.

async function look() {
  const reply = await fetch(location.href).catch(() => null);
  if (reply) {
    const progress = new DOMParser().parseFromString(await reply.text(), "text/html").querySelector("#under-way");
    if (!progress) return location.reload();
    document.querySelector("#under-way").replaceWith(progress);
  }
  setTimeout(look, 1000);
}

setTimeout(look, 1000);
