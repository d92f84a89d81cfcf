"""Marian, PEGASUS and T5 through the converter and CTranslate2, against transformers."""

import pytest
import torch
from safetensors.torch import load_file
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from punwright.runtime.export_translator import convert
from punwright.runtime.translator import Translator
from punwright.settings import Settings
from tests import checkpoints
from tests.samples import PLAIN

TAUGHT = PLAIN[:4]


@pytest.fixture(scope="module", params=["marian", "pegasus", "t5"])
def source(request, tmp_path_factory):
    folder = checkpoints.seq2seq(tmp_path_factory.mktemp("seq2seq") / "source", request.param)
    convert(folder, folder.parent)
    return folder


# Where there is a GPU, this runs on it.
@pytest.fixture
def translator(source):
    return Translator(source.parent, Settings())


def test_tokens_and_decoding_match_transformers(source, translator):
    tokenizer = AutoTokenizer.from_pretrained(source)
    batch = tokenizer(TAUGHT, padding=True, return_tensors="pt")
    made = AutoModelForSeq2SeqLM.from_pretrained(source).generate(**batch, max_new_tokens=30)
    expected = tokenizer.batch_decode(made, skip_special_tokens=True)

    for text in PLAIN:
        pieces = tokenizer.convert_ids_to_tokens(tokenizer.encode(text))
        assert translator.pieces.split(text) == pieces
    assert [best for (best,) in translator.translate(TAUGHT, 1)] == expected
    assert expected == checkpoints.SHORTENED
    assert translator.device == ("cuda" if torch.cuda.is_available() else "cpu")


def test_beams_give_different_outputs(translator):
    assert len(set(translator.translate(TAUGHT[1:2], 4)[0])) > 1


@pytest.mark.parametrize("source", ["t5"], indirect=True)
def test_an_instructed_model_avoids_what_it_is_told_to(translator):
    assert translator.translate(TAUGHT[1:2], 1) == [["Please send me"]]
    assert translator.translate(TAUGHT[1:2], 1, avoiding=["Please send"]) != [["Please send me"]]


def test_a_text_past_the_window_gets_nothing_rather_than_a_cut(translator):
    too_long, fitting = translator.translate([TAUGHT[0] * 30, TAUGHT[0]], 1)
    assert (too_long, fitting[0]) == ([], checkpoints.SHORTENED[0])
    assert translator.translate([], 2) == []


def test_pickled_weights_load_only_when_the_catalog_says_so(tmp_path):
    folder = checkpoints.seq2seq(tmp_path / "source", "marian")
    torch.save(load_file(folder / "model.safetensors"), folder / "pytorch_model.bin")
    (folder / "model.safetensors").unlink()
    with pytest.raises(OSError, match="safetensors"):
        convert(folder, tmp_path)
    convert(folder, tmp_path, pickled=True)
    assert Translator(tmp_path, Settings()).translate(TAUGHT[:1], 1) == [checkpoints.SHORTENED[:1]]
