"""Times each of the editor's buttons on a small and a large input, for docs/benchmarks.md.

    python tools/bench_editor_jobs.py --data DIR

DIR is the folder that tools/suites/README.md describes. The server has the built-in list and one core. A cell
has the time to the job's end and, in brackets, to the first grid that it showed on the way.
"""

import argparse
import asyncio
import json
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import httpx
from bench_editor import editor

from xwsat import Grid, Puzzle, Requirements, parse_grid, read_puzzle
from xwsat.formats.theme import read_theme
from xwsat.web.document import Document, Rules

LIMIT_SECONDS = 10
MINI = parse_grid("#....\n.....\n.....\n.....\n....#")
PLANETS = ("Mercury", "Venus", "Earth", "Mars", "Jupiter", "Saturn", "Uranus", "Neptune")


def request(grid: Grid, theme: Sequence = (), **fields: object) -> dict:
    document = Document.of(Puzzle(grid))
    document.rules = Rules.of(Requirements(theme=theme))
    return {"document": document.plain(), **fields}


async def in_pencil(client: httpx.AsyncClient, grid: Grid) -> dict:
    """The request that the page would send once Fill had filled the grid."""
    empty = request(grid)
    reply = await client.post("/api/jobs/fill", json=empty)
    (cells,) = (event["cells"] for event in map(json.loads, reply.iter_lines()) if "status" in event)
    return {"document": empty["document"] | {"cells": cells}}


def with_first_entry_banned(filled: dict) -> dict:
    document = Document.model_validate(filled["document"])
    slot = document.grid.slots[0]
    document.rules.banned = [document.grid.typed(slot)]
    return {"document": document.plain(), "slot": slot.id}


async def timed(client: httpx.AsyncClient, job: str, body: dict) -> str:
    """The table's cell."""
    start = time.perf_counter()
    first_grid = ""
    end = f"over {LIMIT_SECONDS} s"
    with suppress(TimeoutError):
        async with (
            asyncio.timeout(LIMIT_SECONDS),
            client.stream("POST", f"/api/jobs/{job}", json=body) as reply,
        ):
            reply.raise_for_status()
            async for line in reply.aiter_lines():
                event = json.loads(line)
                seconds = f"{time.perf_counter() - start:.2g} s"
                if "error" in event or event.get("status", "filled") != "filled":
                    sys.exit(f"{job}: {line}")
                if "better" in event:
                    first_grid = first_grid or f" ({seconds})"
                if "done" in event:
                    end = seconds
    return end + first_grid


async def measure(data: Path) -> None:
    daily = read_puzzle(min(data.glob("grids/themed/2014-05-19*"))).grid
    sunday = read_puzzle(min(data.glob("grids/sunday/2014-04-20*"))).grid
    chocolate = read_theme(data / "themes/chocolate_bars.txt")
    small_theme = "8 planets", request(daily, PLANETS, library=True)
    large_theme = "22 chocolate bars", request(daily, chocolate, library=True)
    async with editor("--jobs", "1") as client:
        small = "mini", await in_pencil(client, MINI)
        large = "21x21", await in_pencil(client, sunday)
        rows = (
            ("Fill", "fill", ("mini", request(MINI)), ("21x21", request(sunday))),
            ("Another fill", "another", small, large),
            ("Improve", "improve", small, large),
            ("Ban", "replace", *((label, with_first_entry_banned(body)) for label, body in (small, large))),
            ("Write the missing clues", "clues", small, large),
            (
                "Fit in this grid",
                "theme",
                ("8 planets, mini", request(MINI, PLANETS)),
                ("22 chocolate bars, 15x15", request(daily, chocolate)),
            ),
            ("Best library grid", "theme", small_theme, large_theme),
            ("Make room for most", "theme-design", small_theme, large_theme),
            ("Criss-cross", "criss-cross", small_theme, large_theme),
            (
                "Design a grid",
                "design",
                ("1 planet, 7x7", request(daily, PLANETS[:1], size=(7, 7))),
                ("4 planets, 21x21", request(daily, PLANETS[4:], size=(21, 21))),
            ),
        )
        print("| Button | Small | | Large | |\n|---|---|--:|---|--:|")
        for button, job, *cases in rows:
            cells = [f"{label} | {await timed(client, job, body)}" for label, body in cases]
            print(f"| {button} | {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, required=True, metavar="DIR")
    asyncio.run(measure(parser.parse_args().data))


if __name__ == "__main__":
    main()
