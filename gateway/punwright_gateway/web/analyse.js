import { call } from "./api.js";
import { badge, element, failure, highlighted, linesOf, soft, state } from "./dom.js";

function meaning({ key, gloss }) {
  const lemma = key.split("%")[0].replaceAll("_", " ");
  return element("p", {}, element("strong", {}, lemma), gloss);
}

function card(text, result) {
  const quote = (...content) => element("p", { className: "quote" }, ...content);
  if (result.error) return element("div", { className: "card" }, quote(text), failure(result.error.message));
  const { is_pun: isPun, candidate, probability, funniness } = result;
  const how = candidate.kind === "heterographic" ? `sounds like “${candidate.target}”` : "one word, two meanings";
  return element(
    "div",
    { className: "card" },
    quote(isPun ? highlighted(text, candidate) : text),
    isPun && candidate.senses.length > 0 && element("div", { className: "meanings" }, candidate.senses.map(meaning)),
    element(
      "div",
      { className: "facts" },
      isPun ? badge("Pun", "good") : badge("No pun"),
      soft(`${Math.round(100 * probability)}% likely${isPun ? ` · ${how}` : " to be one"}`),
      soft("Funniness", element("progress", { max: 3, value: funniness, ariaHidden: "true" }), `${funniness.toFixed(1)} of 3`),
    ),
  );
}

export const analyse = {
  async run(values, options) {
    const texts = linesOf(values.texts ?? "");
    if (!texts.length) return state("Type or paste a text above.");
    const { results } = await call("analyze", { ...options, json: { texts } });
    return results.map((result, place) => card(texts[place], result));
  },
};
