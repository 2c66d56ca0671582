"""The options that name a language model's service."""

from typing import Any

from click import FloatRange, IntRange, Option

from xwsat.cli.bundle import bundle
from xwsat.clues.service import KEY_VARIABLE, Service
from xwsat.errors import InputError


def _service(llm_url: str | None, llm_model: str | None, **tuning: Any) -> Service | None:
    if llm_url is None and llm_model:
        raise InputError("a model needs its service: give --llm-url or set XWSAT_LLM_URL")
    if not llm_url:
        return None
    if not llm_model:
        raise InputError("a service needs a model: give --llm-model or set XWSAT_LLM_MODEL")
    return Service(llm_url.strip(), llm_model.strip(), **{name[4:]: each for name, each in tuning.items()})


def _setting(name: str, **details: Any) -> Option:
    return Option([f"--llm-{name}"], envvar=f"XWSAT_LLM_{name.upper()}", show_envvar=True, **details)


def _number(name: str, kind: Any, metavar: str, text: str) -> Option:
    return _setting(
        name, type=kind, default=getattr(Service, name), show_default=True, metavar=metavar, help=text
    )


service_options = bundle(
    "service",
    _service,
    _setting("url", metavar="URL", help=f"An OpenAI-compatible service. Its key goes in {KEY_VARIABLE}."),
    _setting("model", metavar="NAME", help="The model to ask there."),
    _number("batch", IntRange(1), "N", "Entries in one request."),
    _number("timeout", FloatRange(0, 86400, min_open=True), "SECONDS", "The wait for one reply."),
    _number("retries", IntRange(0), "N", "How often a failed request is sent again."),
    Option(["--llm-fresh"], is_flag=True, help="Ask again, whatever replies are cached."),
)
