"""Loopback servers that stand in for a git host and a mail server."""

import base64
import contextlib
import email.policy
import socket
import socketserver
import subprocess
import threading
from http.server import BaseHTTPRequestHandler

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

TOKEN = "token-for-the-git-host"
MAIL_LOGIN = ("keys@example.com", "p@ss/word")


class _Server(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, handler):
        super().__init__(("127.0.0.1", 0), handler)
        self.address = f"127.0.0.1:{self.server_address[1]}"
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()


class GitHost(_Server):
    """Serves one private repository. While `open` is clear, a fetch stalls and sets `stalled`."""

    def __init__(self, repo):
        super().__init__(_GitHandler)
        self.repo, self.down, self.url = repo, False, f"http://{self.address}/acme/private.git"
        self.open, self.stalled = threading.Event(), threading.Event()
        self.open.set()


class _GitHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        self._answer("advertisement", b"001e# service=git-upload-pack\n0000", b"", "--advertise-refs")

    def do_POST(self):
        wanted = self.rfile.read(int(self.headers["Content-Length"]))
        if not self.server.open.is_set():
            self.server.stalled.set()
            self.server.open.wait()
            return
        self._answer("result", b"", wanted)

    def _answer(self, kind, preamble, wanted, *options):
        given = base64.b64decode(self.headers.get("Authorization", "").removeprefix("Basic ")).decode()
        if self.server.down or not given.endswith(":" + TOKEN):
            self.send_response(503 if self.server.down else 401)
            self.send_header("WWW-Authenticate", 'Basic realm="git"')
            self.end_headers()
            return
        command = ["git", "upload-pack", "--stateless-rpc", *options, self.server.repo.path]
        body = subprocess.run(command, input=wanted, capture_output=True).stdout
        with contextlib.suppress(ConnectionError):
            self.send_response(200)
            self.send_header("Content-Type", f"application/x-git-upload-pack-{kind}")
            self.end_headers()
            self.wfile.write(preamble + body)

    def log_message(self, *arguments):
        pass


class Mail:
    """With a `tls` context, it takes mail only over TLS and after `MAIL_LOGIN`."""

    def __init__(self, scheme="smtp", tls=None):
        self.letters, self.refusing = [], False
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        self.address = f"127.0.0.1:{port}"
        options = {
            "smtp": {},
            "smtps": {"ssl_context": tls, "auth_require_tls": False},
            "smtp+starttls": {"tls_context": tls, "require_starttls": True},
        }
        self._private = scheme != "smtp"
        self._server = Controller(
            self, "127.0.0.1", port, server_hostname="mail", authenticator=self._check, **options[scheme]
        )

    def _check(self, server, session, envelope, mechanism, given):
        return AuthResult(
            success=(given.login.decode(), given.password.decode()) == MAIL_LOGIN, handled=False
        )

    async def handle_DATA(self, server, session, envelope):
        if self.refusing or (self._private and not session.authenticated):
            return "554 no"
        self.letters.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 ok"

    def __enter__(self):
        self._server.start()
        return self

    def __exit__(self, *exception):
        self._server.stop()
