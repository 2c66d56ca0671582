"""A stand-in for an OpenAI-compatible service, on loopback."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

HANG, DROP = object(), object()


def completion(text, finish_reason="stop"):
    choice = {"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": finish_reason}
    return 200, json.dumps({"object": "chat.completion", "choices": [choice]})


class StandIn(ThreadingHTTPServer):
    """Plays its `script`, one step a request, and then calls `reply` with the last message's lines.

    A step is a status and a body, HANG, DROP, or None for `reply`.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.options = ["--llm-url", self.url, "--llm-model", "stand-in"]
        self.script, self.requests, self.headers = [], [], []
        # Numbered, since no two entries may share a clue.
        self.reply = lambda lines: "\n".join(f"{line}: Puzzling thing {sum(line.encode())}" for line in lines)
        self.retry_after = "0.01"
        self.closing = threading.Event()

    @property
    def asked(self):
        return [request["messages"][-1]["content"].split("\n") for request in self.requests]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        server.requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        server.headers.append(self.headers)
        step = server.script.pop(0) if server.script else None
        if step is HANG:
            server.closing.wait()
        elif step is not DROP:
            status, body = step or completion(server.reply(server.asked[-1]))
            self.send_response(status if self.path == "/v1/chat/completions" else 404)
            self.send_header("Content-Type", "application/json")
            self.send_header("Retry-After", server.retry_after)
            self.end_headers()
            self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def service(tmp_path, monkeypatch):
    """A running stand-in, and an empty cache. The client runs in this process, to import `openai` once."""
    monkeypatch.setattr("xwsat.clues.service.process", SimpleNamespace(run=lambda job, _: job()))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    for name in ("URL", "MODEL", "KEY"):
        monkeypatch.delenv(f"XWSAT_LLM_{name}", raising=False)
    with StandIn() as server:
        thread = threading.Thread(target=server.serve_forever, args=(0.02,))
        thread.start()
        yield server
        server.closing.set()
        server.shutdown()
        thread.join()
