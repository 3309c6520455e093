// Draws a site. Crawled words only ever become text nodes.
import { make } from "../elements.js";
import { showOnMap } from "./map.js";

export const byId = (id) => document.getElementById(id);
export const typeButtons = [...document.querySelectorAll("[data-type]")];

const typeName = (slug) => typeButtons.find((x) => x.dataset.type === slug)?.dataset.name ?? slug;

export function describe({ is_operator, types, places }) {
  if (!is_operator) return is_operator === null ? "no verdict" : "not an operator";
  return ["operator", ...types.map(typeName), ...places.map((x) => x.name)].join(", ");
}

export function say(text, isProblem = false) {
  Object.assign(byId("message"), { textContent: text, className: isProblem ? "end errorlist" : "end" });
}

export function showTally(done, left) {
  byId("tally").textContent = `${done.toLocaleString("en")} done · ${left.toLocaleString("en")} left`;
}

// Resolves to whether the curator chose to replace. Enter, pressed in haste, changes nothing.
export function ask(title, text, dismiss, mayReplace = false) {
  const dialog = byId("problem");
  byId("problem-title").textContent = title;
  byId("problem-text").textContent = text;
  byId("dismiss").textContent = dismiss;
  byId("replace").hidden = !mayReplace;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((answer) => (dialog.onclose = () => answer(dialog.returnValue === "replace")));
}

export function showCard(card, isExhausted) {
  byId("screen").hidden = !card;
  byId("finished").hidden = Boolean(card) || !isExhausted;
  byId("screen").dataset.site = card?.id ?? "";
  if (!card) return;
  for (const field of ["name", "summary", "note", "language"]) byId(field).textContent = card[field];
  Object.assign(byId("address"), { href: card.url, textContent: card.url });
  byId("site-page").href = card.page;
  showEvidence(card.guess);
  showTours(card);
  showDraft(card);
  showPage(card); // last: its scrolling makes the browser lay the page out
}

function showEvidence(guess) {
  const claims = [
    [guess.is_operator ? "Operator" : "Not an operator", guess],
    ...guess.types.map((tag) => [typeName(tag.slug), tag]),
    ...guess.places.slice(0, 3).map((tag) => [tag.name, tag]),
  ];
  const rows = claims.filter(([, tag]) => tag.confidence).map(([name, { confidence, evidence }]) =>
    make("tr", {},
      make("th", {}, name),
      make("td", { className: confidence < 0.7 ? "number unsure" : "number" }, `${Math.round(confidence * 100)}%`),
      make("td", {}, evidence ? make("q", { dir: "auto", title: evidence.page }, evidence.sentence) : "")));
  byId("evidence").replaceChildren(make("tbody", {}, ...rows));
}

function showTours({ tours, tour_count, tours_page }) {
  const duration = (x) => (x >= 1440 ? `${+(x / 1440).toFixed(1)} d` : `${+(x / 60).toFixed(1)} h`);
  byId("tours-card").hidden = !tours.length;
  byId("tour-count").textContent = `${tour_count} ${tour_count === 1 ? "tour" : "tours"}`;
  byId("correct-tours").href = tours_page;
  const rows = tours.map((tour) =>
    make("tr", {},
      make("td", { dir: "auto" }, tour.name),
      make("td", { className: "number" }, tour.duration_minutes ? duration(tour.duration_minutes) : ""),
      make("td", { className: "number" }, tour.price ? `${tour.price.toLocaleString("en")} ${tour.currency ?? ""}` : "")));
  byId("tours").replaceChildren(make("tbody", {}, ...rows));
}

export function showPage(card) {
  const tabs = card.pages.map((page, position) => {
    const onclick = () => showPage(Object.assign(card, { reading: position }));
    const name = position ? page.title || new URL(page.url).pathname : "Home page";
    return make("button", { onclick, title: page.url, ariaPressed: position === card.reading, dir: "auto" }, name);
  });
  byId("pages").replaceChildren(...tabs);
  const { guess } = card;
  const quoted = [guess, ...guess.types, ...guess.places].map((x) => x.evidence?.sentence.replaceAll("…", "").trim()).filter(Boolean);
  const lines = (card.pages[card.reading]?.start ?? "No page is stored.").split("\n").map((line) => {
    const sentence = quoted.find((x) => line.includes(x));
    if (!sentence) return make("p", {}, line);
    const start = line.indexOf(sentence);
    return make("p", {}, line.slice(0, start), make("mark", {}, sentence), line.slice(start + sentence.length));
  });
  byId("text").replaceChildren(...lines);
  byId("text").scrollTop = 0;
  byId("pages").scrollTop = Math.max(0, (tabs[card.reading]?.offsetTop ?? 0) - 100);
}

export function showDraft(card) {
  const { draft } = card;
  document.querySelector("[data-command=yes]").ariaPressed = draft.is_operator === true;
  document.querySelector("[data-command=no]").ariaPressed = draft.is_operator === false;
  byId("editor").classList.toggle("no-operator", draft.is_operator === false);
  for (const button of typeButtons) {
    button.ariaPressed = draft.types.includes(button.dataset.type);
    button.classList.toggle("main", draft.types[0] === button.dataset.type);
  }
  const chips = draft.places.map((place, position) => {
    const onclick = () => {
      draft.places.splice(position, 1);
      showDraft(card);
    };
    return make("button", { onclick, className: position ? "chip" : "chip main", title: "Remove" }, `${place.title} ×`);
  });
  byId("places").replaceChildren(...chips);
  showOnMap(draft.places);
}
