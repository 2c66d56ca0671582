"""Shares out jobs that do not depend on each other."""

from collections.abc import Generator, Sequence
from typing import Any

from xwsat.process import Crew, Job
from xwsat.watch import Watch


def share_out(
    jobs: Sequence[Job], cores: int, watch: Watch, setup: Job = tuple
) -> Generator[tuple[int, Any] | None, None, None]:
    """Each job's index with what it yields, and None while they are silent, until the watch expires.

    Each worker begins with `setup`, which yields nothing.
    """
    waiting = list(enumerate(jobs))[::-1]
    with Crew(watch) as crew:
        running = {crew.start(setup): -1 for _ in range(min(cores, len(jobs)))}
        while running and not watch.expired:
            if not (events := crew.poll()):
                yield None
            for worker, ended, item in events:
                if not ended:
                    yield running[worker], item
                elif waiting:
                    running[worker], job = waiting.pop()
                    worker.give(job)
                else:
                    del running[worker]
