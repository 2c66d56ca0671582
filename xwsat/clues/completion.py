"""The text of a chat completion, less the model's reasoning."""

import json
import re
from typing import Any, NamedTuple

_TAG = r"(?:think(?:ing)?|thought|reasoning)"
_OPENS = re.compile(rf"<{_TAG}>|\[THINK\]", re.IGNORECASE)
_CLOSES = re.compile(rf"</{_TAG}>|\[/THINK\]", re.IGNORECASE)


class Completion(NamedTuple):
    lines: list[str]  # the whole ones
    cut_off: bool = False  # by the token limit


def read_completion(body: str) -> Completion:
    """A malformed one has no lines."""
    try:
        choice = json.loads(body)["choices"][0]
        text, cut_off = _text(choice["message"].get("content")), choice.get("finish_reason") == "length"
        # Some chat templates open the reasoning themselves, so a closing tag may have no opening one.
        lines = _OPENS.split(_CLOSES.split(text)[-1])[0].split("\n")
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return Completion([])
    return Completion([text for line in lines[: -1 if cut_off else None] if (text := plain(line))], cut_off)


def _text(content: Any) -> Any:
    """Content is a string, or a list of parts, of which those for reasoning have another type."""
    if not isinstance(content, list):
        return content or ""
    parts = ({"text": part} if isinstance(part, str) else part for part in content)
    return "".join(part["text"] for part in parts if part.get("type", "text") in ("text", "output_text"))


def plain(text: str) -> str:
    """One line, with no control characters to upset a terminal or a puzzle file."""
    return " ".join("".join(each if each.isprintable() else " " for each in text).split())
