// The search for a place to add.
import { settings } from "./server.js";
import { byId, make, placeName } from "./view.js";

const input = byId("place-search");

export function findPlaces(add) {
  let matches = [];
  let chosen = 0;
  let search = Promise.resolve();

  function list(found, position = 0) {
    [matches, chosen] = [found, position];
    const options = matches.map((place, n) =>
      make("li", { id: `match-${n}`, role: "option", ariaSelected: n === chosen, onmousedown: () => take(place) },
        placeName(place), make("small", {}, place.level)));
    const none = input.value && !matches.length ? [make("li", {}, "No such place")] : [];
    byId("matches").replaceChildren(...options, ...none);
    input.ariaExpanded = matches.length > 0;
    input.setAttribute("aria-activedescendant", options[chosen]?.id ?? "");
  }

  function take(place) {
    add(place);
    input.blur();
  }

  async function look(words) {
    const reply = await fetch(`${settings.places}?${new URLSearchParams({ q: words })}`).then((x) => x.json()).catch(() => null);
    if (words === input.value) list(reply?.places ?? []);
  }

  input.oninput = () => (search = look(input.value));
  input.onblur = () => {
    input.value = "";
    list([]);
  };
  input.onkeydown = async ({ key, isComposing }) => {
    const step = { ArrowDown: 1, ArrowUp: matches.length - 1 }[key];
    if (step && matches.length) list(matches, (chosen + step) % matches.length);
    if (key === "Escape") input.blur();
    if (key === "Enter" && !isComposing) {
      await search; // a fast typist is ahead of the list
      if (matches.length) take(matches[chosen]);
    }
  };
}
