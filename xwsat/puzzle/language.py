"""The languages that xwsat knows, and how their setters write letters in a grid.

Every reader folds text by one string, `keep_letters`, and a word list and its cache key hold that string. So
the language travels in it, as one of Unicode's invisible language tags.
"""

import re

from xwsat import values
from xwsat.errors import InputError

DEFAULT = "en"
# Those of simplemma's dictionaries.
WITH_LEMMAS = frozenset(
    re.findall(
        r"\w+",
        """ar ast bg ca cs cy da de el en enm eo es et fa fi fr ga gd gl grc gv hbs he hi hu hy id is it ka la
        lb lt lv mk ml ms nb nl nn pl pt ro ru se sk sl sq sv sw tl tr uk""",
    )
)
LANGUAGES = WITH_LEMMAS | {"bn", "ja", "ko", "ta", "ur", "vi", "zh"}
_ALIASES = {"no": "nb", "fil": "tl", **dict.fromkeys(("bs", "hr", "sh", "sr"), "hbs")}

SPELT_OUT = {"de": {"Ä": "AE", "Ö": "OE", "Ü": "UE"}}
# Letters of the alphabet in their own right, which take a cell as they are.
_OWN_LETTERS = {
    **dict.fromkeys(("sv", "fi"), "ÅÄÖ"),
    **dict.fromkeys(("da", "nb", "nn"), "ÆØÅ"),
    "es": "Ñ",
    "et": "ÕÄÖÜŠŽ",
    "is": "ÁÐÉÍÓÚÝÞÆÖ",
    "pl": "ĄĆĘŁŃÓŚŹŻ",
    "tr": "ÇĞİÖŞÜ",
}

_TAG_BASE = 0xE0000  # a tag character is this plus an ASCII one
_TAG = re.compile("\U000e0001([\U000e0061-\U000e007a]+)")


def code_of(language: str) -> str:
    """The code of a language as users write it: de, DE, de-AT or de_DE."""
    code = re.split(r"[-_]", values.text(language, "a language").strip().lower())[0]
    if (code := _ALIASES.get(code, code)) not in LANGUAGES:
        raise InputError(f"unknown language {language[:40]!r}: choose from {', '.join(sorted(LANGUAGES))}")
    return code


def folding(keep_letters: str = "", language: str | None = None) -> str:
    """What readers take as `keep_letters`, for this language. With None, any language that it has stays."""
    keep_letters = values.text(keep_letters, "keep_letters")
    if language is None:
        return keep_letters
    code, kept = code_of(language), kept_by(keep_letters)
    kept += "".join(letter for letter in _OWN_LETTERS.get(code, "") if letter not in kept)
    if code == DEFAULT:
        return kept
    return f"{kept}\U000e0001{''.join(chr(_TAG_BASE + ord(letter)) for letter in code)}"


def language_of(keep_letters: str) -> str:
    tags = _TAG.findall(keep_letters)
    return "".join(chr(ord(tag) - _TAG_BASE) for tag in tags[-1]) if tags else DEFAULT


def kept_by(keep_letters: str) -> str:
    """The letters alone."""
    return _TAG.sub("", keep_letters)
