"""What the funniness network sees of a plain text or of an edited headline."""

from tokenizers import Tokenizer

from punwright.runtime.batches import Features
from punwright.runtime.tokens import tokenize
from punwright.text import Edit

LOWEST, HIGHEST = 0.0, 3.0


def features(tokenizer: Tokenizer, item: str | Edit) -> Features:
    """An edit is followed by the word it replaced, and is in focus; a plain text has no focus."""
    if isinstance(item, Edit):
        tokens = tokenize(tokenizer, item.text, item.replaced)
        return {"input_ids": tokens.ids, "focus": tokens.mask(item.start, item.end)}
    ids = tokenize(tokenizer, item).ids
    return {"input_ids": ids, "focus": [0] * len(ids)}
