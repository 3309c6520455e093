// The list of tours, and the page that the chosen one came from.
import { settings } from "./server.js";

const list = document.getElementById("lines");
const source = document.getElementById("source");
const lines = () => [...list.querySelectorAll(".line")];

export const lineOf = (number) => document.getElementById(`tour-${number}`);
export const chosen = () => list.querySelector("[aria-selected=true]");
export const shownPage = () => source.querySelector("select")?.value ?? "";

export function choose(line) {
  if (!line || line === chosen()) return;
  chosen()?.removeAttribute("aria-selected");
  line.ariaSelected = true;
  list.setAttribute("aria-activedescendant", line.id);
  line.scrollIntoView({ block: "nearest" });
  history.replaceState(null, "", `#${line.id}`);
  read(line.dataset.page);
}

export function move(step) {
  const all = lines();
  choose(all[all.indexOf(chosen()) + step]);
}

// `fresh` has each line's HTML by its number, and none for a line that is to go.
export function update(fresh = {}) {
  for (const [number, html] of Object.entries(fresh)) {
    const old = lineOf(number);
    const line = document.createRange().createContextualFragment(html).firstElementChild;
    if (old && !line) {
      if (old === chosen()) move(old.nextElementSibling ? 1 : -1);
      old.remove();
    } else if (old && "real" in old.dataset && !("real" in line.dataset)) {
      // An audit goes on showing what stood at the draw.
      old.className = line.className;
      old.dataset.revision = line.dataset.revision;
    } else if (old) {
      line.ariaSelected = old.ariaSelected;
      old.replaceWith(line);
    } else if (line && settings.site === line.dataset.site) {
      (chosen() ?? list.lastElementChild).after(line);
      choose(line);
    }
  }
}

export function mark(name, numbers) {
  for (const line of lines()) line.classList.toggle(name, numbers.includes(Number(line.dataset.tour)));
}

let reading;

export async function read(url) {
  const { site = settings.site, tour = "", name = "" } = chosen()?.dataset ?? {};
  if (!site) return;
  reading?.abort();
  reading = new AbortController();
  const address = `${settings.root}operator/${site}/page/?${new URLSearchParams({ url, tour, name })}`;
  source.ariaBusy = true;
  try {
    const reply = await fetch(address, { signal: reading.signal, redirect: "error" });
    source.innerHTML = reply.ok ? await reply.text() : "";
  } catch (error) {
    if (error.name === "AbortError") return;
    source.textContent = "The page could not be loaded.";
  }
  source.ariaBusy = false;
  const text = source.querySelector(".text");
  const marks = [...source.querySelectorAll("mark")];
  const heading = marks.find((x) => x.textContent.length < 2 * name.length) ?? marks[0];
  if (heading) text.scrollTop = heading.offsetTop - text.clientHeight / 4;
}

export function turnPage(step) {
  const pages = source.querySelector("select");
  if (!pages) return;
  pages.selectedIndex = (pages.selectedIndex + step + pages.length) % pages.length;
  read(pages.value);
}

list.addEventListener("click", ({ target }) => choose(target.closest(".line")));
source.addEventListener("change", ({ target }) => (list.focus(), read(target.value)));

document.getElementById("panes").style.setProperty("--top", `${list.getBoundingClientRect().top + scrollY}px`);
const first = document.getElementById(location.hash.slice(1))?.closest(".line") ?? list.querySelector("[data-real='']") ?? lines()[0];
if (first) choose(first);
else read("");
list.focus({ preventScroll: true });
