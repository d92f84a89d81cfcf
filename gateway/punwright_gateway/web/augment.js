import { call } from "./api.js";
import { diff } from "./diff.js";
import { badge, element, soft, state } from "./dom.js";

const STRATEGIES = {
  wordnet: "Synonyms",
  word2vec: "Near words",
  contextual: "Words that fit",
  shorten: "Shorten",
  extend: "Extend",
  paraphrase: "Paraphrase",
  back_translation: "Back-translate",
  ruin: "Ruin the pun",
};
const LEFT_OFF = ["back_translation", "ruin"];
const REASONS = {
  duplicate: "says nothing new",
  similarity: "strays too far in meaning",
  pun_kept: "loses the pun word",
  last_words: "changes the ending",
};

export const augment = {
  setUp(form) {
    const box = ([value, title]) =>
      element("label", {}, element("input", { type: "checkbox", value, checked: !LEFT_OFF.includes(value) }), title);
    form.querySelector("fieldset").append(...Object.entries(STRATEGIES).map(box));
  },
  async run({ text }, options, form) {
    const strategies = [...form.querySelectorAll(":checked")].map((box) => box.value);
    if (!strategies.length) return state("Choose at least one strategy.");
    const [result] = (await call("augment", { ...options, json: { texts: [text], strategies, n: 2 } })).results;
    if (result.error) throw new Error(result.error.message);
    const card = (variant) =>
      element(
        "div",
        { className: "card variant" },
        element("p", { className: "quote" }, diff(text, variant.text)),
        element(
          "p",
          { className: "actions" },
          badge(STRATEGIES[variant.strategy] ?? variant.strategy, variant.reason ? "" : "good"),
          variant.reason && badge(REASONS[variant.reason] ?? variant.reason, "bad"),
        ),
      );
    return [
      element("h2", {}, result.pun ? `Kept, around “${result.pun.word}”` : "Kept"),
      ...(result.variants.length ? result.variants.map(card) : [state("No variant passed the filters.")]),
      result.rejected.length > 0 && element("h2", {}, "Rejected"),
      ...result.rejected.map(card),
      ...result.notes.map((note) => element("p", {}, soft(note))),
    ];
  },
};
