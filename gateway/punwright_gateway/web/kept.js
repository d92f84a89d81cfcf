// The finds that the user has chosen to keep, which last across visits.
import { element } from "./dom.js";

const STORED = "punwright-kept";
const panel = document.querySelector("#kept");
const kept = new Set(JSON.parse(localStorage.getItem(STORED) ?? "[]"));

function show() {
  localStorage.setItem(STORED, JSON.stringify([...kept]));
  const item = (text) =>
    element("li", {}, element("button", { ariaLabel: `Remove ${text}`, onclick: () => toggle(text) }, text));
  panel.querySelector("ul").replaceChildren(...[...kept].map(item));
  panel.querySelector("[data-action=copy]").textContent = "Copy";
  for (const button of document.querySelectorAll(".finds button")) {
    button.ariaPressed = String(kept.has(button.value));
  }
}

function toggle(text) {
  if (!kept.delete(text)) kept.add(text);
  show();
}

export const keepButton = (value, ...children) =>
  element("button", { value, ariaPressed: String(kept.has(value)), onclick: () => toggle(value) }, ...children);

const actions = {
  async copy(button) {
    try {
      await navigator.clipboard.writeText([...kept].join("\n"));
      button.textContent = "Copied";
    } catch {
      // Browsers offer the clipboard only on loopback and HTTPS.
      getSelection().selectAllChildren(panel.querySelector("ul"));
      button.textContent = "Now press Ctrl-C";
    }
  },
  print: () => window.print(),
  clear() {
    kept.clear();
    show();
  },
};
panel.onclick = ({ target }) => actions[target.dataset.action]?.(target);
show();
