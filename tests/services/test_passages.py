import pytest
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer

from punwright.runtime.encoder import TOKENIZER_FILE
from punwright.runtime.tokens import NO_WORD
from punwright_classify.passages import passages, pun_tokens

PIECES = ["word ", "stop. ", "Why? ", "\n", "寿司🍣", "!!!", "supercalifragilistic" * 9, "a" * 400]


@pytest.fixture(scope="module")
def tokenizer(store):
    return Tokenizer.from_file(str(store.default("pun").folder / TOKENIZER_FILE))


@given(st.lists(st.sampled_from(PIECES), max_size=120))
def test_passages_are_short_and_cover_every_word(tokenizer, pieces):
    tokens = pun_tokens(tokenizer, text := "Start " + "".join(pieces))
    parts = passages(tokens, text)
    assert {n for part in parts for n in part.word_numbers} == set(tokens.word_numbers)
    assert max(len(part.ids) for part in parts) <= 58
    assert sum(len(part.ids) for part in parts) <= 2.5 * len(tokens.ids)
    assert {(part.ids[0], part.ids[-1]) for part in parts} == {(tokens.ids[0], tokens.ids[-1])}


@pytest.mark.parametrize(
    "placeholder",
    [
        "{name}",
        "{{ user }}",
        "${x}",
        "%s",
        "%(count)d",
        "%1$s",
        "%.2f",
        "<b>",
        "</a>",
        "&amp;",
        "[NAME]",
    ],
)
def test_a_placeholder_is_no_word(tokenizer, placeholder):
    tokens = pun_tokens(tokenizer, text := f"Hello {placeholder} 100% sure")
    words = [tokens.words[n] for n in dict.fromkeys(tokens.word_numbers) if n != NO_WORD]
    assert [text[word.start : word.end] for word in words] == ["Hello", "100", "sure"]
