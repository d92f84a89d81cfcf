"""Augmenting with the usual libraries.

For the same model and decoding, Punwright's own strategies run here with `generate` in the place
of CTranslate2. They then write the same prompts, and try again just as often.
"""

from concurrent.futures import ThreadPoolExecutor
from functools import cache

from transformers import AutoModelForCausalLM, AutoModelForSeq2SeqLM, AutoTokenizer

from punwright.models.catalog import named
from punwright.models.store import ModelStore
from punwright.runtime.generator import Generator
from punwright_augment.rewriting import Rewriter
from punwright_augment.service import handler
from punwright_augment.strategies.back_translation import BackTranslation
from punwright_augment.strategies.extend import Extend
from punwright_augment.strategies.paraphrase import Paraphrase

# The strategies call from two threads, and torch would start a full set of its own for each.
_TORCH_THREAD = ThreadPoolExecutor(1)


def generate(model, **options):
    return _TORCH_THREAD.submit(model.generate, **options).result()


class Seq2Seq:
    def __init__(self, hub):
        self.tokenizer = AutoTokenizer.from_pretrained(hub)
        self.model = AutoModelForSeq2SeqLM.from_pretrained(hub)
        self.needs_instruction = self.model.config.model_type == "t5"

    def translate(self, texts, beams, avoiding=()):
        batch = self.tokenizer(list(texts), padding=True, return_tensors="pt")
        banned = [self.tokenizer.encode(phrase, add_special_tokens=False) for phrase in avoiding]
        outputs = generate(
            self.model,
            **batch,
            num_beams=beams,
            num_return_sequences=beams,
            early_stopping=True,
            max_new_tokens=2 * batch["input_ids"].shape[1] + 8,
            bad_words_ids=banned or None,
        )
        decoded = self.tokenizer.batch_decode(outputs, skip_special_tokens=True)
        return [decoded[start : start + beams] for start in range(0, len(decoded), beams)]


class Causal:
    def __init__(self, hub):
        self.tokenizer = AutoTokenizer.from_pretrained(hub, padding_side="left")
        self.tokenizer.pad_token = self.tokenizer.eos_token
        self.model = AutoModelForCausalLM.from_pretrained(hub)
        pieces = self.tokenizer.get_vocab().items()
        self.ends = [number for piece, number in pieces if set(piece) & set(".!?Ċ|")]

    def finish_sentences(self, prompts, most_tokens):
        batch = self.tokenizer(prompts, padding=True, return_tensors="pt")
        outputs = generate(
            self.model,
            **batch,
            max_new_tokens=most_tokens,
            do_sample=False,
            no_repeat_ngram_size=3,
            eos_token_id=self.ends,
            pad_token_id=self.tokenizer.eos_token_id,
        )
        new = outputs[:, batch["input_ids"].shape[1] :]
        return self.tokenizer.batch_decode(new, skip_special_tokens=True)


def with_generate(strategy):
    def make(settings):
        store = ModelStore(settings)
        extension = store.default("extension")
        rewriter = Rewriter(store, Generator(extension.folder, settings))
        load = cache(Seq2Seq)
        rewriter.translator = lambda role: (
            "",
            load(named(settings, role, store.default(role).name).hub),
        )
        vary = handler(
            {
                "extend": lambda: Extend(
                    "", Causal(named(settings, "extension", extension.name).hub)
                ),
                "back_translation": lambda: BackTranslation(rewriter),
                "paraphrase": lambda: Paraphrase(rewriter),
            }[strategy]()
        )

        def run(items, size):
            for start in range(0, len(items), size):
                vary(
                    [{**i, "protected": [], "pun": None} for i in items[start : start + size]],
                    1,
                    None,
                )

        return run

    return make


def contextual_augmenter(hub):
    from nlpaug.augmenter.word import ContextualWordEmbsAug
    from nlpaug.model.lang_models import Roberta

    # nlpaug calls two private methods that transformers 5 no longer has.
    Roberta.token2id = lambda self, token: self.tokenizer.convert_tokens_to_ids(token)
    Roberta.id2token = lambda self, number: self.tokenizer.convert_ids_to_tokens(number)
    return ContextualWordEmbsAug(hub, "roberta")


def nlpaug_contextual(settings):
    augmenter = contextual_augmenter(named(settings, "masked_lm", "distilroberta-base").hub)

    def run(items, size):
        augmenter.model.batch_size = size
        return augmenter.augment([item["text"] for item in items])

    return run
