from itertools import islice

from punwright_phonetic.dictionary import Standing, read_cmudict
from punwright_phonetic.phonemes import encode
from punwright_phonetic.spelling import Speller
from punwright_training.datasets import PunExample
from punwright_training.sounds.costs import START, learn_weights
from punwright_training.sounds.pun_pairs import pun_pairs
from punwright_training.sounds.spelling import train_speller

CMUDICT = read_cmudict()


def test_a_target_is_inflected_like_its_pun_and_a_hidden_one_is_dropped():
    examples = [
        PunExample("mist", True, (0, 4), True, "miss"),
        PunExample("steaks", True, (0, 6), True, "stake"),
        PunExample("piously", True, (0, 7), True, "pi"),
    ]
    pairs = dict(pun_pairs(examples, CMUDICT))
    assert (pairs["steaks"], set(pairs)) == ("stakes", {"mist", "steaks"})


def test_costs_fall_for_the_changes_that_puns_make():
    words = [w for w, sounds in CMUDICT.items() if len(sounds[0]) == 3 and len(sounds) == 1]
    by_sound = {CMUDICT[word][0]: word for word in words}
    voiced = [
        (word, by_sound[changed])
        for sound, word in by_sound.items()
        if sound.startswith(encode("P")) and (changed := encode("B") + sound[1:]) in by_sound
    ]
    standings = dict.fromkeys(by_sound.values(), Standing(3, True, False))
    weights = learn_weights(voiced[:30], CMUDICT, standings)
    assert weights["voice"] < START["voice"]
    assert weights["strong vowel"] > START["strong vowel"]


def test_the_guesser_learns_from_a_small_dictionary(tmp_path):
    scores = train_speller(dict(islice(CMUDICT.items(), 0, None, 12)), tmp_path, epochs=3, seed=0)
    assert scores["every phoneme right"] > 0.3
    assert Speller(tmp_path).guess("blick") == encode("B L IH1 K")
