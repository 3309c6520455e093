// The search for a place to add.
import { suggestPlaces } from "../place-chooser.js";
import { settings } from "./server.js";
import { byId, say } from "./view.js";

const input = byId("place-search");
let held = null; // the commands that were typed while a place is looked up

// Runs a command now, or once the place that was entered before it has been added.
export const afterPlace = (command) => (held ? held.push(command) : command());

export function findPlaces(add) {
  let asked = "";
  const chooser = suggestPlaces(input, settings.places, () => input.value.trim(), ({ place, title }) => {
    add({ ...place, title });
    input.blur();
  });
  input.onblur = () => (input.value = "");
  input.onkeydown = async (event) => {
    if (event.key === "Escape") input.blur();
    if (event.key !== "Enter" || event.isComposing || !input.value.trim()) return;
    event.stopPropagation();
    [asked, held] = [input.value, []];
    const choice = chooser.choose();
    input.blur(); // so that the next keys are commands
    const isAdded = await choice;
    const commands = held;
    held = null;
    if (isAdded) return commands.forEach((command) => command());
    input.value = asked;
    input.focus();
    input.dispatchEvent(new Event("input"));
    say(`Choose which place “${asked}” is.${commands.length ? " The keys that you typed after it were not run." : ""}`, true);
  };
}
