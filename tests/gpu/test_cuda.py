"""The CUDA path against plain torch, on full-size architectures with random weights."""

import numpy as np
import pytest
import torch
from transformers import AutoModelForCausalLM, RobertaForMaskedLM

from punwright.models.manifest import Manifest
from punwright.runtime import export_generator
from punwright.runtime.batches import run_in_batches
from punwright.runtime.encoder import Encoder
from punwright.runtime.export import export_encoder
from punwright.runtime.generator import Generator
from punwright.runtime.masked_network import MaskedNetwork
from punwright.runtime.sentence_network import SentenceNetwork
from punwright.runtime.torch_backend import torch_backend
from punwright.settings import Settings
from punwright_classify.network import PunNetwork
from punwright_funniness.network import FunninessNetwork
from tests import checkpoints
from tests.samples import TEXTS

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")


@pytest.mark.parametrize("kind", [PunNetwork, FunninessNetwork, SentenceNetwork, MaskedNetwork])
def test_encoders_run_in_half_precision_and_match_torch(kind, tmp_path):
    if kind is SentenceNetwork:
        source = checkpoints.bert(tmp_path / "base", checkpoints.MINILM)
    elif kind is MaskedNetwork:
        source = checkpoints.roberta(tmp_path / "base", checkpoints.BASE, RobertaForMaskedLM)
    else:
        base = checkpoints.roberta(tmp_path / "base", checkpoints.BASE)
        source = checkpoints.tuned(kind, base, tmp_path / "tuned")
    export_encoder(kind, source, tmp_path)
    plain = kind.load(source)

    before = torch.cuda.memory_allocated()
    encoder = Encoder(tmp_path, Settings())
    bytes_each = (torch.cuda.memory_allocated() - before) / sum(
        p.numel() for p in plain.parameters()
    )
    assert encoder.device == "cuda"
    assert bytes_each == pytest.approx(2, abs=0.3)

    rows = [
        {"input_ids": each.ids, **dict.fromkeys(kind.extra_inputs, each.attention_mask)}
        for each in encoder.tokenizer.encode_batch(TEXTS)
    ]
    expected = run_in_batches(torch_backend(plain, "cpu"), rows, 1, 16_384)
    for fast_outputs, plain_outputs in zip(encoder.run(rows), expected, strict=True):
        for fast, exact in zip(fast_outputs, plain_outputs, strict=True):
            np.testing.assert_allclose(fast, exact, atol=0.03)


def test_generation_runs_in_half_precision_and_matches_torch(tmp_path):
    source = checkpoints.gpt2(tmp_path / "base")
    export_generator.convert(source, tmp_path)
    generator = Generator(tmp_path, Settings())
    assert (generator.model.device, generator.model.compute_type) == ("cuda", "float16")

    encoding = generator.tokenizer.encode(TEXTS[0])
    ids = torch.tensor(encoding.ids)
    logits = AutoModelForCausalLM.from_pretrained(source)(ids[None]).logits[0].detach()
    expected = logits.log_softmax(-1)[:-1].gather(1, ids[1:, None])[:, 0]
    (scored,) = generator.model.score_batch([encoding.tokens])
    np.testing.assert_allclose(scored.log_probs, expected, atol=0.03)
    assert len(set(generator.finish_sentences(TEXTS, 8))) > len(TEXTS) / 2


def test_training_runs_on_cuda(tmp_path):
    from punwright_training.loop import train
    from punwright_training.options import Recipe, TrainOptions
    from punwright_training.pun import PunTask

    train_file, dev = checkpoints.labelled_files(tmp_path)
    base = checkpoints.roberta(tmp_path / "base", checkpoints.BASE)
    torch.cuda.reset_peak_memory_stats()
    recipe = Recipe(str(base), epochs=2, learning_rate=1e-3, batch_size=4, rank=4)
    options = TrainOptions([train_file], tmp_path / "out", recipe, "cuda", dev=[dev])
    train(PunTask(), options)
    assert torch.cuda.max_memory_allocated() > 300e6
    assert Manifest.read(tmp_path / "out", "pun").encoder == str(base)
    assert all(p.isfinite().all() for p in PunNetwork.load(tmp_path / "out").parameters())
