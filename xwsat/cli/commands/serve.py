import hashlib
import threading
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from xwsat.cli.bundle import bundle
from xwsat.cli.inputs import Inputs, inputs_of, options_named
from xwsat.cli.lexicon import WORDS, Lexicon
from xwsat.cli.llm import service_options
from xwsat.cli.progress import note
from xwsat.cli.solving import settings_options
from xwsat.clues.service import Service
from xwsat.errors import InputError, WarningKind, missing_extra, warn
from xwsat.formats import check_writable
from xwsat.puzzle.grid import Grid
from xwsat.puzzle.puzzle import Puzzle
from xwsat.puzzle.written import read_size
from xwsat.settings import Settings
from xwsat.words.personal import with_mine

# The web package needs an extra, so it is imported only once that is known to be there.
if TYPE_CHECKING:
    from xwsat.web.context import Context
    from xwsat.web.document import Asked, Document, Rules
    from xwsat.web.shelf import Autosave

NEW_SIDE = 15

_PUZZLE = click.Argument(["grid"], metavar="[PUZZLE]", default=f"{NEW_SIDE}x{NEW_SIDE}")
_READING = ("charset", "keep_letters", "language", "clean", "block", "key")
_RULES = ("min_score", "ban", "ban_files", "past_puzzles", "allow_repeats", "theme", "at_most", "no_cross")
_OPTIONS = options_named(*_READING, *_RULES)
_AFTER_VERSION_2: dict[str, Any] = {
    "themeless": True,
    "theme_slots": True,
    "links": True,
    "rules": {"classes"},
}


@click.command("serve")
@bundle("inputs", inputs_of, _PUZZLE, WORDS, *_OPTIONS)
@click.option("--port", type=click.IntRange(0, 65535), metavar="N", help="0 takes any.  [default: 8015]")
@click.option("--no-open", is_flag=True, help="Print the address, and open no browser.")
@settings_options
@service_options
def command(
    inputs: Inputs, port: int | None, no_open: bool, settings: Settings, service: Service | None
) -> None:
    """Edit PUZZLE in the browser, with the WORDS lists or the built-in list, and your own list.

    PUZZLE is a file, which need not exist yet, or a size such as 21x21; the default is 15x15. Every
    puzzle is autosaved and kept, and the same command resumes the work. Only Save writes a file.
    """
    _check_usable(settings)
    from xwsat.web import server
    from xwsat.web.address import Address, open_in_browser, users_secret
    from xwsat.web.notices import repeated_warnings
    from xwsat.web.workspace import Workspace

    with server.listen(port) as listener:
        with repeated_warnings() as notices:
            context = _context(inputs, settings, service)
            workspace = Workspace(_starting_point(inputs), context)
        address = Address(listener.getsockname()[1], users_secret(workspace.shelf))
        click.echo(address)
        note(f"The editor is at that address until Ctrl-C. It autosaves in {workspace.shelf.folder}")
        # Starting a browser may block until it is closed.
        browser = threading.Thread(target=open_in_browser, args=[address, workspace.shelf], daemon=True)
        server.serve(listener, address, workspace, context, notices, None if no_open else browser.start)


def _check_usable(settings: Settings) -> None:
    if not (find_spec("fastapi") and find_spec("uvicorn")):
        raise missing_extra("the editor needs more packages", "web")
    if settings.backend == "reference":
        raise InputError("the editor cannot use the reference backtracker: choose --backend sat or cpsat")
    _ = settings.recipe  # a bad one is refused now, and not by every job


def _context(inputs: Inputs, settings: Settings, service: Service | None) -> "Context":
    from xwsat.web.context import Context

    lexicon = _with_own_list(inputs.lexicon)
    return Context(lexicon.words, settings, lexicon.folding, lexicon.charset, service, inputs.key)


def _with_own_list(lexicon: Lexicon) -> Lexicon:
    """A problem file that has its own words needs no built-in list under the user's."""
    stored = lexicon.stored
    if stored and (stored.word_lists or stored.inline_words is not None):
        return replace(lexicon, paths=with_mine(lexicon.paths, ()))
    return replace(lexicon, paths=with_mine(lexicon.paths))


def _starting_point(inputs: Inputs) -> "Autosave":
    """The puzzle that the command names, for when there is no work on it to resume."""
    from xwsat.web.document import Document
    from xwsat.web.shelf import Autosave, KeptFile, digest_of, is_savable

    path = Path(inputs.grid).resolve()
    savable = is_savable(path.name)
    puzzle = _new_puzzle(inputs.grid) if savable and not path.exists() else inputs.puzzle
    document = Document.of(puzzle)
    source = _source(inputs.grid, document)
    document.rules = _rules(inputs)
    return Autosave(
        source=source,
        file=str(path) if savable else "",
        digest=digest_of(path) if source == str(path) else "",
        asked=_asked(inputs),
        kept_file=KeptFile.of(puzzle.original) if puzzle.original else None,
        document=document,
    )


def _new_puzzle(name: str) -> Puzzle:
    check_writable(name)
    note(f"{name} does not exist yet, and Save will make it")
    return Puzzle(Grid.open(NEW_SIDE, NEW_SIDE))


def _source(argument: str, document: "Document") -> str:
    """The name under which the same command finds its work again."""
    if size := read_size(argument):
        return f"{size[0]}x{size[1]}"
    if argument == "-":
        # Stored work is found by this digest, so fields that came after version 2 must not change it.
        content = document.model_dump_json(exclude=_AFTER_VERSION_2)
        return f"stdin {hashlib.sha256(content.encode()).hexdigest()[:8]}"
    return str(Path(argument).resolve())


def _rules(inputs: Inputs) -> "Rules":
    """Those of the options and of a problem file together."""
    from xwsat.web.document import Rules

    requirements = inputs.word_rules
    rules = Rules.of(requirements)
    kept = rules.requirements
    if kept != replace(requirements, no_cross=kept.no_cross):  # it keeps `no_cross`, but not its order
        warn(
            "of a problem file's rules, the editor keeps only the floor, bans, repeats, classes "
            "and theme words",
            WarningKind.LOST,
        )
    return rules


def _asked(inputs: Inputs) -> "Asked":
    """The rules of the options alone, which also apply to work that is resumed."""
    from xwsat.web.document import Asked, Rules

    rules = Rules.of(inputs.theming.requirements(inputs.named))
    return Asked(
        min_score=inputs.named.min_score,
        allow_repeats=rules.allow_repeats,
        banned=rules.banned,
        theme=rules.theme,
        classes=rules.classes,
    )
