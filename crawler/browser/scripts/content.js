// What the page says, as text and as HTML.

const SILENT = new Set(["script", "style", "noscript", "svg", "template", "link", "canvas"]);
const THIN = 200;
const LONGEST_ATTRIBUTE = 2000;
const blank = document.implementation.createHTMLDocument("");

function childrenOf(node) {
  const slotted = node.localName === "slot" ? node.assignedNodes() : [];
  return slotted.length ? slotted : (node.shadowRoot ?? node).childNodes;
}

function walk(node, visit) {
  if (!node || SILENT.has(node.localName)) return;
  visit(node);
  for (const child of childrenOf(node)) walk(child, visit);
}

const tidy = (text) => text.replace(/\s+/g, " ").trim();
const lengthOf = (texts) => [...texts].reduce((sum, text) => sum + text.length, 0);

// Each text node with what it says.
function textsIn(root) {
  const texts = new Map();
  walk(root, (node) => {
    const text = node.nodeType === Node.TEXT_NODE && tidy(node.data);
    if (text) texts.set(node, text);
  });
  return texts;
}

// Without scripts and styles, with shadow trees in place, and with addresses that hold anywhere.
function copyOf(node, keys) {
  if (node.nodeType === Node.TEXT_NODE) return blank.createTextNode(node.data);
  const isData = node.type === "application/ld+json" || node.rel === "canonical";
  if (node.nodeType !== Node.ELEMENT_NODE || (SILENT.has(node.localName) && !isData)) return "";
  if (node.localName === "base") return "";
  const copy = blank.importNode(node);
  for (const { name, value } of node.attributes) {
    if (value.length > LONGEST_ATTRIBUTE) copy.removeAttribute(name);
    else if ((name === "href" || name === "src") && !/^#(?![/!])/.test(value)) {
      copy.setAttribute(name, URL.parse(value, node.baseURI)?.href ?? value);
    }
  }
  if (keys.has(node)) copy.setAttribute("data-control", keys.get(node));
  for (const child of childrenOf(node)) copy.append(copyOf(child, keys));
  return copy;
}

function commonAncestor([first, ...others]) {
  let ancestor = first.parentElement;
  for (const node of others) {
    while (ancestor && !ancestor.contains(node)) ancestor = ancestor.parentElement;
  }
  return ancestor ?? document.body;
}

// Whether a preloader may still be all there is. Some wait for a style sheet's animation to end.
api.isWaiting = () => {
  const isThin = lengthOf(textsIn(document.body).values()) < THIN;
  for (const element of isThin ? document.querySelectorAll("body *") : []) {
    element.dispatchEvent(new AnimationEvent("animationend", { bubbles: true }));
    element.dispatchEvent(new TransitionEvent("transitionend", { bubbles: true }));
    if (element.localName === "video") element.dispatchEvent(new Event("ended"));
  }
  return isThin;
};
