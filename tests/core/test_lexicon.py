import subprocess
import sys

import pytest

from punwright.lexicon.wordnet import WordNet, WordNetCorpusReader
from punwright_phonetic.dictionary import read_cmudict
from punwright_phonetic.vocabulary import Vocabulary


@pytest.mark.filterwarnings("ignore:The multilingual")
def test_the_wordnet_index_is_what_nltk_would_read(store):
    class Plain(WordNetCorpusReader):
        map_wn = WordNet.map_wn

    folder = store.default("wordnet").folder
    ours, theirs = WordNet(folder), Plain(str(folder), None)
    assert list(ours._lemma_pos_offset_map.items()) == list(theirs._lemma_pos_offset_map.items())
    counts = [sense.count() for sense in ours.lemmas("dog")]
    assert counts == [sense.count() for sense in theirs.lemmas("dog")]
    assert max(counts) > min(counts) == 0


def test_the_sounds_index_holds_all_of_cmudict(store):
    look_up = Vocabulary(store.default("sounds").folder).look_up
    assert all(look_up(word) == sounds for word, sounds in read_cmudict().items())
    assert look_up("zzyzxq") == look_up("") == look_up("é") == look_up("a" * 100) == []


@pytest.mark.parametrize(
    "module",
    ["punwright_augment.word_tools", "punwright_classify.tasks", "punwright_phonetic.tasks"],
)
def test_a_worker_imports_no_large_library_that_it_does_not_use(module):
    script = f"import sys, {module}; print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert module in done.stdout.split(), done.stderr
    assert not {"torch", "transformers", "sklearn", "scipy.stats"} & set(done.stdout.split())
