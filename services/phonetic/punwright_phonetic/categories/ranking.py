"""Scoring every word as a member of a category.

Vectors near a label are its synonyms (`hues`, `shades`). Vectors near the centre of its known
members are more members, including those that WordNet lacks, such as makes of car.
"""

import numpy as np

from punwright_phonetic.arrays import Array, best_first
from punwright_phonetic.categories.seeds import Seeds
from punwright_phonetic.categories.tables import NOUN, Tables, unit

# Weights against the cosine between a word and the centre.
_MEMBERSHIP, _FREQUENCY, _FAMILIAR_MEMBER, _BREADTH = 0.25, 0.04, 0.04, 0.02
_PART_OF_SPEECH, _PHRASE, _FIRST_NAME = 0.12, 0.4, 0.1
_UNDEFINED, _UNDEFINED_DOUBT = 0.6, 0.45
_CLUSTER_SHARE = 0.5
_MIDDLING_ZIPF, _ZIPF_CEILING = 3.0, 4.5
_LEAST_PHRASE_MEMBERSHIP = 0.3

# The pull of the name's own vector on the centre. It grows when WordNet knows few members.
_NAME_PULL, _DOUBT, _NAME_PULL_ON_SEEDS, _EXAMPLES_PULL = 0.2, 6, 0.4, 1.5
_MOST_SEEDS, _TYPICAL_SEEDS = 1500, 40
_CLUSTERS, _FEWEST_CLUSTERED, _MOST_CLUSTERED = 6, 200, 300


def member_scores(tables: Tables, seeds: Seeds, query: Array, *, is_examples: bool) -> Array:
    membership, singles = seeds.membership, tables.single_words
    frequency = np.minimum(tables.frequency, _ZIPF_CEILING)
    # Breadth is high for a word like `vehicle`, which names a class more than a member.
    merit = _MEMBERSHIP * membership + _FREQUENCY * frequency - _BREADTH * tables.breadth
    centres = _centres(tables, membership[:singles], frequency, merit, query, is_examples)

    scores = np.full(len(tables.words), -np.inf, np.float32)
    likeness = centres @ tables.vectors[:singles].T
    is_undefined = tables.is_undefined[:singles] & (not seeds.is_closed)
    scores[:singles] = likeness[0] + np.where(
        is_undefined,
        # What WordNet lacks is brands when it lies near the centre, and noise when it does not.
        _UNDEFINED * (likeness[0] - _UNDEFINED_DOUBT)
        - _FIRST_NAME * tables.is_first_name[:singles],
        _CLUSTER_SHARE * (likeness.max(0) - likeness[0]),
    )
    # A phrase's vector is only the mean of its words', so WordNet has to vouch for it.
    phrases = singles + np.flatnonzero(membership[singles:] > _LEAST_PHRASE_MEMBERSHIP)
    scores[phrases] = tables.vectors[phrases] @ centres[0] - _PHRASE
    scores += merit + _FAMILIAR_MEMBER * membership * (frequency - _MIDDLING_ZIPF)

    if seeds.part_of_speech is not None:
        is_name = tables.is_undefined & (seeds.part_of_speech == NOUN)
        fits = np.maximum(np.sqrt(tables.part_of_speech[:, seeds.part_of_speech]), is_name)
        scores += _PART_OF_SPEECH * (fits - 1)
    if seeds.is_closed:
        scores[membership == 0] = -np.inf
    return scores


def _centres(
    tables: Tables,
    membership: Array,
    frequency: Array,
    merit: Array,
    query: Array,
    is_examples: bool,
) -> Array:
    """The category's centre, then those of its parts if it is a wide one."""
    known = np.flatnonzero(membership > 0)
    if not len(known):
        return query[None]
    weights = membership[known] ** 2 * 10 ** (frequency[known] / 2)
    familiar = best_first(weights, _MOST_SEEDS)
    known = known[familiar]
    vectors = tables.vectors[known]

    centre = unit(weights[familiar] @ vectors)
    pull = _EXAMPLES_PULL if is_examples else _NAME_PULL_ON_SEEDS
    for _ in range(2):
        typicality = vectors @ unit(centre + pull * query) + merit[known]
        typical = best_first(typicality, min(_TYPICAL_SEEDS, len(known) // 2 + 2))
        centre = unit(vectors[typical].mean(0))
    if is_examples:
        return unit(centre + _EXAMPLES_PULL * query)[None]
    centre = unit(centre + (_NAME_PULL + _DOUBT / (membership[known].sum() + 1)) * query)
    if len(known) < _FEWEST_CLUSTERED:
        return centre[None]
    return np.vstack([centre, unit(_k_means(vectors[:_MOST_CLUSTERED]) + centre / 2)])


def _k_means(vectors: Array) -> Array:
    """Several centres, so that fish do not take every place among the sea's creatures."""
    centres = vectors[:: len(vectors) // _CLUSTERS][:_CLUSTERS]
    for _ in range(4):
        nearest = (vectors @ centres.T).argmax(1)
        centres = unit((nearest == np.arange(_CLUSTERS)[:, None]) @ vectors)
    return centres
