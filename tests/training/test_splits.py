from hypothesis import given
from hypothesis import strategies as st

from punwright.text import words_of
from punwright_training.examples import PunExample
from punwright_training.splits import Lookalikes, folds, without
from tests.samples import TEXTS

SENTENCES = st.lists(
    st.sampled_from(["ab", "cd", "ef", "gh", "ij", "kl", "mn", "op"]), min_size=1, max_size=9
).map(" ".join)


@given(st.lists(SENTENCES, max_size=12), SENTENCES)
def test_the_index_finds_what_comparing_every_pair_finds(known, text):
    def is_like(other):
        a, b = set(words_of(text)), set(words_of(other))
        return len(a & b) >= 0.8 * max(len(a), len(b))

    assert (text in Lookalikes(known)) == any(map(is_like, known))


@given(st.integers(0, 99))
def test_a_text_shares_its_fold_with_its_variants_and_near_duplicates(seed):
    examples = [
        PunExample(text, True, target=str(number), family=family)
        for number, source in enumerate(TEXTS)
        for text, family in (
            (source, source),
            (f"Oh, {source.upper()}", None),
            (f"v{number}", source),
        )
    ]
    parts = folds(examples, 4, seed)
    assert sorted(len(part) for part in parts) == [15] * 4
    assert sum(len({example.target for example in part}) for part in parts) == len(TEXTS)


def test_a_held_out_text_takes_its_variants_along():
    rows = [PunExample(text, True, family=family) for text, family in ("a1", "b1", "c2")]
    assert without(rows, Lookalikes(["A!"])) == rows[2:]
