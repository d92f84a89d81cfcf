"""What the funniness network sees of a plain text or of an edited headline."""

from tokenizers import Tokenizer

from punwright.runtime.batches import Features
from punwright.runtime.tokens import tokenize
from punwright.text import Edit

LOWEST, HIGHEST = 0.0, 3.0
# A token's `focus`.
EDIT, REPLACED = 1, 2


def features(tokenizer: Tokenizer, item: str | Edit) -> Features:
    """An edited headline is followed by the word that it replaced; a plain text has no focus."""
    if isinstance(item, Edit):
        tokens = tokenize(tokenizer, item.text, item.replaced)
        marks = zip(tokens.mask(item.start, item.end), tokens.parts, strict=True)
        focus = [REPLACED if part == 1 else EDIT * is_edit for is_edit, part in marks]
        return {"input_ids": tokens.ids, "focus": focus}
    ids = tokenize(tokenizer, item).ids
    return {"input_ids": ids, "focus": [0] * len(ids)}
