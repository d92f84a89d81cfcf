"""The strategies that need no generation, on real lexicons and models but without the queue."""

import re
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from punwright.text import occurrences
from punwright.topology import AUGMENT_QUEUE, STRATEGIES, SURVEY
from punwright_augment.rake import keyword_scores
from punwright_augment.sentences import detokenize, sentence_spans
from punwright_augment.service import Source
from punwright_augment.substitution import changed
from punwright_augment.tasks import LOADERS
from tests.samples import TEXTS

SWAPS = ["wordnet", "word2vec", "contextual"]
QUICK = [*SWAPS, "shorten"]
WORDS = "the a an big old angry baker ate quickly bought house , . ! didn’t 寿司 🍣 [NAME] 3.50"
gaps = st.sampled_from([" ", " ", " ", "  ", "\n", "\t"])
texts = st.sampled_from(TEXTS) | st.lists(
    st.tuples(st.sampled_from(WORDS.split()), gaps), max_size=10
).map(lambda pairs: "A nice man saw " + "".join(word + gap for word, gap in pairs))


@pytest.fixture(scope="module")
def vary(store):
    handlers = LOADERS[AUGMENT_QUEUE](store)

    def run(strategy, *texts, protect=(), seed=7, n=6):
        surveys = handlers[SURVEY]([{"text": t, "suspects": []} for t in texts], protect)
        items = [
            {"text": t, "protected": s["asked"], "pun": None}
            for t, s in zip(texts, surveys, strict=True)
        ]
        return [
            [d["text"] for d in r["drafts"]] for r in handlers[STRATEGIES[strategy]](items, n, seed)
        ]

    run.survey = handlers[SURVEY]
    return run


def all_swaps(vary, text, **options):
    variants = [variant for name in SWAPS for variant in vary(name, text, **options)[0]]
    assert variants
    return variants


def without_words(text):
    return re.sub("[A-Za-z]+", "x", text)


@settings(max_examples=40)
@given(texts, st.sampled_from(SWAPS))
def test_swapping_changes_nothing_but_words(vary, text, strategy):
    for variant in vary(strategy, text)[0]:
        assert without_words(variant) == without_words(text)


@settings(max_examples=60)
@given(texts, st.sampled_from(QUICK), st.data())
def test_a_protected_phrase_is_in_every_variant(vary, text, strategy, data):
    words = text.split()
    start = data.draw(st.integers(0, len(words) - 1))
    phrase = " ".join(words[start : start + 2])
    for variant in vary(strategy, text, protect=[phrase])[0]:
        assert len(occurrences(variant, phrase)) >= len(occurrences(text, phrase))
        assert variant.count("[NAME]") == text.count("[NAME]")


@settings(max_examples=20)
@given(st.lists(texts, min_size=2, max_size=4), st.sampled_from(QUICK), st.integers())
def test_a_seed_gives_a_text_the_same_variants_in_any_batch(vary, batch, strategy, seed):
    assert vary(strategy, *batch, seed=seed) == [vary(strategy, t, seed=seed)[0] for t in batch]


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        (
            "Version 2.0.1 of my new bakery app costs $3.50, and I knead it!",
            ["2.0.1", "$3.50,", "it!"],
        ),
        (
            "The famous U.K. baker didn't loaf around, Dr. O'Neil said.",
            ["U.K.", "didn't", "Dr. O'Neil"],
        ),
        ("Bill and Rose went to Reading to buy a big house.", ["Bill and Rose", "Reading"]),
        (
            "[NAME] the plumber felt tired, see www.big.example/house @angry",
            ["[NAME]", "/house @angry"],
        ),
        ("The 寿司 chef bought a huge knife 🍣", ["寿司", "🍣"]),
    ],
)
def test_names_numbers_and_placeholders_survive(vary, text, kept):
    for variant in all_swaps(vary, text):
        assert without_words(variant) == without_words(text)
        assert all(part in variant for part in kept)


def test_replacements_keep_their_inflection_and_article(vary):
    variants = all_swaps(vary, "She bought an enormous house and two cars.", n=10)
    for variant in variants:
        assert re.fullmatch(
            r"She (bought|sold|got|\w+ed) (an [aeiou]|a [^aeiou])\w+ \w+ and two \w+s\.", variant
        )


@pytest.mark.parametrize(
    ("new", "expected"),
    [("pear", "A pear."), ("hour", "An hour."), ("unicorn", "A unicorn."), ("uncle", "An uncle.")],
)
def test_the_article_agrees_with_a_new_word(new, expected):
    assert changed(Source("An apple.", [], Random()), [(3, 8, new)]) == expected


def test_shortening_keeps_rb_whole_and_the_negation(vary):
    text = "The R&B baker -- oddly -- can't find the beet?!"
    assert "R&B" in [text[slice(*span)] for span in keyword_scores(text)]
    assert vary("shorten", text)[0] == ["The R&B baker can't find the beet?!"]
    assert vary("shorten", "Luckily, an old baker never burns his bread.")[0]
    assert set(vary("shorten", "Luckily, an old baker never burns his bread.")[0]) <= {
        "An old baker never burns his bread.",
        "Luckily, a baker never burns his bread.",
        "A baker never burns his bread.",
    }


def test_the_words_that_set_a_pun_up_are_found(vary):
    text = "The tall banker left early because he lost interest."
    (survey,) = vary.survey([{"text": text, "suspects": occurrences(text, "interest")}], [])
    assert {"interest", "banker"} <= {text[slice(*span)] for span in survey["joke"]}


@pytest.mark.parametrize(
    "sentences",
    [
        ["The U.K. baker didn't loaf around, Dr. O'Neil said."],
        ["I met a mole.", "He dug my jokes.", "We went underground."],
        ['"Stop!" said Tom.', '"Why?"', "It costs $3.50."],
    ],
)
def test_sentences(sentences):
    text = " ".join(sentences)
    assert [text[slice(*span)] for span in sentence_spans(text)] == sentences
    assert detokenize(text) == text


def test_tokenised_text_is_made_prose_for_a_generator():
    assert detokenize("' ' I ' m off , ' ' he said .") == '"I\'m off," he said.'
