"""A loopback server that answers, and fails, as the search providers and a language model do."""

import contextlib
import json
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from whereat.pool.settings import PoolSettings

KEYS = {name: f"{name}-test" for name in ("brave", "tavily", "exa", "llm")}
PAGES = [
    ("Go FAQ", "https://example.org/faq", "There is no ternary testing operation in Go."),
    ("Conditionals", "https://example.net/if", "Use if and else instead."),
]
ANSWER = "Go does not have a ternary operator [1]."
HANG, HANG_UP, TRICKLE = "hang", "hang up", "trickle"


@dataclass
class Seen:
    service: str
    route: str
    headers: object
    query: dict
    body: dict


def completion(content, finish_reason="stop"):
    choice = {"message": {"role": "assistant", "content": content}, "finish_reason": finish_reason}
    return 200, {"model": "small-1", "choices": [choice]}


class Web(ThreadingHTTPServer):
    """Each service is under /NAME. `replies[NAME]` overrides it.

    A reply is (status, body), HANG, HANG_UP or TRICKLE, or a function that makes one from the request.
    """

    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.seen, self.replies, self.pages = [], {}, PAGES
        self.open, self.closed = threading.Event(), threading.Event()
        self.open.set()
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()

    def __exit__(self, *exception):
        self.open.set()
        self.closed.set()
        self.shutdown()
        self.server_close()

    def table(self, *services):
        """Settings that turn these services on. No address is left at its default."""
        urls = {f"{name}_url": f"http://127.0.0.1:{self.server_port}/{name}" for name in (*KEYS, "searxng")}
        off = {f"{name}_url": "" for name in ("searxng", "llm") if name not in services}
        return urls | off | {f"{name}_api_key": KEYS[name] for name in services if name in KEYS}

    def settings(self, *services, **others):
        return PoolSettings(**self.table(*services) | others)

    @property
    def calls(self):
        return [request.service for request in self.seen]

    def answer(self, seen):
        def results(field, wanted=True):
            return [{"title": t, "url": u} | ({field: text} if wanted else {}) for t, u, text in self.pages]

        bearer = seen.headers["Authorization"] == f"Bearer {KEYS.get(seen.service)}"
        match seen.service, seen.route:
            case "brave", "GET /res/v1/web/search" if seen.headers["X-Subscription-Token"] == KEYS["brave"]:
                if len(seen.query["q"]) > 400 or len(seen.query["q"].split()) > 50:
                    return 422, {"type": "ErrorResponse"}
                return 200, {"type": "search", "web": {"results": results("description")}}
            case "tavily", "POST /search" if bearer and seen.body["query"]:
                return 200, {"results": results("content")}
            case "exa", "POST /search" if seen.headers["x-api-key"] == KEYS["exa"] and seen.body["query"]:
                return 200, {"results": results("text", seen.body.get("contents", {}).get("text"))}
            case "searxng", "GET /search" if seen.query["q"] and seen.query["format"] == "json":
                return 200, {"results": results("content"), "unresponsive_engines": []}
            case "llm", "POST /chat/completions":
                return completion(ANSWER)
        return 401, {"error": "unauthorized"}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        web, url = self.server, urlsplit(self.path)
        _, service, path = url.path.split("/", 2)
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"] or 0)) or "{}")
        seen = Seen(service, f"{self.command} /{path}", self.headers, dict(parse_qsl(url.query)), body)
        web.seen.append(seen)
        web.open.wait()
        reply = web.replies.get(service) or web.answer(seen)
        reply = reply(seen) if callable(reply) else reply
        with contextlib.suppress(ConnectionError):
            if reply == HANG:
                web.closed.wait()
            elif reply == TRICKLE:
                self._start(200, 10**6)
                while not web.closed.wait(0.01):
                    self.wfile.write(b" ")
            elif reply != HANG_UP:
                data = reply[1] if isinstance(reply[1], bytes) else json.dumps(reply[1]).encode()
                self._start(reply[0], len(data))
                self.wfile.write(data)

    do_POST = do_GET

    def _start(self, status, length):
        self.send_response(status)
        self.send_header("Content-Length", str(length))
        if status == 302:
            self.send_header("Location", "/elsewhere/search")
        self.end_headers()

    def log_message(self, *arguments):
        pass
