"""Marked-up text as plain text: HTML, and the braces of `.xd`.

Raised and lowered text stays so, since 10³ is not 103. Whatever else goes is named in a warning.
"""

import html
import re
from html.entities import html5

from xwsat.formats.reading import Reading

MARKUP = "bold, italics and other markup"

_RAISED = dict(zip("0123456789+-−=()ni", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ⁿⁱ", strict=True))
_LOWERED = dict(zip("0123456789+-−=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎", strict=True))

_BLOCKS = "p|div|center|ul|ol|li|blockquote|h[1-6]|hr|table|tr"
_INLINE = "b|i|u|s|em|strong|big|small|sub|sup|span|a|font|img|strike|del|ins|code|tt|mark|cite|td|th|tbody"
_ATTRIBUTES = r"(?:\s+[\w:-]+\s*=[^<>]*|\s*/?)"
_BLOCK_TAGS = re.compile(rf"(?:</?(?:{_BLOCKS}){_ATTRIBUTES}>\s*)+", re.I)
_TAG = re.compile(rf"</?(?:{_INLINE}){_ATTRIBUTES}>", re.I)
_SHIFT = re.compile(r"<(sub|sup)(?:\s[^<>]*)?>([^<>]*)</\1>", re.I)
_PICTURE = re.compile(r"<img\s[^<>]*>", re.I)

_LITERAL = re.compile(r"\{\\(.*?)\\\}")
_STYLE = re.compile(r"\{([*/_~^=-])([^{}]*)\1\}")
_POINTER = re.compile(r"\{([@#!%])([^{}]*)\1\}")


def shifted(text: str, up: bool) -> str:
    """A superscript or subscript in its own characters; where Unicode has none, as x^2 is typed."""
    table = _RAISED if up else _LOWERED
    if all(character in table for character in text):
        return "".join(table[character] for character in text)
    return ("^" if up else "_") + (text if text.isalnum() else f"({text})")


def from_html(text: str, reading: Reading, where: str) -> str:
    """A `<` that opens no known tag is text."""

    def tag(found: re.Match[str]) -> str:
        return found[0] if found[0].lower().lstrip("</").startswith(("sub", "sup")) else ""

    def picture(found: re.Match[str]) -> str:
        reading.drop("images", where)
        words = re.search(r"""\salt=("[^"]*"|'[^']*')""", found[0])
        return words[1][1:-1] if words else ""

    text = _PICTURE.sub(picture, re.sub(r"(?i)<br ?/?>", "\n", text))
    plain = _TAG.sub(tag, _BLOCK_TAGS.sub("\n", text))
    plain = _SHIFT.sub(
        lambda found: _escaped(shifted(_unescaped(found[2]), found[1].lower() == "sup")), plain
    )
    plain = _TAG.sub("", plain)
    if plain != text:
        reading.drop(MARKUP, where)
    return _unescaped(plain)


def has_html(text: str) -> bool:
    """Whether text that may be plain has a closing tag."""
    return any(found[0].startswith("</") for found in _TAG.finditer(text))


def to_html(text: str) -> str:
    return _escaped(text).replace("\n", "<br>")


def _escaped(text: str) -> str:
    return html.escape(text, quote=False)


def _unescaped(text: str) -> str:
    """Only with its semicolon is an entity one: R&D and P&notes are text."""

    def character(found: re.Match[str]) -> str:
        # Given a name that it does not know, `unescape` would read the start of it: &not in &notes;.
        is_entity = found[1].startswith("#") or found[1] in html5
        return html.unescape(found[0]) if is_entity else found[0]

    return re.sub(r"&(#?\w{1,32};)", character, text)


def from_xdown(text: str, reading: Reading, where: str, *, breaks: bool = False) -> str:
    """With `breaks`, a backslash ends a line, as it did in clues before version 4."""

    def style(found: re.Match[str]) -> str:
        return shifted(found[2], found[1] == "^") if found[1] in "^~" else found[2]

    def pointer(found: re.Match[str]) -> str:
        first, _, rest = found[2].partition("|")
        if found[1] == "!" and not re.search(r"\b(src|ref):", rest):  # Puzzmo's has the address first
            return rest.split("|")[0].strip(" ]")
        return first.strip()

    def span(marked: str) -> str:
        plain = marked
        for _ in range(4):  # spans nest
            plain = _POINTER.sub(pointer, _STYLE.sub(style, plain))
        if plain != marked:
            reading.drop(MARKUP, where)
        if breaks and "\\" in plain:
            reading.drop("backslashes, which are read as line breaks", where)
            return plain.replace("\\", "\n")
        return plain

    # A NUL, which no file that is read as text holds, keeps each literal's place.
    head, tail = _at_last_literal(text)
    literals = iter(_LITERAL.findall(head))
    return re.sub("\0", lambda _: next(literals, "") or "\n", span(_LITERAL.sub("\0", head) + tail)).strip()


def _at_last_literal(text: str) -> tuple[str, str]:
    """The text cut where the last literal closes. Past that, each opening would be followed to the end."""
    head, closer, tail = text.rpartition("\\}")
    return head + closer, tail


def has_xdown(text: str) -> bool:
    return bool(_LITERAL.search(_at_last_literal(text)[0]) or _STYLE.search(text) or _POINTER.search(text))
