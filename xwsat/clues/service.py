"""Questions to a language model behind any OpenAI-compatible service: batched, checked and cached.

A reply is plain lines, since services differ in how they offer JSON, and no sampling setting is sent, since
some models refuse them. The requests run in a worker, so that a time limit holds whatever the network does.
"""

import hashlib
import json
import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Protocol
from urllib.parse import urlsplit

from platformdirs import user_cache_path

from xwsat import files, process
from xwsat.errors import InputError, SolverError, warn
from xwsat.watch import Watch

KEY_VARIABLE = "XWSAT_LLM_KEY"
CACHE_VERSION = 1
ROUNDS = 4  # how often one question is put before it is given up
MAX_MESSAGE = 300

Messages = list[dict[str, str]]


class ServiceError(SolverError):
    """The service failed, and trying again did not help."""


def require_extra(*modules: str) -> None:
    if missing := [name for name in modules if find_spec(name) is None]:
        raise InputError(f"this needs {' and '.join(missing)}: pip install 'xwsat[clues]'")


@dataclass(frozen=True)
class Service:
    """The key is read from the environment when it is needed, so that no value here holds it."""

    url: str
    model: str
    batch: int = 10
    timeout: float = 120  # seconds for one request
    retries: int = 4  # of a request, after a rate limit, a server error or a time-out
    fresh: bool = False  # ask again, whatever the cache holds

    def __post_init__(self) -> None:
        try:
            parts = urlsplit(self.url)
            usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            usable = False
        if not usable or not self.url.isprintable():
            raise InputError("the service's address must look like http://localhost:11434/v1")
        if "@" in parts.netloc or parts.query:
            raise InputError(f"the service's address takes no password or query; set {KEY_VARIABLE} instead")
        if self.batch < 1 or self.retries < 0 or not 0 < self.timeout < float("inf"):
            raise InputError(
                "a service needs a batch of 1 or more, a time-out above 0, and 0 or more retries"
            )
        if not re.fullmatch("[!-~]*", _key()):
            raise InputError(f"{KEY_VARIABLE} holds a space or a character that no key has")
        require_extra("openai")


class Interview(Protocol):
    """One kind of question. It must be picklable."""

    @property
    def activity(self) -> str: ...

    def messages(self, questions: Sequence[str], again: bool) -> Messages:
        """The chat that puts these questions; `again` if earlier replies to them were no good."""

    def read(self, questions: Sequence[str], lines: list[str]) -> dict[str, str]:
        """The usable replies among the lines, by question."""


@dataclass
class Replies:
    found: dict[str, str] = field(default_factory=dict)
    error: ServiceError | None = None
    finished: bool = False  # neither an error nor the time limit cut the asking short


def ask(service: Service, interview: Interview, questions: Sequence[str], watch: Watch) -> Replies:
    """The usable reply to each question that gets one. Each is in the cache as soon as it arrives."""
    paths = {question: _cache_path(service, interview, question) for question in questions}
    replies = Replies()
    for question, path in paths.items():
        with suppress(OSError, UnicodeDecodeError):
            if not service.fresh and (kept := path.read_text("utf-8")):
                replies.found[question] = kept
    pending = [question for question in paths if question not in replies.found]
    if not pending:
        replies.finished = True
        return replies

    def report() -> None:
        done = len(replies.found)
        watch.report(f"{interview.activity}: {done} of {len(paths)}", done / len(paths))

    report()
    caching = True
    try:
        for batch in process.run(partial(_interview, service, interview, pending), watch):
            replies.finished = batch is None
            for question, reply in (batch or {}).items():
                replies.found[question] = reply
                caching = caching and _store(paths[question], reply)
            report()
    except ServiceError as error:
        replies.error = error
    return replies


def _cache_path(service: Service, interview: Interview, question: str) -> Path:
    """A file a question, named by all that shapes its reply: runs at the same time cannot undo each other."""
    asked = json.dumps([service.url.rstrip("/"), service.model, interview.messages([question], False)])
    return user_cache_path("xwsat") / f"replies-{CACHE_VERSION}" / hashlib.sha256(asked.encode()).hexdigest()


def _store(path: Path, reply: str) -> bool:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        files.write_bytes(path, reply.encode())
    except (OSError, InputError) as error:
        warn(f"the service's replies are not being cached: {error}")
        return False
    return True


def _interview(service: Service, interview: Interview, pending: list[str]) -> Iterator[dict[str, str] | None]:
    """Each batch's usable replies, and then None. A later round asks in smaller batches, which fail less."""
    chat = _connect(service)
    for attempt in range(ROUNDS):
        size, answered, silence = max(1, service.batch >> attempt), set[str](), True
        for start in range(0, len(pending), size):
            batch = pending[start : start + size]
            lines = chat(interview.messages(batch, attempt > 0))
            silence = silence and not lines
            answered.update(found := interview.read(batch, lines))
            yield found
        pending = [question for question in pending if question not in answered]
        if pending and silence and attempt == 1:
            raise ServiceError(f"{service.url} keeps sending replies that are empty or not chat completions")
    yield None


def _key() -> str:
    return os.environ.get(KEY_VARIABLE, "").strip()


def _hide_key(text: str) -> str:
    return text.replace(_key(), "[key]") if _key() else text


def _connect(service: Service) -> Callable[[Messages], list[str]]:
    # The client would send the OPENAI_* settings, which are meant for OpenAI, to whichever service this is.
    # This process is a worker's, so the user's own environment is untouched.
    for name in [name for name in os.environ if name.startswith("OPENAI_")]:
        del os.environ[name]
    import openai

    client = openai.OpenAI(
        base_url=service.url, api_key=_key() or "none", timeout=service.timeout, max_retries=service.retries
    )

    def chat(messages: Any) -> list[str]:
        try:
            raw = client.chat.completions.with_raw_response.create(model=service.model, messages=messages)
        except openai.APITimeoutError:
            cause = f"sent no reply within {service.timeout:g} s; raise --llm-timeout, or lower --llm-batch"
        except openai.APIStatusError as error:
            cause = f"answered {error.status_code}{_advice(error.status_code)}: {_brief(error.response.text)}"
        except openai.APIError as error:
            cause = f"cannot be reached: {_brief(str(error.__cause__ or error))}"
        else:
            return _lines(raw.text)
        raise ServiceError(f"{service.url} {cause}")

    return chat


def _advice(status: int) -> str:
    if status in (401, 403):
        return f" (check {KEY_VARIABLE})"
    return {404: " (check --llm-url, which often ends in /v1, and --llm-model)", 429: " (rate limit)"}.get(
        status, ""
    )


def _brief(text: str) -> str:
    return plain(_hide_key(text))[:MAX_MESSAGE]


def plain(text: str) -> str:
    """One line, with no control characters to upset a terminal or a puzzle file."""
    return " ".join("".join(each if each.isprintable() else " " for each in text).split())


def _lines(body: str) -> list[str]:
    """The whole lines of a completion's text, less the model's reasoning. A malformed one has none."""
    try:
        choice = json.loads(body)["choices"][0]
        lines = choice["message"]["content"].rpartition("</think>")[2].split("\n")
        if choice.get("finish_reason") == "length":
            lines.pop()
    except (ValueError, LookupError, TypeError, AttributeError):
        return []
    return [text for line in lines if (text := plain(line))]
