// Suggests places under a text field, each with its region and country.
import { make } from "./elements.js";

// `words` gives what to search for, and `take` gets the choice: its place, title and line.
// The result's `choose` is for Enter. It resolves to whether a place was taken.
export function suggestPlaces(field, address, words, take) {
  const menu = make("ul", { id: `${field.id}-matches`, role: "listbox", className: "place-matches" });
  field.after(menu);
  field.setAttribute("aria-controls", menu.id);
  let matches = [];
  let chosen = 0;
  let listedFor = "";

  function list(asked, found, position = 0) {
    [listedFor, matches, chosen] = [asked, found, position];
    const options = matches.map((match, n) => {
      const onmousedown = (event) => (event.preventDefault(), finish(match));
      const isRepeated = matches.some((other) => other !== match && other.title === match.title);
      const properties = { id: `${menu.id}-${n}`, role: "option", ariaSelected: n === chosen, onmousedown };
      return make("li", properties, isRepeated ? match.line : match.title, make("small", {}, match.place.level));
    });
    menu.replaceChildren(...options, ...(asked && !matches.length ? [make("li", {}, "No such place")] : []));
    field.ariaExpanded = matches.length > 0;
    field.setAttribute("aria-activedescendant", options[chosen]?.id ?? "");
  }

  function finish(match) {
    list("", []);
    take(match);
    return true;
  }

  const look = (asked) =>
    fetch(`${address}?${new URLSearchParams({ q: asked })}`).then((x) => x.json()).catch(() => ({ places: [] }));

  field.addEventListener("input", async () => {
    const asked = words();
    const reply = asked ? await look(asked) : { places: [] };
    if (asked === words() && document.activeElement === field) list(asked, reply.places);
  });
  field.addEventListener("blur", () => list("", []));
  field.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: matches.length - 1 }[event.key];
    if (event.key === "Escape") list("", []);
    if (step === undefined || !matches.length) return;
    event.preventDefault();
    list(listedFor, matches, (chosen + step) % matches.length);
  });

  return {
    isOpen: () => matches.length > 0,
    async choose() {
      const asked = words();
      if (asked === listedFor) return matches.length > 0 && finish(matches[chosen]);
      // A fast typist is ahead of the list, and has not seen which namesake stands first.
      const reply = await look(asked);
      if (reply.is_clear) return finish(reply.places[0]);
      list(asked, reply.places);
      return false;
    },
  };
}

// In a form, the line that the cursor is in is searched for, and replaced by the choice.
function attach(field) {
  const lineStart = () => field.value.slice(0, field.selectionStart).lastIndexOf("\n") + 1;
  const line = () => field.value.slice(lineStart()).split("\n")[0];
  const words = () => line().replace(/\(.*/, "").trim();
  const chooser = suggestPlaces(field, field.dataset.places, words, (match) => {
    field.setRangeText(match.line, lineStart(), lineStart() + line().length, "end");
    field.dispatchEvent(new Event("change", { bubbles: true }));
  });
  field.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing || !chooser.isOpen()) return;
    event.preventDefault();
    chooser.choose();
  });
}

// On focus, so that forms which a script has put on the page get it too.
const attached = new WeakSet();
function attachOnce(field) {
  if (!field?.matches?.(":is(input, textarea)[data-places]") || attached.has(field)) return;
  attached.add(field);
  attach(field);
}
addEventListener("focusin", ({ target }) => attachOnce(target));
attachOnce(document.activeElement);
