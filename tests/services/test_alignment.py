from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import punwright_phonetic
from punwright_phonetic.alignment import align_all, prepare, trace
from punwright_phonetic.costs import overlap_scoring, read_weights, whole_word_scoring
from punwright_phonetic.methods import METHODS
from punwright_phonetic.phonemes import CODES, encode, non_rhotic
from punwright_phonetic.spelling import Speller, split_by_letter

WEIGHTS = Path(punwright_phonetic.__file__).parent / "weights"
SCORINGS = [make(read_weights(WEIGHTS)) for make in (whole_word_scoring, overlap_scoring)]
SPELLER = Speller(WEIGHTS)
LOADED = [make(WEIGHTS) for make in METHODS.values()]

sounds = st.lists(st.sampled_from(sorted(CODES.values())), min_size=1, max_size=9).map(bytes)
sound_lists = st.lists(sounds, min_size=1, max_size=5)


def total(a, b, scoring):
    return sum(
        scoring.gaps(b)[j]
        if i is None
        else scoring.gaps(a)[i]
        if j is None
        else scoring.pair[a[i], b[j]]
        for i, j in trace(a, b, scoring)
    )


@given(sound_lists, sound_lists, st.sampled_from(SCORINGS))
def test_aligning_many_at_once_agrees_with_aligning_each_pair(lefts, rights, scoring):
    expected = [[total(a, b, scoring) for b in rights] for a in lefts]
    assert align_all(lefts, prepare(rights, scoring), scoring).tolist() == expected


@given(sounds, sounds, st.sampled_from(LOADED))
def test_similarity_is_symmetric_and_greatest_for_the_same_sound(a, b, method):
    (same, across), (back, _) = method.similarity([a, b], [a, b])
    assert same == pytest.approx(1, abs=1e-5)
    assert across == pytest.approx(back, abs=1e-5)
    assert 0 <= across <= 1
    assert 0 <= method.echo([a], [b])[0, 0] <= 1


@pytest.mark.parametrize("method", LOADED)
def test_a_match_in_the_stressed_syllable_counts_for_more(method):
    word, stressed, weak = map(encode, ["K AE1 M P IY0 T", "K AE1 M F OW0 L", "S UW1 L P IY0 T"])
    (scores,) = method.similarity([word], [stressed, weak])
    assert scores[0] > scores[1]


@given(st.text("abcdefghijklmnopqrstuvwxyz", min_size=1, max_size=14))
def test_a_guess_can_be_dealt_out_to_its_letters(word):
    sound = SPELLER.guess(word)
    chunks = split_by_letter(word, sound, SPELLER.letter_sounds)
    assert (len(chunks), b"".join(chunks)) == (len(word), sound)


@pytest.mark.parametrize(
    ("rhotic", "other"),
    [("S AO1 R S", "S AO1 S"), ("T UW1 N ER0", "T UW1 N AH0"), ("K AE1 R IY0",) * 2],
)
def test_a_non_rhotic_ear_hears_r_only_before_a_vowel(rhotic, other):
    assert non_rhotic(encode(rhotic)) == encode(other)
