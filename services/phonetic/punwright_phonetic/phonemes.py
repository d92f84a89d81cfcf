"""Sounds as bytes: one byte per ARPAbet phoneme, with a vowel's stress as part of its symbol."""

import re

from punwright.errors import InvalidInput

Sound = bytes

CONSONANTS = "B CH D DH F G HH JH K L M N NG P R S SH T TH V W Y Z ZH".split()  # noqa: SIM905
VOWELS = "AA AE AH AO AW AY EH ER EY IH IY OW OY UH UW".split()  # noqa: SIM905
# Byte 0 pads the sounds in an array.
SYMBOLS = ["", *CONSONANTS, *(f"{vowel}{stress}" for vowel in VOWELS for stress in "012")]
CODES = {symbol: code for code, symbol in enumerate(SYMBOLS) if symbol}


def _translation(change: dict[str, str]) -> bytes:
    return bytes.maketrans(bytes(map(CODES.__getitem__, change)), encode(" ".join(change.values())))


def encode(phonemes: str) -> Sound:
    return bytes(CODES[symbol] for symbol in phonemes.split())


def spell_out(sound: Sound) -> str:
    return " ".join(SYMBOLS[code] for code in sound)


def parse(phonemes: str, field: str) -> Sound:
    """A user's ARPAbet. If no vowel has a stress digit, the first vowel is stressed."""
    symbols = phonemes.upper().split()
    stress = "0" if re.search(r"\d", phonemes) else "1"
    for place, symbol in enumerate(symbols):
        if symbol in VOWELS:
            symbols[place], stress = symbol + stress, "0"
        elif symbol not in CODES:
            raise InvalidInput(f"{field}: {symbol!r} is not an ARPAbet phoneme, such as K or AE1")
    if not symbols:
        raise InvalidInput(f"{field}: no phonemes are given")
    return encode(" ".join(symbols))


_UNSTRESSED = _translation({f"{v}{stress}": f"{v}0" for v in VOWELS for stress in "12"})
_OUTLINE = _translation({"IH0": "AH0", "AO0": "AA0"})
_CONSONANT_CODES = encode(" ".join(CONSONANTS))
_STRESS_DIGITS = bytes(ord(s[-1]) if s[-1:].isdigit() else 0 for s in SYMBOLS).ljust(256, b"\0")
_R, _SCHWA = CODES["R"], CODES["AH0"]


def is_vowel(code: int) -> bool:
    return code > len(CONSONANTS)


def is_stressed(code: int) -> bool:
    return SYMBOLS[code][-1] in "12"


def bare(sound: Sound) -> Sound:
    return sound.translate(_UNSTRESSED)


def outline(sound: Sound) -> Sound:
    """Without stress, and with the vowels merged that speakers often merge."""
    return bare(sound).translate(_OUTLINE)


def stresses(sound: Sound) -> bytes:
    """A digit per syllable, as in b"102"."""
    return sound.translate(_STRESS_DIGITS, _CONSONANT_CODES)


def rhyme(sound: Sound) -> Sound:
    """From the last stressed vowel to the end."""
    vowels = [place for place, code in enumerate(sound) if is_vowel(code)]
    stressed = [place for place in vowels if is_stressed(sound[place])]
    return bare(sound[max(stressed or vowels or [0]) :])


def non_rhotic(sound: Sound) -> Sound:
    """As in most of England and Australia, where R is heard only before a vowel."""
    heard = bytearray()
    for place, code in enumerate(sound):
        before_vowel = place + 1 < len(sound) and is_vowel(sound[place + 1])
        if SYMBOLS[code] == "ER0":
            heard += bytes([_SCHWA, _R] if before_vowel else [_SCHWA])
        elif code != _R or before_vowel or not place:
            heard.append(code)
        elif SYMBOLS[sound[place - 1]][:2] not in ("AA", "AO"):
            heard.append(_SCHWA)
    return bytes(heard)
