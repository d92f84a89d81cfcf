"""Classifying, scoring and comparing texts with the usual libraries."""

import numpy as np
import onnxruntime
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from sentence_transformers import SentenceTransformer
from transformers import AutoModelForSequenceClassification, AutoTokenizer, pipeline

from punwright.models.catalog import named
from punwright.models.store import local_source
from punwright.runtime.batches import pad
from punwright.runtime.tokens import uncut
from punwright.text import apply_edit
from punwright_funniness.features import features
from punwright_funniness.network import FunninessNetwork

# Its classifier head is untrained, which changes nothing about its speed.
BERT = "google-bert/bert-base-uncased"


def bert_pipeline(settings):
    classify = pipeline("text-classification", BERT, device="cpu")
    return lambda items, size: classify([item["text"] for item in items], batch_size=size)


def bare_onnx(settings, threads=0):
    """bert-base, exported and quantised the usual way, in batches sorted by length."""
    tokenizer = AutoTokenizer.from_pretrained(BERT)
    graph = settings.cache_dir / "benchmarks" / "bert-int8.onnx"
    if not graph.exists():
        graph.parent.mkdir(exist_ok=True)
        sample = tokenizer(
            ["a b c", "d"], padding=True, return_tensors="pt", return_token_type_ids=False
        )
        axes = {0: torch.export.Dim.DYNAMIC, 1: torch.export.Dim.DYNAMIC}
        model = torch.onnx.export(
            AutoModelForSequenceClassification.from_pretrained(BERT).eval(),
            kwargs=dict(sample),
            dynamic_shapes=dict.fromkeys(sample, axes),
            verbose=False,
        ).model_proto
        del model.graph.value_info[:]
        quantize_dynamic(model, graph, op_types_to_quantize=["MatMul"], weight_type=QuantType.QInt8)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    session = onnxruntime.InferenceSession(graph, options)

    def run(items, size):
        ids = tokenizer([item["text"] for item in items])["input_ids"]
        order, logits = np.argsort(list(map(len, ids))), np.empty((len(ids), 2))
        for start in range(0, len(ids), size):
            rows = order[start : start + size]
            logits[rows] = session.run(None, pad([{"input_ids": ids[row]} for row in rows], 0))[0]
        return logits.tolist()

    return run


def torch_funniness(settings):
    network = FunninessNetwork.load(local_source(named(settings, "funniness", "funniness-roberta")))
    tokenizer = uncut(network.tokenizer.backend_tokenizer)

    @torch.inference_mode()
    def run(items, size):
        rows = [features(tokenizer, apply_edit(**item)) for item in items]
        for start in range(0, len(rows), size):
            batch = pad(rows[start : start + size], network.tokenizer.pad_token_id)
            network(**{name: torch.from_numpy(array) for name, array in batch.items()})

    return run


def sentence_transformers(settings):
    model = SentenceTransformer(named(settings, "similarity", "all-MiniLM-L6-v2").hub, device="cpu")

    def run(items, size):
        sides = ([item[side] for item in items] for side in ("original", "candidate"))
        return model.similarity_pairwise(*(model.encode(side, batch_size=size) for side in sides))

    return run
