"""The requests that need no solver."""

import re
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import APIRouter, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import Field

from xwsat.clues.leaks import gives_away
from xwsat.clues.offline import suggestions
from xwsat.errors import InputError, InputWarning
from xwsat.formats import parse_puzzle, render_puzzle
from xwsat.formats.library import library_grids
from xwsat.formats.rule_text import word_of
from xwsat.formats.theme import parse_theme
from xwsat.puzzle.puzzle import Puzzle
from xwsat.puzzle.style import STYLES, SYMMETRIES
from xwsat.tasks.stats import review
from xwsat.web.document import Document, Strict
from xwsat.web.jobs import Context
from xwsat.web.workspace import Workspace, parse_autosave

Json = dict[str, Any]
_catching = threading.Lock()  # the warnings filter belongs to the whole process


class Update(Strict):
    document: Document
    key: str
    revision: int
    writer: str = Field(min_length=1, max_length=100)


class Text(Strict):
    text: str


@contextmanager
def caught_warnings() -> Iterator[list[str]]:
    """The list has the block's warnings once it ends."""
    messages: list[str] = []
    with _catching, warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", InputWarning)
        yield messages
    messages += (str(each.message) for each in caught if each.category is InputWarning)


def work_routes(workspace: Workspace, context: Context, notices: list[str]) -> APIRouter:
    """The work in hand. `notices` are shown by the first page that loads."""
    router = APIRouter()

    @router.get("/work")
    def work() -> Json:
        state, shown = workspace.state, notices.copy()
        notices.clear()
        return {
            "document": state.document.plain(),
            "key": workspace.key,
            "revision": state.revision,
            "writer": state.writer,
            "unsaved": state.unsaved or not state.digest,
            "file": workspace.target and workspace.target.name,
            "warnings": shown,
            "words": len(context.words),
            "alphabet": context.words.alphabet + context.keep_letters.upper(),
            "styles": STYLES,
            "symmetries": list(SYMMETRIES),
        }

    @router.put("/work")
    def update(body: Update) -> Json:
        revision = workspace.update(body.document, key=body.key, revision=body.revision, writer=body.writer)
        return {"revision": revision}

    @router.post("/save")
    def save(overwrite: bool = False) -> Json:
        with caught_warnings() as messages:
            workspace.save(overwrite=overwrite)
        return {"warnings": messages}

    return router


def file_routes(context: Context) -> APIRouter:
    """Files come and go as bytes. A name only tells the format."""
    router = APIRouter()

    def parsed(data: bytes, name: str) -> Json:
        if name.endswith(".xwsat"):
            return {"document": parse_autosave(data, name).document.plain(), "whole": True}
        with caught_warnings() as messages:
            puzzle = parse_puzzle(data, name, charset=context.charset, keep_letters=context.keep_letters)
            document = Document.of(puzzle)
        return {"document": document.plain(), "warnings": messages}

    @router.post("/open")
    async def open_file(request: Request, name: Annotated[str, Query(max_length=300)]) -> Json:
        return await run_in_threadpool(parsed, await request.body(), name)

    @router.post("/export")
    def export(document: Document, extension: str, solved: bool = True) -> Response:
        with caught_warnings() as messages:
            data = render_puzzle(document.puzzle, extension, solved)
        headers = {"X-Warnings": quote("\n".join(messages))}
        return Response(data, headers=headers, media_type="application/octet-stream")

    @router.get("/library")
    def library() -> Json:
        return {"grids": {name: Document.of(Puzzle(grid)).plain() for name, grid in library_grids().items()}}

    @router.post("/theme")
    def theme(body: Text) -> Json:
        if not body.text.strip():
            return {"theme": []}
        try:
            with caught_warnings() as messages:
                words = parse_theme(body.text, "the theme", context.keep_letters)
        except InputError as error:
            raise InputError(_pasted(str(error))) from None
        return {"theme": list(map(asdict, words)), "warnings": list(map(_pasted, messages))}

    return router


def _pasted(message: str) -> str:
    return re.sub(r"^the theme:(?=\d)", "the theme, line ", message)


def word_routes(context: Context) -> APIRouter:
    router = APIRouter()

    @router.post("/review")
    def review_grid(document: Document) -> Json:
        found = review(document.grid, context.words, document.rules.requirements, document.pattern_style)
        return {
            "words": found.words,
            "blocks": found.blocks,
            "mean_score": found.mean_score,
            "scores": {each.word: each.score for each in found.entries},
            "breaches": [each._asdict() for each in found.breaches],
            "giveaways": [
                each.slot.id
                for each in found.entries
                if (clue := document.clues.get(each.slot.id)) and gives_away(clue[:1000], each.word)
            ],
        }

    @router.get("/suggestions")
    def suggest(word: Annotated[str, Query(max_length=200)]) -> Json:
        return {"clues": suggestions(word), "enumeration": context.words.enumeration(word)}

    @router.get("/fold")
    def fold(text: Annotated[str, Query(max_length=200)]) -> Json:
        return {"word": word_of(text, context.keep_letters)}

    return router
