// Improvements for browsers that run scripts. Every page also works without them.

const mapsInView = new IntersectionObserver(
  async (sightings) => {
    for (const { target, isIntersecting } of sightings) {
      if (!isIntersecting) continue;
      mapsInView.unobserve(target);
      (await import("./map.js")).showMap(target);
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

let latest;

// Replaces the results in place, so that the keyboard's focus and an open sheet stay as they are.
async function refresh(form, control) {
  const address = (latest = addressOf(form));
  document.getElementById("results").setAttribute("aria-busy", "true");
  const answer = await fetch(address).catch(() => null);
  const text = answer?.ok && (await answer.text());
  if (address !== latest) return;
  if (!text) return location.assign(address);
  const page = new DOMParser().parseFromString(text, "text/html");
  for (const id of ["filters", "results", "announcement"]) {
    document.getElementById(id).replaceChildren(...page.getElementById(id).childNodes);
  }
  document.getElementById("results").removeAttribute("aria-busy");
  document.title = page.title;
  history.pushState(null, "", address);
  const isSame = (other) => other.name === control.name && other.value === control.value;
  const successor = [...form.elements].find(isSame);
  successor?.closest("details")?.setAttribute("open", "");
  successor?.focus({ preventScroll: true });
  enhance();
}

const form = document.getElementById("search");
if (form) {
  form.addEventListener("change", ({ target }) => {
    if (target.type !== "search") refresh(form, target);
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    location.assign(addressOf(form));
  });
  addEventListener("popstate", () => latest && location.reload());
}
enhance();
