"""Checkpoints of the real architectures with random weights, made without the hub."""

import json

import torch
import transformers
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
SHORTENED = [" ".join(text.split()[:3]) for text in PLAIN[:4]]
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
    special["mask_token"] = "<pad>"
    PreTrainedTokenizerFast(
        tokenizer_object=tokenizer, model_max_length=512, **special
    ).save_pretrained(folder)
    model.save_pretrained(folder)
    return folder


def roberta(folder, size=TINY, kind=RobertaModel):
    torch.manual_seed(0)
    config = RobertaConfig(vocab_size=500, max_position_embeddings=514, **size)
    return _save(kind(config), folder, framed=True)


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


def _sentencepiece(path, **special):
    import sentencepiece

    with path.open("wb") as file:
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter([*PUNS, *PLAIN]),
            model_writer=file,
            vocab_size=120,
            minloglevel=2,
            **special,
        )
    pieces = sentencepiece.SentencePieceProcessor(str(path))
    return [(pieces.id_to_piece(n), pieces.get_score(n)) for n in range(len(pieces))]


def seq2seq(folder, architecture, width=32, layers=2):
    """Marian, PEGASUS or T5, laid out as the hub's checkpoints of each are."""
    folder.mkdir(parents=True)
    torch.manual_seed(0)
    size = {
        "d_model": width,
        "max_position_embeddings": 60,
        "scale_embedding": True,
        "init_std": 0.05,
    }
    for side in ("encoder", "decoder"):
        size |= {
            f"{side}_layers": layers,
            f"{side}_attention_heads": 4,
            f"{side}_ffn_dim": 4 * width,
        }
    if architecture == "marian":
        for name in ("source.spm", "target.spm"):
            pieces = _sentencepiece(folder / name, eos_id=0, unk_id=1, bos_id=-1)
        vocabulary = {piece: n for n, (piece, _) in enumerate([*pieces, ("<pad>", 0)])}
        (folder / "vocab.json").write_text(json.dumps(vocabulary))
        files = (str(folder / name) for name in ("source.spm", "target.spm", "vocab.json"))
        tokenizer, pad = transformers.MarianTokenizer(*files), len(pieces)
        ids = {"pad_token_id": pad, "decoder_start_token_id": pad, "eos_token_id": 0}
        config = transformers.MarianConfig(
            vocab_size=pad + 1, activation_function="swish", **ids, **size
        )
        model = transformers.MarianMTModel(config)
    else:
        pieces = _sentencepiece(folder / "pieces", pad_id=0, eos_id=1, unk_id=2, bos_id=-1)
        if architecture == "pegasus":
            tokenizer = transformers.PegasusTokenizer(vocab=pieces)
            config = transformers.PegasusConfig(
                vocab_size=len(tokenizer), activation_function="relu", **size
            )
            model = transformers.PegasusForConditionalGeneration(config)
        else:
            tokenizer = transformers.T5Tokenizer(vocab=pieces, extra_ids=0)
            config = transformers.T5Config(
                vocab_size=len(tokenizer),
                d_model=width,
                d_ff=4 * width,
                num_layers=layers,
                decoder_start_token_id=0,
            )
            model = transformers.T5ForConditionalGeneration(config)
    _teach_to_shorten(model, tokenizer)
    tokenizer.save_pretrained(folder)
    model.save_pretrained(folder)
    return folder


def _teach_to_shorten(model, tokenizer):
    """Random weights never end a sentence, and tie at every step; a few taught ones do neither."""
    batch = tokenizer(PLAIN[:4], text_target=SHORTENED, padding=True, return_tensors="pt")
    batch["labels"][batch["labels"] == tokenizer.pad_token_id] = -100
    optimizer = torch.optim.Adam(model.eval().parameters(), 5e-3)
    for _ in range(300):
        model(**batch).loss.backward()
        optimizer.step()
        optimizer.zero_grad()
