"""Checkpoints of the real architectures with random weights, made without the hub."""

import json

import torch
from safetensors.torch import save_file
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers
from transformers import (
    BertConfig,
    BertModel,
    GPT2Config,
    GPT2LMHeadModel,
    PreTrainedTokenizerFast,
    RobertaConfig,
    RobertaModel,
)

from punwright.models.manifest import WEIGHTS_FILE, Manifest
from tests.samples import PLAIN, PUNS

TINY = {
    "hidden_size": 64,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "intermediate_size": 128,
}
BASE = {}
MINILM = {"hidden_size": 384, "num_hidden_layers": 6, "intermediate_size": 1536}


def _save(model, folder, *, framed):
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    trainer = trainers.BpeTrainer(
        vocab_size=model.config.vocab_size,
        special_tokens=["<s>", "<pad>", "</s>"],
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    tokenizer.train_from_iterator([*PUNS, *PLAIN], trainer)
    if framed:
        tokenizer.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0))
    special = {"bos_token": "<s>", "pad_token": "<pad>", "eos_token": "</s>", "unk_token": "</s>"}
    PreTrainedTokenizerFast(
        tokenizer_object=tokenizer, model_max_length=512, **special
    ).save_pretrained(folder)
    model.save_pretrained(folder)
    return folder


def roberta(folder, size=TINY):
    torch.manual_seed(0)
    config = RobertaConfig(vocab_size=500, max_position_embeddings=514, **size)
    return _save(RobertaModel(config), folder, framed=True)


def bert(folder, size=TINY):
    torch.manual_seed(0)
    return _save(BertModel(BertConfig(vocab_size=500, **size)), folder, framed=True)


def gpt2(folder, **size):
    torch.manual_seed(0)
    config = GPT2Config(vocab_size=500, bos_token_id=0, eos_token_id=2, **size)
    return _save(GPT2LMHeadModel(config), folder, framed=False)


def tuned(kind, encoder, folder):
    """A model folder as `punwright train` writes it, with random heads."""
    folder.mkdir()
    heads = kind(encoder).heads.state_dict()
    save_file({f"heads.{name}": value for name, value in heads.items()}, folder / WEIGHTS_FILE)
    Manifest(task=kind.task, encoder=str(encoder)).write(folder)
    return folder


def labelled_files(folder):
    """A training file and a dev file, which share one text."""
    rows = [{"text": text, "label": 1, "pun_word": word} for text, word in PUNS.items()]
    rows += [{"text": text, "label": 0} for text in PLAIN]
    parts = {"train.jsonl": rows[1:-1], "dev.jsonl": [rows[0], rows[1], rows[-1]]}
    for name, part in parts.items():
        (folder / name).write_text("\n".join(map(json.dumps, part)))
    return [folder / name for name in parts]
