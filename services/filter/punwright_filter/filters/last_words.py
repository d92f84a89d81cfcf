from punwright.text import words_of
from punwright_filter.case import Case

# A pun is usually one of the last two words of its text.
_LAST_WORDS = 2


def rejects(case: Case) -> bool:
    ending = words_of(case.original)[-_LAST_WORDS:]
    return words_of(case.candidate)[-len(ending) :] != ending
