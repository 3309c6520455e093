// A form from the server, in a dialog.
import { ask, inTurn } from "./server.js";

const dialog = document.getElementById("sheet");
const form = dialog.querySelector("form");
let typedAhead = "";

// `done` gets the reply that ends it.
export function openForm(path, done) {
  form.textContent = "Loading…";
  typedAhead = "";
  dialog.showModal(); // at once, so that what is typed next is not taken for commands

  function show(reply) {
    form.inert = false;
    if (reply.form) {
      form.innerHTML = reply.form;
      const field = form.querySelector("[aria-invalid=true]") ?? form.querySelector("input[type=text]");
      field.focus();
      if (field.type === "text") field.setRangeText(typedAhead, field.value.length, field.value.length, "end");
      typedAhead = "";
    } else if (reply.error && form.elements.length) {
      form.querySelector(".refusal")?.remove();
      form.prepend(Object.assign(document.createElement("p"), { className: "errorlist refusal", textContent: reply.error }));
    } else {
      dialog.close();
      done(reply);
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
dialog.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  else if (!form.elements.length && event.key.length === 1 && !event.ctrlKey && !event.metaKey) typedAhead += event.key;
});
