from punwright_filter.case import Case


def rejects(case: Case) -> bool:
    return case.similarity < case.threshold
