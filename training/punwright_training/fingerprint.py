"""Names for cached work, which change when anything that went into it does."""

import hashlib


def fingerprint(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()
