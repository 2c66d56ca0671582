"""For property tests of what a worker works out, in which forks would take most of the time."""

import sys
from contextlib import contextmanager
from unittest.mock import patch

from xwsat import design, process


def _share_out(jobs, cores, watch):
    for index, job in enumerate(jobs):
        yield from ([(index, item)] for item in job())


@contextmanager
def inline_jobs():
    """A task's jobs run in this process, with no time limit. A fill's search still has its workers."""
    with (
        patch.object(process, "share_out", _share_out),
        patch.object(sys.modules[design.__module__], "share_out", _share_out),
    ):
        yield
