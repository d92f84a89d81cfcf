"""The converted models that the workers run, held to the plain torch models."""

from functools import partial
from pathlib import Path

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from sentence_transformers import SentenceTransformer
from transformers import AutoModelForCausalLM, pipeline

import punwright_classify
import punwright_funniness
from punwright.models.catalog import built_in
from punwright.models.hub import checkpoint_folder
from punwright.models.manifest import Manifest
from punwright.runtime.batches import length_sorted, paired_budget, run_in_batches
from punwright.runtime.embedder import Embedder
from punwright.runtime.encoder import Encoder
from punwright.runtime.generator import Generator
from punwright.runtime.masked_lm import MaskedLM
from punwright.runtime.tokens import tokenize
from punwright.runtime.torch_backend import torch_backend
from punwright.text import apply_edit, occurrences
from punwright_classify.network import PunNetwork
from punwright_classify.verdict import read_verdicts
from punwright_funniness.features import features
from punwright_funniness.network import FunninessNetwork
from tests.samples import PUNS, TEXTS


def one_at_a_time(kind, package, rows):
    network = kind.load(Path(package.__file__).parent / "weights")
    return run_in_batches(torch_backend(network, "cpu"), rows, 0, max_tokens=1)


def source_of(model):
    entry = next(entry for entry in built_in() if entry.name == model.name)
    return str(checkpoint_folder(entry.hub, entry.revision))


def test_pun_model(store):
    encoder = Encoder(store.default("pun").folder, store.settings)
    fast = read_verdicts(TEXTS, encoder.tokenizer, encoder.run)
    plain = read_verdicts(
        TEXTS, encoder.tokenizer, partial(one_at_a_time, PunNetwork, punwright_classify)
    )

    line = Manifest.read(store.default("pun").folder, "pun").calibration
    gaps = [
        abs(a.probability(line) - b.probability(line)) for a, b in zip(fast, plain, strict=True)
    ]
    assert np.mean(gaps) < 0.02
    assert max(gaps) < 0.2
    assert sum(fast[n].span != plain[n].span for n in range(len(PUNS))) <= 1


def test_funniness_model(store):
    encoder = Encoder(store.default("funniness").folder, store.settings)
    items = [*TEXTS, apply_edit("Mayor opens new <bridge/> over the river", "trampoline")]
    rows = [features(encoder.tokenizer, item) for item in items]
    plain = one_at_a_time(FunninessNetwork, punwright_funniness, rows)
    gaps = np.abs(np.array(encoder.run(rows)) - plain)
    assert gaps.mean() < 0.03
    assert gaps.max() < 0.1


def test_masked_language_model(store):
    model = store.default("masked_lm")
    fast = MaskedLM(model, store.settings)
    plain = pipeline("fill-mask", source_of(model), device="cpu", top_k=1)
    agreed = 0
    for text, word in PUNS.items():
        (gap,) = fast.gaps([(text, span) for span in occurrences(text, word)])
        (best,) = plain(text.replace(f" {word}", " <mask>"))
        agreed += best["token_str"].strip() in gap.guesses[:2]
    assert agreed >= len(PUNS) - 1


def test_sentence_embeddings(store):
    model = store.default("similarity")
    fast = Embedder(model.folder, store.settings).embed(TEXTS)
    plain = SentenceTransformer(source_of(model), device="cpu").encode(TEXTS)
    assert (fast * plain).sum(1).min() > 0.99


def test_an_embedding_hears_the_end_of_a_long_text(store):
    opening = "a b c " * 100
    ends = Embedder(store.default("similarity").folder, store.settings).embed(
        [opening + "fish swim in the sea " * 20, opening + "tax law was repealed " * 20]
    )
    assert ends[0] @ ends[1] < 0.97


def test_generation(store):
    model = store.default("extension")
    generator = Generator(model.folder, store.settings)
    plain = AutoModelForCausalLM.from_pretrained(source_of(model))
    prompts = [f"{text} After that," for text in TEXTS]
    regrets = []
    for prompt, ending in zip(prompts, generator.finish_sentences(prompts, 3), strict=True):
        ids, chosen = (generator.tokenizer.encode(text).ids for text in (prompt, ending))
        with torch.no_grad():
            logits = plain(torch.tensor([ids + chosen])).logits[0, len(ids) - 1 : -1]
        regrets += (logits.amax(1) - logits[range(len(chosen)), chosen]).tolist()
    # Each greedy choice is torch's own, or a near tie with it.
    assert len(regrets) > 2 * len(prompts)
    assert np.mean(regrets) < 0.05
    assert np.mean(np.array(regrets) == 0) > 0.75


@given(st.lists(st.lists(st.integers(1, 9), min_size=1, max_size=12)), st.integers(1, 40))
def test_batching_keeps_order_and_stays_in_budget(sequences, budget):
    def backend(batch):
        ids = batch["input_ids"]
        assert len(ids) == 1 or ids.size <= budget
        return [(ids * batch["attention_mask"]).sum(1)]

    outputs = run_in_batches(backend, [{"input_ids": ids} for ids in sequences], 99, budget)
    assert [total for (total,) in outputs] == [sum(ids) for ids in sequences]


@given(st.integers(1, 200), st.integers(1, 30))
def test_texts_of_one_length_are_shared_evenly_between_two_cores(count, length):
    rows = [{"input_ids": [1] * length}] * count
    sizes = list(map(len, length_sorted(rows, paired_budget(rows, 1, 256))))
    assert max(sizes) * length <= 256
    assert sum(sizes[::2]) - sum(sizes[1::2]) <= len(sizes)


@pytest.mark.parametrize("text", ["a </s> <mask> b", "The 寿司 chef 🍣", "x"])
def test_users_text_never_becomes_a_special_token(store, text):
    tokenizer = Encoder(store.default("pun").folder, store.settings).tokenizer
    assert not set(tokenize(tokenizer, text).ids[1:-1]) & set(tokenizer.get_added_tokens_decoder())
