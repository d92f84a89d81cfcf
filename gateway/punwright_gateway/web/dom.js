// Everything is built from elements and text nodes, so nobody's text is ever read as markup.

export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flat().filter((child) => child || child === 0));
  return node;
}

export const soft = (...children) => element("span", { className: "soft" }, ...children);
export const badge = (text, tone = "") => element("span", { className: `badge ${tone}` }, text);
export const state = (text, kind = "") => element("p", { className: `state ${kind}` }, text);
export const failure = (message) => element("p", { className: "state error", role: "alert" }, message);
export const linesOf = (text) => text.split("\n").filter((line) => line.trim());

// The gateway counts code points, and JavaScript's strings count UTF-16 units.
export function highlighted(text, { start, end }) {
  const part = (from, to) => [...text].slice(from, to).join("");
  return [part(0, start), element("mark", {}, part(start, end)), part(end)];
}

const underWay = new WeakMap();

// Fills `place` with what `make` gives, and says so while it waits or if it fails.
export async function fill(place, make) {
  underWay.get(place)?.abort();
  const controller = new AbortController();
  underWay.set(place, controller);
  const { signal } = controller;
  const waiting = (message) => place.replaceChildren(state(message, "loading"));
  place.ariaBusy = "true";
  if (!place.querySelector(":scope > :not(.state)")) waiting("Working…");
  const content = await make({ signal, waiting }).catch((error) => failure(error.message));
  if (signal.aborted) return;
  place.replaceChildren(...[content].flat().filter(Boolean));
  place.ariaBusy = "false";
}

// A list of buttons is one stop for the Tab key, and the arrow keys move within it.
export function buttonList(className, buttons) {
  const first = buttons.find((button) => button.ariaPressed === "true") ?? buttons[0];
  for (const button of buttons) button.tabIndex = button === first ? 0 : -1;
  const onkeydown = (event) => {
    const now = buttons.indexOf(event.target);
    const places = { ArrowDown: now + 1, ArrowUp: now - 1, Home: 0, End: buttons.length - 1 };
    const next = buttons[places[event.key]];
    if (!next) return;
    event.preventDefault();
    event.target.tabIndex = -1;
    next.tabIndex = 0;
    next.focus();
  };
  return element("ul", { className, onkeydown }, buttons.map((button) => element("li", {}, button)));
}
