from punwright.text import text_key
from punwright_filter.case import Case


def rejects(case: Case) -> bool:
    """A change of case, spacing or punctuation gives a model nothing new."""
    return text_key(case.candidate) == text_key(case.original)
