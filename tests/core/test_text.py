import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from punwright.errors import InvalidInput
from punwright.text import apply_edit, canonical, fold, text_key


@pytest.mark.parametrize(
    ("tokenised", "typed"),
    [
        ("I ' m on a roll .", "I'm on a roll."),
        ("' ' Ouch , ' ' said Tom .", "“Ouch,” said Tom."),
        ("It does n't rain - ever !", "It doesn’t rain—ever!"),
        ("Cafe\u0301 au  lait", "Café au lait"),
    ],
)
def test_tokenised_and_typed_text_look_the_same_to_a_model(tokenised, typed):
    assert canonical(tokenised).text == canonical(typed).text


@given(st.text(st.sampled_from("ant s'’.-\"\n寿🍣é\u0301_") | st.characters(codec="utf-8")))
def test_every_word_is_found_at_its_offsets_in_both_texts(text):
    form = canonical(text)
    for word in form.words:
        assert fold(form.text[word.canonical_start : word.canonical_end]) == fold(
            text[word.start : word.end]
        )
    covered = {i for word in form.words for i in range(word.start, word.end)}
    assert {match.start() for match in re.finditer(r"[^\W_]", text)} <= covered


def test_the_key_ignores_case_and_punctuation_only():
    assert text_key("Don ' t STOP!") == text_key("dont stop") != text_key("don't shop")


def test_an_edit_replaces_the_marked_word():
    edit = apply_edit("Mayor opens <bridge/> today", "can of worms")
    assert (edit.text[edit.start : edit.end], edit.replaced) == ("can of worms", "bridge")
    with pytest.raises(InvalidInput, match="marks 2"):
        apply_edit("<a/> <b/>", "c")
