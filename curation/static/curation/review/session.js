// The run of sites through the screen. Some are fetched ahead, so that no key waits for the server.
import { inTurn, post, settings, unsaved } from "./server.js";
import { ask, describe, say, showCard, showTally } from "./view.js";

const AHEAD = 5;
const RENEW_MS = 4 * 60 * 1000; // well within the time for which the server reserves a site

const ahead = []; // the first is on the screen
const behind = [];
const saves = []; // each with the revision to go back to
let isExhausted = false;

export const current = () => ahead[0];

function show() {
  const done = new Set(saves.map((save) => save.card)).size;
  showTally(done, Math.max(0, settings.left - done));
  showCard(current(), isExhausted && !unsaved.size);
}

function bringBack(card) {
  for (const list of [ahead, behind]) if (list.includes(card)) list.splice(list.indexOf(card), 1);
  ahead.unshift(card);
  show();
}

async function fetchMore(isRenewal) {
  const count = Math.max(0, AHEAD - ahead.length);
  if (count < 2 && !isRenewal) return;
  const holding = [...ahead, ...unsaved].map((x) => x.id);
  const reply = await post("next", { count, holding });
  if (reply.error) return say(reply.error, true);
  const wasEmpty = !ahead.length;
  isExhausted = count > 0 && !reply.cards.length;
  const fresh = reply.cards.filter((card) => !ahead.some((x) => x.id === card.id));
  ahead.push(...fresh.map((card) => ({ ...card, draft: structuredClone(card.label), reading: 0 })));
  if (wasEmpty) show();
}

// One site may have several requests waiting, and it stays reserved until the last is answered.
function send(card, request) {
  const waiting = { id: card.id };
  unsaved.add(waiting);
  inTurn(() => request().finally(() => unsaved.delete(waiting)));
}

function goOn(card, request) {
  send(card, request);
  behind.push(ahead.shift());
  isExhausted = false;
  show();
  inTurn(fetchMore);
}

export function accept() {
  const card = current();
  const { is_operator, types, places } = card.draft;
  // An empty list says nothing, so the prediction would come back in its place.
  if (is_operator === null) return say("Say whether it is an operator: Y or N.", true);
  if (is_operator && !types.length && card.guess.types.length) return say("Choose a type: Other, if none fits.", true);
  if (is_operator && !places.length && card.guess.places.length) return say("Add a place: a country will do.", true);
  const label = structuredClone(is_operator ? card.draft : { is_operator, types: [], places: [] });
  const save = { card, before: card.label };
  card.label = structuredClone(card.draft);
  saves.push(save);
  say(`Last: ${card.name}, ${describe(label)}`);
  goOn(card, () => store(save, label));
}

async function store(save, label) {
  const { card } = save;
  const reply = await post("save", {
    site: card.id,
    revision: card.revision,
    is_operator: label.is_operator,
    types: JSON.stringify(label.types),
    places: JSON.stringify(label.places),
  });
  if (!reply.error) {
    save.backTo = card.revision;
    card.revision = reply.revision;
    return;
  }
  const title = `Your label for ${card.name} is not saved`;
  if (reply.theirs) {
    const text = `${reply.error} It now says: ${describe(reply.theirs.label)}. Yours says: ${describe(label)}.`;
    [card.revision, save.before] = [reply.theirs.revision, reply.theirs.label];
    if (await ask(title, text, "Keep theirs", true)) return store(save, label);
    Object.assign(card, reply.theirs, { draft: structuredClone(reply.theirs.label) });
  } else {
    card.label = save.before;
    await ask(title, reply.error, "Close");
  }
  if (saves.includes(save)) saves.splice(saves.indexOf(save), 1);
  say("");
  if (reply.theirs || reply.status === 410) show();
  else bringBack(card); // with the draft as it was, to try again
}

export function skip() {
  const card = current();
  say(`Skipped ${card.name}.`);
  goOn(card, () => post("skip", { site: card.id }));
}

export function back() {
  if (!behind.length) return say("This is the first site.");
  say("");
  bringBack(behind.at(-1));
}

export function undo() {
  const save = saves.pop();
  if (!save) return say("There is nothing to undo.");
  const { card } = save;
  const undone = card.label;
  Object.assign(card, { label: save.before, draft: structuredClone(save.before) });
  bringBack(card);
  send(card, async () => {
    const fields = { site: card.id, revision: card.revision, back_to: save.backTo };
    const reply = save.backTo === undefined ? { revision: card.revision } : await post("undo", fields);
    if (reply.error) {
      if (reply.theirs) Object.assign(card, reply.theirs);
      else card.label = undone;
      if (!reply.status) saves.push(save); // it may work later
      card.draft = structuredClone(card.label);
      show();
      return ask(`The label for ${card.name} is not undone`, reply.error, "Close");
    }
    card.revision = reply.revision;
    say(`Undone: ${card.name}`);
  });
}

inTurn(fetchMore);
setInterval(() => document.hidden || inTurn(() => fetchMore(true)), RENEW_MS);
