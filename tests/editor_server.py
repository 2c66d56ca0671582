"""A real `xwsat serve`, in a folder of its own, for the editor's tests."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import httpx
import psutil
import pytest

import xwsat
from xwsat import parse_grid
from xwsat.puzzle.puzzle import Puzzle
from xwsat.web.document import Document

PATIENCE = 180  # seconds; the first run on a machine compiles the kernels


class Server:
    def __init__(self, folder, *args, port=0):
        homes = {"XDG_DATA_HOME": str(folder / "data"), "PYTHONPATH": str(Path(xwsat.__file__).parents[1])}
        self.process = subprocess.Popen(
            [sys.executable, "-m", "xwsat", "serve", *args, "--no-open", "--jobs", "1", "--port", str(port)],
            cwd=folder,
            env=os.environ | homes,
            stdout=subprocess.PIPE,
            text=True,
        )
        self.folder = folder
        self.address = self.process.stdout.readline().strip()
        assert self.address.startswith("http://127.0.0.1:")
        self.port = httpx.URL(self.address).port
        self.client = httpx.Client(base_url=self.address, timeout=PATIENCE, trust_env=False)

    def job(self, name, document, **request):
        reply = self.client.post(f"/api/jobs/{name}", json={"document": document, **request})
        return [json.loads(line) for line in reply.text.splitlines()]

    def descendants(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def kill(self):
        self.client.close()
        self.process.kill()
        self.process.communicate()


@pytest.fixture
def serve(tmp_path):
    """Starts servers in `tmp_path`, and kills them afterwards."""
    started = []

    def start(*args, port=0):
        started.append(Server(tmp_path, *args, port=port))
        return started[-1]

    yield start
    for server in started:
        if server.process.returncode is None:
            server.kill()


def document_of(rows, **fields):
    return Document.of(Puzzle(parse_grid(rows.replace("/", "\n")))).plain() | fields


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)
