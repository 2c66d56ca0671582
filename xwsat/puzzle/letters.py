"""How written text becomes the letters that take a cell."""

import unicodedata
from functools import lru_cache

# Latin letters that Unicode does not decompose.
_PLAIN = {"Æ": "AE", "Œ": "OE", "Ø": "O", "Ð": "D", "Đ": "D", "Þ": "TH", "Ł": "L", "Ħ": "H", "ẞ": "SS"}


@lru_cache(maxsize=1 << 16)
def _fold_character(character: str, keep: str) -> str | None:
    upper = character.upper()
    if upper in keep:
        return upper
    category = unicodedata.category(character)
    if category[0] in "PZ" or category in ("Cf", "Sk") or character in "\tʼʻ":
        return ""
    if category[0] not in "LM":
        return None
    parts = unicodedata.normalize("NFKD", upper).upper()
    if unicodedata.name(parts[0], "").startswith(("LATIN", "GREEK", "COMBINING")):
        return "".join(_PLAIN.get(part, part) for part in parts if part.isalpha())
    return upper


def fold(text: str, keep: str = "") -> str | None:
    """The cells that `text` takes, or None if it holds a digit or symbol that can take none.

    Case, spaces and punctuation go. Latin and Greek accents fold, except on the letters in `keep`.
    """
    keep = unicodedata.normalize("NFC", keep).upper()
    letters = []
    for character in unicodedata.normalize("NFC", text):
        folded = _fold_character(character, keep)
        if folded is None:
            return None
        letters.append(folded)
    return "".join(letters)
