// What each key and button does. The list moves on at once; the server catches up.
import { choose, chosen, lineOf, mark, move, read, shownPage, turnPage, update } from "./list.js";
import { ask, inTurn, settings } from "./server.js";
import { openForm } from "./sheet.js";

const status = document.getElementById("status");
const offerButton = document.getElementById("offer");
const mayDecide = Boolean(document.querySelector("[data-command=undo]"));
// What undoes each decision, oldest first.
const undoings = settings.acts.split(" ").filter(Boolean).reverse().map(undoingOf);
let offer = null; // the last decision, while tours of the same design could have it too
let merging = null;

function undoingOf(act) {
  return () => ask("undo/", { act });
}

function say(text, isError = false) {
  status.textContent = text;
  status.className = isError ? "errorlist" : "";
}

function take(reply, decision) {
  if (reply.reload) return setTimeout(() => location.reload());
  say(reply.error ?? reply.message ?? "", Boolean(reply.error));
  update(reply.lines);
  if (reply.summary) document.getElementById("summary").innerHTML = reply.summary;
  if (reply.act) undoings.push(undoingOf(reply.act));
  const alike = reply.alike ?? [];
  offer = alike.length ? decision : null;
  offerButton.hidden = !offer;
  offerButton.innerHTML = `${decision?.action === "hide" ? "Hide" : "Accept"} ${alike.length} more of the same design <kbd>D</kbd>`;
  mark("alike", alike);
}

function decide(action, tour = chosen()?.dataset.tour, more = {}) {
  if (!tour) return;
  inTurn(async () => {
    const reply = await ask("decide/", { tour, action, revision: lineOf(tour)?.dataset.revision ?? "", ...more });
    take(reply, { tour, action });
    if (reply.error) choose(lineOf(tour));
  });
}

// `change` makes an audit's new check from the present one.
function check(change, tour = chosen()?.dataset.tour) {
  const send = ({ real, wrong }) => ask(`audits/${settings.audit}/check/`, [["tour", tour], ["is_real", real], ...wrong.map((x) => ["wrong", x])]);
  if (!tour) return;
  inTurn(async () => {
    const { real, wrong } = lineOf(tour).dataset;
    const before = { real, wrong: wrong.split(" ").filter(Boolean) };
    const reply = await send(change(before));
    if (!reply.error) undoings.push(() => (choose(lineOf(tour)), send(before)));
    take(reply);
  });
}

function endMerging(text = "") {
  merging = null;
  mark("merging", []);
  say(text);
}

const reading = {
  next: () => move(1),
  previous: () => move(-1),
  nextPage: () => turnPage(1),
  previousPage: () => turnPage(-1),
  link: () => chosen() && read(chosen().dataset.link),
  open: () => document.querySelector("#source .live")?.click(),
  site: () => chosen() && !settings.site && open(`${settings.root}operator/${chosen().dataset.site}/#${chosen().id}`),
  help: () => document.getElementById("help").showModal(),
};

const deciding = {
  accept: () => (decide("accept"), move(1)),
  hide: () => (decide("hide"), settings.audit || move(1)),
  reset: () => decide("reset"),
  design: () => inTurn(async () => offer && take(await ask("decide/", { ...offer, same_design: true }))),
  undo: () => inTurn(async () => take(undoings.length ? await undoings.pop()() : { message: "Nothing to undo." })),
  edit: () => chosen() && openForm(`${chosen().dataset.tour}/edit/`, take),
  cancel: () => merging && endMerging(),
  confirm() {
    if (!merging) return settings.audit ? deciding.right() : deciding.accept();
    if (merging === chosen().dataset.tour) return;
    decide("merge", merging, { into: chosen().dataset.tour });
    endMerging();
  },
};

if (settings.site) {
  Object.assign(deciding, {
    merge() {
      if (merging) return deciding.confirm();
      if (!(merging = chosen()?.dataset.tour)) return;
      const start = () => merging && (mark("merging", [Number(merging)]), say("Go to the tour that it repeats, and press Enter or Merge. Esc cancels."));
      start();
      inTurn(start); // again, after the replies that are still to come
    },
    add() {
      const selected = getSelection().anchorNode?.parentElement?.closest("#source") ? String(getSelection()).trim() : "";
      openForm(`operator/${settings.site}/add/?${new URLSearchParams({ url: shownPage(), name: selected.slice(0, 200) })}`, take);
    },
    profile: () => openForm(`operator/${settings.site}/profile/`, take),
  });
}

if (settings.audit) {
  delete deciding.accept;
  Object.assign(deciding, {
    right: () => (check(({ wrong }) => ({ real: true, wrong })), move(1)),
    unreal: () => (check(() => ({ real: false, wrong: [] })), move(1)),
    wrong: (fact) => check(({ wrong }) => ({ real: true, wrong: wrong.includes(fact) ? wrong.filter((x) => x !== fact) : [...wrong, fact] })),
  });
}

const commands = { ...reading, ...(mayDecide && deciding) };
const keys = {
  ...{ arrowdown: "next", j: "next", arrowup: "previous", k: "previous", arrowright: "nextPage", arrowleft: "previousPage" },
  ...{ l: "link", o: "open", s: "site", "?": "help", enter: "confirm", escape: "cancel" },
  ...{ a: "accept", h: "hide", r: "reset", d: "design", u: "undo", e: "edit", m: "merge", n: "add", p: "profile" },
  ...{ y: "right", x: "unreal", 1: "wrong name", 2: "wrong price", 3: "wrong duration_minutes", 4: "wrong types", 5: "wrong place" },
};

function run(command = "") {
  const [name, argument] = command.split(" ");
  if (!Object.hasOwn(commands, name)) return false;
  commands[name](argument);
  return true;
}

addEventListener("keydown", (event) => {
  const control = event.target.closest(event.key === "Enter" ? "select, a, button" : "select, input, textarea");
  const isElsewhere = control && !control.closest("dialog"); // a closed one may still hold the focus
  if (isElsewhere || event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
  if (run(keys[event.key.toLowerCase()])) event.preventDefault();
});

addEventListener("click", ({ target }) => {
  const button = target.closest("[data-command]");
  if (!button) return;
  document.getElementById("lines").focus({ preventScroll: true });
  run(button.dataset.command);
});
