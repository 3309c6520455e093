// The review screen's commands, by key and by button.
import { afterPlace, findPlaces } from "./places.js";
import { accept, back, current, skip, undo } from "./session.js";
import { byId, showDraft, showPage, typeButtons } from "./view.js";

const rotate = (list) => list.push(...list.splice(0, 1));
const onCard = (action) => () => current() && action(current());

// Giving a site a type or a place says that it is an operator.
const edit = (change, is_operator = true) => onCard((card) => {
  card.draft.is_operator = is_operator;
  change(card.draft);
  showDraft(card);
});

const toggleType = (slug) => onCard(({ draft }) => {
  const isOn = draft.is_operator !== false && draft.types.includes(slug);
  edit(() => (draft.types = isOn ? draft.types.filter((x) => x !== slug) : [...new Set([...draft.types, slug])]))();
});

const turnPage = (step) => onCard((card) => {
  card.reading = (card.reading + step + card.pages.length) % card.pages.length || 0;
  showPage(card);
});

const commands = {
  accept: onCard(accept),
  skip: onCard(skip),
  back,
  undo,
  yes: edit(() => {}),
  no: edit(() => {}, false),
  help: () => byId("help").showModal(),
};

const byKey = {
  ...Object.fromEntries(typeButtons.map(({ dataset }) => [dataset.key, toggleType(dataset.type)])),
  enter: commands.accept,
  s: commands.skip,
  b: back,
  u: undo,
  y: commands.yes,
  n: commands.no,
  "?": commands.help,
  m: edit((draft) => rotate(draft.types)),
  ",": edit((draft) => rotate(draft.places)),
  x: edit((draft) => draft.places.pop()),
  p: () => byId("place-search").focus(),
  o: onCard(() => byId("address").click()),
  g: () => byId("guidance").toggleAttribute("open"),
  arrowleft: turnPage(-1),
  arrowright: turnPage(1),
};

addEventListener("keydown", (event) => {
  const command = byKey[event.key?.toLowerCase()];
  const isModified = event.ctrlKey || event.metaKey || event.altKey;
  const isElsewhere = document.querySelector("dialog[open]") || event.target.closest("input, textarea, select");
  const pressesControl = event.key === "Enter" && event.target.closest("a, button, summary");
  if (!command || isModified || isElsewhere || pressesControl) return;
  event.preventDefault();
  if (event.repeat) return; // a key held down must not accept sites unseen
  if (command === byKey.p) command(); // at once, or the name's letters would be commands
  else afterPlace(command);
});

for (const button of document.querySelectorAll("[data-command]")) button.onclick = commands[button.dataset.command];
for (const button of typeButtons) button.onclick = toggleType(button.dataset.type);
// After a mouse click, Enter is to accept the site, not to press the same thing again.
addEventListener("click", (event) => event.detail && event.target.closest("a, button, summary")?.blur(), true);

findPlaces((place) => edit((draft) => {
  draft.places = [...draft.places.filter((x) => x.lat !== place.lat || x.lon !== place.lon), place];
})());

byId("guidance").open = localStorage.guidance !== "closed";
byId("guidance").ontoggle = ({ newState }) => (localStorage.guidance = newState);
