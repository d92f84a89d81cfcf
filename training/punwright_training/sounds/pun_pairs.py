"""Puns and their targets, from labelled files."""

from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher

from lemminflect import getAllInflections

from punwright.text import fold
from punwright_phonetic.phonemes import Sound, stresses
from punwright_training.examples import PunExample


def pun_pairs(
    examples: Sequence[PunExample], known: Mapping[str, list[Sound]]
) -> list[tuple[str, str]]:
    """Files give a target uninflected, so its form that is spelled most like the pun is taken."""

    def syllables(word: str) -> set[int]:
        return {len(stresses(sound)) for sound in known.get(word, [])}

    pairs = set()
    for example in examples:
        if example.heterographic and example.span and example.target:
            pun, target = fold(example.text[slice(*example.span)]), fold(example.target)
            forms = {
                target,
                *(form for each in getAllInflections(target).values() for form in each),
            }
            if others := sorted(form for form in forms if form in known and form != pun):
                closest = max(others, key=lambda form: SequenceMatcher(a=pun, b=form).ratio())
                # `piously` for `pi` would teach that whole syllables are cheap to lose.
                if syllables(pun) & syllables(closest):
                    pairs.add((pun, closest))
    return sorted(pairs)
