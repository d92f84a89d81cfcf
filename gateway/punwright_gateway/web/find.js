import { call } from "./api.js";
import { buttonList, element, highlighted, linesOf, state } from "./dom.js";
import { keepButton } from "./kept.js";

const WORDS_SHOWN = 150;
const hint = (text) => element("p", { className: "soft hint" }, text);
const span = (...children) => element("span", {}, ...children);
const small = (text) => element("small", {}, text);

function wordList(side, words, form) {
  const { pin, pin_side: pinSide } = form.elements;
  const button = ({ word }) => {
    const isPinned = pin.value === word && pinSide.value !== (side === "left" ? "right" : "left");
    const onclick = () => {
      [pin.value, pinSide.value] = isPinned ? ["", ""] : [word, side];
      form.dataset.focus = `${side} ${word}`;
      form.requestSubmit();
    };
    const made = element("button", { ariaPressed: String(isPinned), onclick }, word);
    // The list is drawn anew, and the keyboard should stay where it was.
    if (form.dataset.focus === `${side} ${word}`) setTimeout(() => made.focus());
    return made;
  };
  const title = element("h2", {}, form.elements[side].value);
  return element("div", { className: side }, title, buttonList("words", words.slice(0, WORDS_SHOWN).map(button)));
}

export const pairs = {
  isShareable: true,
  setUp(form) {
    form.oninput = () => (form.elements.pin.value = form.elements.pin_side.value = "");
  },
  async run(values, options, form) {
    const found = await call(`phonetic/pairs?${new URLSearchParams({ ...values, limit: 80 })}`, options);
    const buttons = found.results.map((pair) =>
      keepButton(
        `${pair.left} ~ ${pair.right}${pair.blend ? ` (${pair.blend})` : ""}`,
        span(highlighted(pair.left, pair.left_match)),
        span(highlighted(pair.right, pair.right_match)),
        small(pair.blend),
      ),
    );
    const middle = element(
      "div",
      { className: "middle" },
      element("h2", {}, values.pin ? `Pairs with “${values.pin}”` : "Pairs"),
      buttons.length ? buttonList("finds", buttons) : state("Nothing sounds alike. Try a broader category."),
      hint("Choose a pair to keep it. Choose a word from a category to pin it, and again to let it go."),
    );
    const [left, right] = ["left", "right"].map((side) => wordList(side, found[side], form));
    delete form.dataset.focus;
    return element("div", { className: "finder" }, left, middle, right);
  },
};

export const topic = {
  isShareable: true,
  async run(values, options) {
    const json = { topic: values.topic, texts: linesOf(values.texts ?? ""), limit: 24 };
    const { results } = await call("suggest", { ...options, json });
    if (!results.length) return state("No word of that topic fits. Try a broader one, or more sentences.");
    const button = (pun) => keepButton(pun.text, span(highlighted(pun.text, pun)), small(`for “${pun.replaced}”`));
    return [buttonList("finds", results.map(button)), hint("Choose a pun to keep it.")];
  },
};

export const domains = {
  isShareable: true,
  async run(values, options) {
    const { results } = await call(`phonetic/domains?${new URLSearchParams({ ...values, limit: 40 })}`, options);
    if (!results.length) return state("No ending plays on those words. Try a broader category.");
    const button = ({ domain, kind }) =>
      keepButton(
        domain,
        span(highlighted(domain, { start: domain.lastIndexOf("."), end: domain.length })),
        small(kind === "echo" ? "echoes the name" : "completes the word"),
      );
    return [buttonList("finds", results.map(button)), hint("Whether a name is taken is not checked.")];
  },
};
