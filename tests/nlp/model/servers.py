"""Ollama for tests: the real server with a small model, and a scripted one for faults."""

import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from scripts import local_ollama
from tests.servers import require

DIGEST = "a1" * 32
HANG = "hang"
DROP = "drop"


@contextmanager
def real_ollama():
    """The address of a real server that holds the model `smol`."""
    require(local_ollama.is_ready(), "Ollama with its test model")
    with local_ollama.serve() as url:
        yield url


def chat(content, done_reason="stop"):
    """A reply of status 200. Content that is not text is sent as JSON."""
    text = content if isinstance(content, str) else json.dumps(content)
    return 200, {"message": {"role": "assistant", "content": text}, "done": True, "done_reason": done_reason}


class ScriptedOllama(ThreadingHTTPServer):
    """Gives `replies` in order, then whatever `respond(task)` says. A reply is (status, body), HANG or DROP."""

    def __init__(self, *replies, respond=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.replies = list(replies)
        self.respond = respond
        self.models = {"tiny:latest": DIGEST}
        self.can_run = True
        self.requests = []
        self.closing = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def reply_to(self, request):
        if not self.can_run:
            return 500, {"error": "model requires more system memory"}
        if "format" not in request:
            return chat("1")
        self.requests.append(request)
        return self.replies.pop(0) if self.replies else self.respond(json.loads(request["messages"][-1]["content"]))


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send(200, {"models": [{"model": name, "digest": digest} for name, digest in self.server.models.items()]})

    def do_POST(self):
        reply = self.server.reply_to(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        if reply == HANG:
            self.server.closing.wait()
        elif reply != DROP:
            self.send(*reply)

    def send(self, status, body):
        data = json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


def listing(*figures):
    """The extractor's reply for (sentence number, text) pairs."""
    return chat({"figures": [{"sentence": n, "text": text} for n, text in figures]})


def list_prices(task):
    """An extractor that lists every whole dollar amount and nothing else."""
    return listing(*((one["n"], text) for one in task["sentences"] for text in re.findall(r"\$\d+", one["text"])))


def report(quote, page_figure, **fields):
    """The classifier's reply: by default, the first passage is about the same thing."""
    plain = {"passage": 1, "same_thing": True, "other_bound": False, "other_basis": False, "calculation": ""}
    return chat(plain | {"quote": quote, "page_figure": page_figure} | fields)
