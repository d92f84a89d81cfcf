"""Training both of the phonetic service's models into one folder."""

from collections.abc import Sequence
from pathlib import Path

from punwright.console import say
from punwright.errors import InvalidInput
from punwright.lexicon.wordnet import WordNet
from punwright.models.store import ModelStore
from punwright_phonetic.costs import write_weights
from punwright_phonetic.dictionary import read_cmudict, standing_of
from punwright_training.card import require_empty, write_sounds_card
from punwright_training.datasets import read_pun_examples, read_texts
from punwright_training.sounds.costs import learn_weights
from punwright_training.sounds.pun_pairs import pun_pairs
from punwright_training.sounds.spelling import train_speller
from punwright_training.splits import Lookalikes, without


def train_sounds(
    files: Sequence[Path],
    exclude: Sequence[Path],
    out: Path,
    store: ModelStore,
    *,
    epochs: int,
    seed: int,
    command: str,
    data_terms: str,
) -> None:
    require_empty(out)
    examples = without(
        [e for path in files for e in read_pun_examples(path)], Lookalikes(read_texts(exclude))
    )
    store.pull("wordnet")
    wordnet, dictionary = WordNet(store.default("wordnet").folder), read_cmudict()
    standings = {w: s for w in dictionary if (s := standing_of(w, wordnet)).is_worth_offering}
    pairs = pun_pairs(examples, {word: dictionary[word] for word in standings})
    if not pairs:
        raise InvalidInput("no row is a heterographic pun with a `pun_word` and a `target`")
    say(f"Learning costs from {len(pairs):,} pairs of a pun and its target.")

    out.mkdir(parents=True, exist_ok=True)
    write_weights(out, learn_weights(pairs, dictionary, standings))
    scores = train_speller(dictionary, out, epochs, seed)
    write_sounds_card(out, command, len(pairs), data_terms, scores)
    say(f"The model is in {out}.")
