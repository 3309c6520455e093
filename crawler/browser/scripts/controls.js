// What can be clicked, and what a click has shown.

const listening = new WeakSet();
const addListener = EventTarget.prototype.addEventListener;
EventTarget.prototype.addEventListener = function (type, ...others) {
  if (type === "click" && this instanceof Element) listening.add(this);
  return addListener.call(this ?? window, type, ...others);
};

const CLICKABLE =
  "button,a,[role=button],[role=tab],[role=link],[data-id],[data-slug],[data-tab],[data-page]";
const DIALOGS = "form,dialog,[role=dialog],[class*=modal i],.fixed";
const HEADINGS = "h1,h2,h3,h4,h5,h6";
const PAGE_PARTS = "body,main,nav";
const LONGEST_CARD = 1200;
const MOST_CONTROLS = 600;

function hashOf(text) {
  let hash = 0;
  for (let i = 0; i < text.length; i++) hash = (Math.imul(hash, 31) + text.charCodeAt(i)) | 0;
  return (hash >>> 0).toString(36);
}

// A link with an address needs no click, and nor does one to a part of this page.
function isLink(element) {
  const href = element.localName === "a" && element.getAttribute("href");
  if (!href || /^javascript:/i.test(href)) return false;
  return !/^#(?![/!].)/.test(href) || (!element.onclick && !!document.getElementById(href.slice(1)));
}

function isControl(element) {
  // React gives every element that it handles clicks for an empty `onclick`; Svelte has `__click`.
  const isHandled = element.onclick || element.__click || listening.has(element);
  if (!isHandled && !element.matches(CLICKABLE)) return false;
  if (element.disabled || element.matches("body,input,select,textarea,label,img,form,form *")) return false;
  const link = element.closest("a[href]");
  return !(link && isLink(link)) && tidy(element.textContent).length < LONGEST_CARD;
}

// The heading of the card that the element is, or lies in.
function subjectOf(element) {
  for (let card = element; card && card.textContent.length < 3 * LONGEST_CARD; card = card.parentElement) {
    if (card.matches(PAGE_PARTS) || card.querySelector(`h1,${PAGE_PARTS}`)) break;
    const headings = card.querySelectorAll(HEADINGS);
    if (headings.length) return headings.length < 3 ? tidy(headings[0].textContent) : "";
  }
  return "";
}

// A key finds a control again after the page was drawn anew, so it has no class: those change.
function findControls() {
  const controls = new Map();
  walk(document.body, (element) => {
    if (element.nodeType !== Node.ELEMENT_NODE || controls.size >= MOST_CONTROLS) return;
    if (!isControl(element)) return;
    const text = tidy(element.textContent);
    const hint = element.ariaLabel || element.title || element.querySelector("svg,i")?.classList.value;
    const label = (text || hint || "").slice(0, 100);
    const subject = subjectOf(element).slice(0, 200);
    const line = [element, element.parentElement, element.parentElement?.parentElement];
    const shape = line.map((x) => x?.localName).join() + element.parentElement?.classList.value;
    const key = hashOf([element.localName, label, subject, element.dataset?.id].join("\n"));
    const control = { key, label, subject, group: hashOf(shape), has_text: !!text };
    if (label) controls.set(element, control);
  });
  return controls;
}

const said = new Set(); // every text that this document has shown
let before = new Map();
let addressBefore = "";
let storage = [];

function describe(part) {
  const controls = findControls();
  const keys = new Map([...controls].map(([element, { key }]) => [element, key]));
  const texts = [...textsIn(document.body).values()];
  texts.forEach((text) => said.add(text));
  return {
    html: "<!doctype html>" + copyOf(document.documentElement, keys).outerHTML.toWellFormed(),
    part: part ? copyOf(part, keys).outerHTML?.toWellFormed() : "",
    heading: tidy(part?.querySelector(HEADINGS)?.textContent ?? "").toWellFormed(),
    texts: texts.map((text) => text.toWellFormed()),
    controls: [...controls.values()],
  };
}

function begin() {
  before = textsIn(document.body);
  addressBefore = location.href;
  destination = "";
  storage = Object.entries(localStorage);
  stopTimers();
}

api.screen = () => ({ ...describe(), address: location.href, destination });

api.click = (key) => {
  const [element] = [...findControls()].find(([, control]) => control.key === key) ?? [];
  if (!element) return false;
  begin();
  isClicking = true;
  if (element.role === "tab") element.dispatchEvent(new MouseEvent("mousedown", { bubbles: true }));
  element.click();
  return true;
};

api.scroll = () => (begin(), scrollToEnd(), true);

// What came of the click. The page is described only if it says something new.
api.result = () => {
  isClicking = false;
  if (String(Object.entries(localStorage)) !== String(storage)) {
    localStorage.clear(); // a choice of language or currency must not outlast its click
    for (const [name, value] of storage) localStorage.setItem(name, value);
  }
  const moved = location.href === addressBefore ? "" : location.href;
  const after = textsIn(document.body);
  const fresh = [...after].filter(([node, text]) => before.get(node) !== text);
  const isNew = !destination && fresh.some(([, text]) => !said.has(text));
  const part = isNew && commonAncestor(fresh.map(([node]) => node));
  const has_changed = fresh.length > 0 || after.size !== before.size;
  const has_dialog = fresh.some(([node]) => node.parentElement?.closest(DIALOGS));
  return { ...(isNew && describe(part)), address: moved, destination, has_changed, has_dialog };
};

// Shows another route of the app that is loaded, as the back button would.
api.goTo = (address) => {
  begin();
  const state = address === location.href ? history.state : null;
  history.replaceState(state, "", address);
  dispatchEvent(new PopStateEvent("popstate", { state }));
  const [oldURL, newURL] = [addressBefore, location.href];
  if (location.hash || oldURL.includes("#")) dispatchEvent(new HashChangeEvent("hashchange", { oldURL, newURL }));
  return true;
};
