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
const MENUS = "nav,header,footer";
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
  if (!/^#(?![/!].)/.test(href)) return true;
  return !element.onclick && document.getElementById(href.slice(1))?.textContent.length > 3 * THIN;
}

function isControl(element) {
  // React gives every element that it handles clicks for an empty `onclick`; Svelte has `__click`.
  const isHandled = element.onclick || element.__click || listening.has(element);
  if (!isHandled && !element.matches(CLICKABLE)) return false;
  if (element.disabled || element.matches("body,input,select,textarea,label,img,form,form *")) return false;
  const link = element.closest("a[href]");
  return !(link && isLink(link)) && tidy(element.textContent).length < LONGEST_CARD;
}

function labelOf(element) {
  const icon = () => element.ariaLabel || element.title || element.querySelector("svg,i")?.classList.value;
  return (tidy(element.textContent) || icon() || "").slice(0, 100).toWellFormed();
}

// A control is a card itself, or one of several with its label, each of which lies in a card.
function cardOf(element, twins) {
  if (element.querySelector(HEADINGS) || textsIn(element).size > 2) return element;
  if (twins.length < 2 || element.closest(MENUS)) return null;
  let card = element;
  const holdsTwin = (box) => twins.some((twin) => twin !== element && box.contains(twin));
  while (card.parentElement && !holdsTwin(card.parentElement)) card = card.parentElement;
  return card !== element && tidy(card.textContent).length < LONGEST_CARD ? card : null;
}

function nameOf(card) {
  const firstTexts = [...textsIn(card).values()].slice(0, 3).sort((a, b) => b.length - a.length);
  const name = tidy(card.querySelector(HEADINGS)?.textContent ?? "") || firstTexts[0] || "";
  return name.slice(0, 200).toWellFormed();
}

// A key finds a control again after the page was drawn anew, so it has no class: those change.
function findControls() {
  const byLabel = new Map();
  let count = 0;
  walk(document.body, (element) => {
    if (element.nodeType !== Node.ELEMENT_NODE || count >= MOST_CONTROLS || !isControl(element)) return;
    const label = labelOf(element);
    if (label && ++count) byLabel.set(label, [...(byLabel.get(label) ?? []), element]);
  });
  const controls = new Map();
  for (const [label, twins] of byLabel) {
    for (const element of twins) {
      const card = cardOf(element, twins);
      const subject = card ? nameOf(card) : "";
      const parent = element.parentElement;
      const control = {
        key: hashOf([element.localName, label, subject, element.dataset?.id].join("\n")),
        group: hashOf([element.localName, parent?.localName, parent?.classList.value].join()),
        label,
        subject,
        has_text: /\S/.test(element.textContent),
        is_in_menu: !!element.closest(MENUS),
      };
      controls.set(element, { control, card });
    }
  }
  return controls;
}

const said = new Set(); // every text that this document has shown
let before = new Map();
let addressBefore = "";
let storage = [];
let clicked;

function describe(part) {
  const controls = findControls();
  const keys = new Map([...controls].map(([element, { control }]) => [element, control.key]));
  const texts = [...textsIn(document.body).values()];
  texts.forEach((text) => said.add(text));
  const heading = tidy(part?.querySelector(HEADINGS)?.textContent ?? "").toWellFormed();
  return {
    html: "<!doctype html>" + copyOf(document.documentElement, keys).outerHTML.toWellFormed(),
    part: part ? copyOf(part, keys).outerHTML?.toWellFormed() : "",
    heading,
    is_about_card: heading.length > 3 && !!clicked?.cardText.includes(heading) && !part.contains(clicked.element),
    texts: texts.map((text) => text.toWellFormed()),
    controls: [...controls.values()].map(({ control }) => control),
  };
}

function begin() {
  before = textsIn(document.body);
  addressBefore = location.href;
  destination = "";
  clicked = undefined;
  storage = Object.entries(localStorage);
  stopTimers();
}

api.screen = () => ({ ...describe(), address: location.href, destination });

function hover(element) {
  element.dispatchEvent(new MouseEvent("mouseover", { bubbles: true }));
  for (let box = element; box; box = box.parentElement) box.dispatchEvent(new MouseEvent("mouseenter"));
}

// The links of submenus that are there only under the pointer, as HTML.
api.submenus = async () => {
  const links = () => [...document.querySelectorAll(`:is(${MENUS}) a[href]`)];
  const known = new Set(links().map((link) => link.href));
  let html = "";
  for (const item of [...document.querySelectorAll(":is(nav,header) :is(a,button)")].slice(0, 40)) {
    hover(item);
    await breathe(real.now() + 500);
    for (const link of links().filter(({ href }) => !known.has(href) && known.add(href))) {
      html += copyOf(link, new Map()).outerHTML;
    }
  }
  return html.toWellFormed();
};

api.click = (key) => {
  const [element, found] = [...findControls()].find(([, { control }]) => control.key === key) ?? [];
  if (!element) return false;
  begin();
  clicked = { element, cardText: tidy(found.card?.textContent ?? "") };
  isClicking = true;
  hover(element);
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
