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


class ReportedError(NamedTuple):
    status: int | None  # the HTTP status that it stands for, if it names one
    message: str


def read_error(body: str) -> ReportedError | None:
    """The error in a body that came with HTTP 200, as it does from a gateway whose provider has failed."""
    try:
        reply = json.loads(body)
    except (ValueError, RecursionError):
        return None
    match reply:
        case {"error": error} | [{"error": error}, *_] if error:
            return _reported(error)
        case {"choices": [{"error": error}, *_]} if error:
            return _reported(error)
        case {"choices": [{"finish_reason": "error"}, *_]}:
            return ReportedError(None, "the reply broke off")
        case {"object": "error"}:
            return _reported(reply)
    return None


def _reported(error: Any) -> ReportedError:
    if not isinstance(error, dict):
        return ReportedError(None, str(error))
    codes = (str(error.get(name)) for name in ("code", "status"))
    status = next((int(code) for code in codes if re.fullmatch("[45][0-9][0-9]", code)), None)
    return ReportedError(status, str(error.get("message") or json.dumps(error)))


def read_completion(body: str) -> Completion:
    """A malformed one has no lines."""
    try:
        choice = json.loads(body)["choices"][0]
        text, cut_off = _text(choice["message"].get("content")), choice.get("finish_reason") == "length"
        # Some chat templates open the reasoning themselves, so a closing tag may have no opening one.
        lines = _OPENS.split(_CLOSES.split(text)[-1])[0].split("\n")
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return Completion([])
    whole = lines[:-1] if cut_off else lines
    return Completion([line for line in map(plain, whole) if line], cut_off)


def _text(content: Any) -> Any:
    """Content is a string, or a list of parts, of which those for reasoning have another type."""
    if not isinstance(content, list):
        return content or ""
    parts = ({"text": part} if isinstance(part, str) else part for part in content)
    return "".join(part["text"] for part in parts if part.get("type", "text") in ("text", "output_text"))


def plain(text: str) -> str:
    """One line, with no control characters to upset a terminal or a puzzle file."""
    return " ".join("".join(each if each.isprintable() else " " for each in text).split())
