// A form from the server, in a dialog.
import { ask, inTurn } from "./server.js";

const dialog = document.getElementById("sheet");
const form = dialog.querySelector("form");
let typedAhead = []; // the keys that were pressed while the server was answering

// `done` gets the reply that ends it.
export function openForm(path, done) {
  form.textContent = "Loading…";
  typedAhead = [];
  dialog.showModal(); // at once, so that what is typed next is not taken for commands

  function show(reply) {
    const keys = typedAhead.splice(0);
    const wasSent = form.inert;
    form.inert = false;
    if (reply.form) {
      form.innerHTML = reply.form;
      const field = form.querySelector("[aria-invalid=true]") ?? form.querySelector("input[type=text]");
      field.focus();
      const text = wasSent ? "" : keys.filter((key) => key.length === 1).join("");
      if (field.type === "text") field.setRangeText(text, field.value.length, field.value.length, "end");
    } else if (reply.error && form.elements.length) {
      form.querySelector(".refusal")?.remove();
      form.prepend(Object.assign(document.createElement("p"), { className: "errorlist refusal", textContent: reply.error }));
    } else {
      dialog.close();
      done(reply);
      for (const key of wasSent ? keys : []) document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
    }
  }

  form.onsubmit = (event) => {
    event.preventDefault();
    const fields = new FormData(form);
    form.inert = true;
    inTurn(async () => show(await ask(path, fields)));
  };
  inTurn(async () => show(await ask(path)));
}

dialog.addEventListener("click", ({ target }) => target.closest("[data-close]") && dialog.close());
addEventListener("keydown", (event) => {
  const isHeld = event.ctrlKey || event.metaKey;
  if (!dialog.open) return;
  if (form.inert || !form.elements.length) isHeld || typedAhead.push(event.key);
  else if (event.key === "Enter" && isHeld) form.requestSubmit();
}, { capture: true });
