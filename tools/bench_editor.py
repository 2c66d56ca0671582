"""Times the editor's answer to a keystroke: the slot's candidates, and the marks of the first ten.

    python tools/bench_editor.py WORDS [GRID]... [--keystrokes N] [--min-score N]

It starts `xwsat serve`, and on each grid (by default five of the library's) works as a constructor does:
it goes to a random open slot, types the first letters of a word that was marked fillable, and moves on.
Each keystroke sends what the page sends: the autosave, the review, the survey and the request for candidates.
"""

import argparse
import asyncio
import json
import os
import random
import statistics
import sys
import tempfile
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from itertools import islice
from subprocess import PIPE, Popen

import httpx

from xwsat.formats import read_puzzle
from xwsat.formats.library import library_grids
from xwsat.puzzle.grid import Grid
from xwsat.puzzle.puzzle import Puzzle
from xwsat.web.document import Document

FIRST = 10
GIVE_UP_SECONDS = 10.0
LETTERS_A_SLOT = 2
DELAYS = {"candidates": 0.015, "survey": 0.15, "review": 0.15}  # after a keystroke, as in web/static/js/


async def keystroke(
    client: httpx.AsyncClient, key: str, document: dict, slot: str
) -> tuple[float, float, list[str]]:
    """Seconds to the candidates and to the last of the first marks, and the words that are fillable."""

    async def later(name: str, path: str, body: dict) -> None:
        await asyncio.sleep(DELAYS[name])
        await client.post(path, json=body)

    async def beside() -> None:
        work = {"document": document, "key": key, "revision": 0, "writer": "benchmark"}
        await asyncio.gather(
            client.put("/api/work", json=work),
            later("review", "/api/review", document),
            later("survey", "/api/jobs/survey", {"document": document}),
        )

    start, listed, waiting, fillable = time.perf_counter(), GIVE_UP_SECONDS, set(), []
    others = asyncio.create_task(beside())
    await asyncio.sleep(DELAYS["candidates"])
    try:
        async with (
            asyncio.timeout(GIVE_UP_SECONDS),
            client.stream("POST", "/api/jobs/candidates", json={"document": document, "slot": slot}) as reply,
        ):
            async for line in reply.aiter_lines():
                event = json.loads(line)
                if "error" in event:
                    sys.exit(event["error"])
                if "candidates" in event:
                    listed = time.perf_counter() - start
                    waiting = {each["word"] for each in event["candidates"][:FIRST] if not each["dead"]}
                elif "mark" in event:
                    waiting.discard(event["mark"])
                    fillable += [event["mark"]] * bool(event["cells"])
                if not waiting and "progress" not in event:
                    break
    except TimeoutError:
        pass
    others.cancel()
    return listed, time.perf_counter() - start, fillable


@asynccontextmanager
async def editor(*options: str) -> AsyncIterator[httpx.AsyncClient]:
    """A client of a new server, once its solver has started. The user's own autosaves are not touched."""
    command = [sys.executable, "-m", "xwsat", "serve", "15x15", *options, "--no-open", "--port", "0"]
    async with AsyncExitStack() as stack:
        environment = os.environ | {"XDG_DATA_HOME": stack.enter_context(tempfile.TemporaryDirectory())}
        server = stack.enter_context(Popen(command, stdout=PIPE, text=True, env=environment))
        stack.callback(server.terminate)
        address = server.stdout.readline().strip()
        client = httpx.AsyncClient(base_url=address.partition("?")[0], timeout=None, trust_env=False)
        await stack.enter_async_context(client)
        await client.get(address)  # which leaves the secret in a cookie
        tiny = Document.of(Puzzle(Grid.open(2, 2))).plain()
        await client.post("/api/jobs/survey", json={"document": tiny})
        yield client


async def measure(grids: dict[str, Grid], arguments: argparse.Namespace) -> None:
    timings, chance = [], random.Random(0)
    async with editor(arguments.words, "--min-score", arguments.min_score) as client:
        work = (await client.get("/api/work")).json()

        async def timed(grid: Grid, slot: str) -> list[str]:
            document = Document.of(Puzzle(grid)).plain() | {"rules": work["document"]["rules"]}
            *seconds, fillable = await keystroke(client, work["key"], document, slot)
            timings.append(seconds)
            return fillable

        for name, grid in grids.items():
            first = len(timings)
            while len(timings) < first + arguments.keystrokes:
                if not (unfilled := [each for each in grid.slots if not grid.typed(each)]):
                    break
                slot = chance.choice(unfilled)
                if fillable := await timed(grid, slot.id):
                    word = chance.choice(fillable)
                    empty = [pair for pair in zip(slot.cells, word, strict=True) if not grid[pair[0]].letters]
                    for at, letter in empty[:LETTERS_A_SLOT]:
                        grid = grid.with_letters({at: letter})
                        await timed(grid, slot.id)
                    grid = grid.with_entry(slot, word)
            report(name, timings[first:])
    report("all", timings)


def report(name: str, timings: list[list[float]]) -> None:
    parts = []
    for label, target, seconds in zip(
        ("candidates", "ten marks"), (0.2, 3), zip(*timings, strict=True), strict=True
    ):
        within = sum(each <= target for each in seconds)
        parts.append(
            f"{label}: median {statistics.median(seconds):.3f} s, worst {max(seconds):.3f} s, "
            f"{within}/{len(seconds)} within {target} s"
        )
    print(f"{name}: {'; '.join(parts)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("words")
    parser.add_argument("grids", nargs="*")
    parser.add_argument("--keystrokes", type=int, default=15, help="on each grid, at least")
    parser.add_argument("--min-score", default="0")
    arguments = parser.parse_args()
    grids = {path: read_puzzle(path).grid for path in arguments.grids} or dict(
        islice(library_grids("american").items(), 5)
    )
    asyncio.run(measure(grids, arguments))


if __name__ == "__main__":
    main()
