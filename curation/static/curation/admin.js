// An element with an id and data-refresh="SECONDS" is kept up to date from the page's own address.
async function refresh() {
  const live = document.querySelectorAll("[data-refresh]");
  if (!live.length) return;
  await new Promise((wake) => setTimeout(wake, 1000 * live[0].dataset.refresh));
  if (!document.hidden) {
    const reply = await fetch(location.href).catch(() => null);
    if (reply?.ok) {
      const fresh = new DOMParser().parseFromString(await reply.text(), "text/html");
      for (const old of live) {
        const next = fresh.getElementById(old.id);
        if (!next) old.removeAttribute("data-refresh");
        else if (!old.isEqualNode(next) && !old.contains(document.activeElement)) old.replaceWith(next);
      }
    }
  }
  refresh();
}

addEventListener("DOMContentLoaded", refresh);
