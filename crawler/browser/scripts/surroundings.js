// What the page finds around it. Nothing is laid out or painted, everything counts as in view, and
// the page cannot leave: where it wanted to go is noted.

const unseen = new CSSStyleSheet();
unseen.replaceSync("html { display: none !important }");
document.adoptedStyleSheets = [unseen];

let destination = "";
let isClicking = false; // then a route, too, is only noted: it will be read as a page of its own

navigation.addEventListener("navigate", (event) => {
  const [from, to] = [location.href, event.destination.url].map((x) => x.replace(/#(?![/!]).*/, ""));
  if (event.destination.sameDocument && (!isClicking || from === to)) return;
  if (!event.formData && event.navigationType !== "reload") destination = event.destination.url;
  event.preventDefault();
});
window.open = (address) => {
  destination = URL.parse(address ?? "", document.baseURI)?.href ?? "";
  return null;
};
addEventListener("submit", (event) => (event.preventDefault(), event.stopImmediatePropagation()), true);
HTMLFormElement.prototype.submit = window.print = window.alert = window.close = () => {};
History.prototype.back = History.prototype.forward = History.prototype.go = () => {};
window.confirm = () => false;
window.prompt = () => null;

const observers = new Set();

window.IntersectionObserver = class {
  targets = new Set();
  constructor(callback) {
    this.callback = callback;
    observers.add(this);
  }
  observe(target) {
    this.targets.add(target);
    setTimeout(() => this.report(target));
  }
  report(target) {
    if (!this.targets.has(target)) return;
    const box = new DOMRect(0, 0, innerWidth, innerHeight);
    const boxes = { boundingClientRect: box, intersectionRect: box, rootBounds: box };
    this.callback([{ target, isIntersecting: true, intersectionRatio: 1, time: now, ...boxes }], this);
  }
  unobserve(target) {
    this.targets.delete(target);
  }
  disconnect() {
    this.targets.clear();
  }
  takeRecords() {
    return [];
  }
};

function scrollToEnd() {
  for (const observer of observers) {
    for (const target of observer.targets) setTimeout(() => observer.report(target));
  }
  document.dispatchEvent(new Event("scroll", { bubbles: true }));
}

// Preloaders wait for pictures, which are never loaded.
window.Image = new Proxy(Image, {
  construct(Original, size) {
    const image = new Original(...size);
    setTimeout(() => image.dispatchEvent(new Event("load")));
    return image;
  },
});

// Can be called, constructed and read without end, and does nothing.
const inert = new Proxy(function () {}, {
  get(target, name) {
    if (name === Symbol.toPrimitive) return () => "";
    if (name === Symbol.iterator) return function* () {};
    return name === "then" ? undefined : inert;
  },
  set: () => true,
  apply: () => inert,
  construct: () => inert,
});

api.standIn = (names) => {
  for (const name of names) {
    window[name] ??= inert;
    if (window.jQuery?.fn) {
      jQuery.fn[name] ??= function () {
        return this;
      };
    }
  }
};

// There is no WebGL, and an app whose globe fails to start often shows nothing at all.
const getContext = HTMLCanvasElement.prototype.getContext;
HTMLCanvasElement.prototype.getContext = function (kind, ...options) {
  return /webgl/.test(kind) ? inert : getContext.call(this, kind, ...options);
};
