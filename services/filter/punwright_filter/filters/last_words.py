from punwright.text import LAST_WORDS, words_of
from punwright_filter.case import Case


def rejects(case: Case) -> bool:
    ending = words_of(case.original)[-LAST_WORDS:]
    return words_of(case.candidate)[-len(ending) :] != ending
