"""Listens, and serves an application until SIGINT or SIGTERM."""

import asyncio
import logging
import signal
import socket
import ssl

import anyio.to_thread
import uvicorn
from starlette.types import ASGIApp

from whereat import logs
from whereat.gateway import settings
from whereat.gateway.http.endpoints import MAX_BODY_BYTES
from whereat.protocol.errors import WhereatError

# A miss in the pool holds its thread for as long as the providers take.
_THREADS = 200
_GRACE_SECONDS = 5


class Listener:
    """A bound port. It and the certificate are tried at once, before anything slow is started."""

    def __init__(self, host: str, port: int, certificate: str | None = None, key: str | None = None) -> None:
        self._certificate, self._key = certificate, key
        try:
            if certificate:
                ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(certificate, key, lambda: "")
        except OSError as error:
            hint = "Give a certificate chain and its unencrypted private key, as PEM files."
            raise WhereatError("bad_request", f"Cannot use the certificate: {error}.", hint) from error
        try:
            family = socket.AF_INET6 if ":" in host else socket.AF_INET
            self._socket = socket.create_server((host, port), family=family, backlog=2048)
        except (OSError, OverflowError, TypeError) as error:
            hint = "Choose another --port or --host, or stop what is using it."
            raise WhereatError("unavailable", f"Cannot listen on {host}:{port}: {error}.", hint) from error
        # Connections inherit it. Without it, a reply's body waits 40 ms for its headers to be acknowledged.
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        shown = f"[{host}]" if ":" in host else host
        _, port, *_ = self._socket.getsockname()
        self.url = f"{'https' if certificate else 'http'}://{shown}:{port}"

    def serve(self, app: ASGIApp) -> None:
        config = uvicorn.Config(
            app,
            interface="asgi3",
            ssl_certfile=self._certificate,
            ssl_keyfile=self._key,
            forwarded_allow_ips=list(settings.configured().trusted_proxies),
            # It would hold each reader's address beside the citation that they followed.
            access_log=False,
            log_config=None,
            server_header=False,
            ws="none",
            # The search page has its query in the address.
            http="h11",
            h11_max_incomplete_event_size=MAX_BODY_BYTES,
            timeout_graceful_shutdown=_GRACE_SECONDS,
        )
        # uvicorn raises the signal again when it has stopped, which must not cut short the clean-up.
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: None)
        asyncio.run(self._serve(uvicorn.Server(config)))

    async def _serve(self, server: uvicorn.Server) -> None:
        anyio.to_thread.current_default_thread_limiter().total_tokens = _THREADS
        await server.serve([self._socket])


def start_log() -> None:
    logging.basicConfig(format=logs.FORMAT, level=logging.WARNING)
    logs.follow_settings()
