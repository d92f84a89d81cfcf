from punwright.text import occurrences
from punwright_filter.case import Case


def rejects(case: Case) -> bool:
    """The very form counts: `dyed` does not sound like `die`."""
    return case.pun_word is not None and not occurrences(case.candidate, case.pun_word)
