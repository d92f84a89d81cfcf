// The address says which view shows, and for a search, what was searched for.
import { analyse } from "./analyse.js";
import { augment } from "./augment.js";
import { fill } from "./dom.js";
import { domains, pairs, topic } from "./find.js";
import { jobs } from "./jobs.js";

const views = { pairs, topic, domains, analyse, augment, jobs };
const formOf = (name) => document.querySelector(`#${name} form`);
const valuesOf = (form) => Object.fromEntries([...new FormData(form)].filter(([, value]) => value));
const addressOf = (name) => `?${new URLSearchParams({ view: name, ...(views[name].isShareable && valuesOf(formOf(name))) })}`;
const shown = {};

function run(name) {
  shown[name] = addressOf(name);
  const form = formOf(name);
  fill(document.querySelector(`#${name} .result`), (options) => views[name].run(valuesOf(form), options, form));
}

function show() {
  const query = new URLSearchParams(location.search);
  const name = Object.hasOwn(views, query.get("view")) ? query.get("view") : "pairs";
  query.delete("view");
  for (const part of document.querySelectorAll("[data-for]")) part.hidden = !part.dataset.for.includes(name);
  for (const link of document.querySelectorAll("[data-view]")) {
    link.ariaCurrent = link.dataset.view.includes(name) ? "page" : null;
  }
  if (views[name].isShareable && query.size) {
    for (const field of formOf(name).querySelectorAll("[name]")) field.value = query.get(field.name) ?? "";
  }
  if (shown[name] !== addressOf(name) || name === "jobs") run(name);
}

for (const [name, view] of Object.entries(views)) {
  const form = formOf(name);
  view.setUp?.(form);
  form.onsubmit = (event) => {
    event.preventDefault();
    if (view.submit) return view.submit(form);
    if (location.search !== addressOf(name)) history.pushState(null, "", addressOf(name));
    run(name);
  };
}
for (const link of document.querySelectorAll("[data-view]")) {
  link.onclick = (event) => {
    if (event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    history.pushState(null, "", addressOf(new URL(link.href).searchParams.get("view")));
    show();
  };
}
window.onpopstate = show;
show();
