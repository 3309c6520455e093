// Improvements for browsers that run scripts. Every page also works without them.

import { showMap } from "./map.js";

const mapsInView = new IntersectionObserver(
  async (sightings) => {
    for (const { target, isIntersecting } of sightings) {
      if (!isIntersecting) continue;
      mapsInView.unobserve(target);
      showMap(target);
    }
  },
  { rootMargin: "300px" },
);

function enhance() {
  document.querySelectorAll(".map").forEach((map) => mapsInView.observe(map));
  document.querySelectorAll("[data-load]").forEach(async (part) => {
    const answer = await fetch(part.dataset.load).catch(() => null);
    if (answer?.ok) part.innerHTML = await answer.text();
    delete part.dataset.load;
  });
}

function addressOf(form) {
  const filled = [...new FormData(form)].filter(([, value]) => value);
  return `${form.action}?${new URLSearchParams(filled)}`.replace(/\?$/, "");
}

const here = () => location.pathname + location.search;
let shown = here();
let latest;

// Replaces the results in place, so that the keyboard's focus and an open sheet stay as they are.
// Gives the address that they came from, or nothing if others were asked for meanwhile.
async function load(form, address) {
  const asked = (latest = fetch(address).catch(() => null));
  document.getElementById("results").setAttribute("aria-busy", "true");
  const answer = await asked;
  const text = answer?.ok && (await answer.text().catch(() => null));
  if (asked !== latest) return;
  if (!text) return location.assign(address);
  const page = new DOMParser().parseFromString(text, "text/html");
  for (const id of ["filters", "results", "announcement"]) {
    document.getElementById(id).replaceChildren(...page.getElementById(id).childNodes);
  }
  for (const box of page.querySelectorAll(".finder input")) {
    Object.assign(form.elements[box.name], { value: box.value, placeholder: box.placeholder });
  }
  document.getElementById("results").removeAttribute("aria-busy");
  document.title = page.title;
  return answer.url;
}

// The map keeps its position while the filters change, but not when the place may have changed.
async function refine(form, address) {
  const from = await load(form, address);
  if (!from) return;
  const [before, after] = [location, new URL(from)].map(({ search }) => new URLSearchParams(search));
  const isSamePlace = ["q", "near", "place"].every((name) => before.get(name) === after.get(name));
  history.pushState(isSamePlace ? history.state : null, "", from);
  shown = here();
  enhance();
}

const form = document.getElementById("search");
if (form) {
  form.addEventListener("change", async ({ target }) => {
    if (target.type === "search") return;
    await refine(form, addressOf(form));
    const isSame = (other) => other.name === target.name && other.value === target.value;
    const successor = [...form.elements].find(isSame);
    successor?.closest("details")?.setAttribute("open", "");
    successor?.focus({ preventScroll: true });
  });
  form.addEventListener("click", async (event) => {
    const link = event.target.closest(".applied a, .themes a, .switch:not(.views) a");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    await refine(form, link.href);
    Object.assign(form.querySelector("h1"), { tabIndex: -1 }).focus({ preventScroll: true });
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const sheet = event.submitter?.closest(":popover-open");
    if (sheet) sheet.hidePopover(); // its filters are applied already
    else location.assign(addressOf(form));
  });
  addEventListener("popstate", async () => {
    if (here() === shown) return; // a jump within the page
    shown = here();
    if (await load(form, shown)) enhance();
  });
}
enhance();
