"""Stands before every route: checks Host and Origin, sets a browser's limits, and answers for failures."""

import ipaddress
import logging
import socket
from collections.abc import Callable
from urllib.parse import urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Router
from starlette.types import Lifespan, Message, Receive, Scope, Send

from whereat.gateway import settings
from whereat.pool.text import host_of
from whereat.protocol.errors import WhereatError

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; "
    "img-src 'self' data:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    # With `no-referrer` a browser would send a form's Origin as `null`.
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}

log = logging.getLogger(__name__)


class SecurityMiddleware:
    """The ASGI application."""

    def __init__(
        self,
        routes: list[BaseRoute],
        explain: Callable[[Request, WhereatError], Response],
        lifespan: Lifespan[object] | None = None,
    ) -> None:
        self.router, self._explain = Router(routes, lifespan=lifespan), explain

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.router(scope, receive, send)
            return
        # With an `app` in the scope the router raises for a missing route, and does not answer by itself.
        request, started = Request(scope := {**scope, "app": self}), False

        async def send_guarded(message: Message) -> None:
            nonlocal started
            if message["type"] == "http.response.start":
                started = True
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        try:
            # A load balancer probes under names of its own.
            if scope["path"] != "/healthz":
                _check(request)
            await self.router(scope, receive, send_guarded)
        except ClientDisconnect:
            pass
        except Exception as error:
            if started:
                raise
            response = await run_in_threadpool(self._explain, request, _understood(error))
            await response(scope, receive, send_guarded)


def _check(request: Request) -> None:
    configured, host = settings.configured(), request.headers.get("host", "").lower()
    names = {"localhost", socket.gethostname(), *configured.allowed_hosts}
    names |= {urlsplit(configured.public_url).hostname or "localhost"}
    name = host_of("http://" + host)
    # A stranger's page can point its own name at this machine, but cannot do that with a number.
    if set(host) & set("/\\@?#") or not (name in map(str.lower, names) or _is_number(name)):
        hint = "The operator adds it to `allowed_hosts`, or sets `public_url`."
        raise WhereatError("bad_host", "The gateway does not answer to that host name.", hint)
    own = (f"http://{host}", f"https://{host}", configured.public_url.rstrip("/").lower())
    if (origin := request.headers.get("origin")) and origin.lower() not in own:
        raise WhereatError("forbidden", "The request comes from another site.", "Send it without an Origin.")


def _is_number(host: str) -> bool:
    try:
        ipaddress.ip_address(host.strip("[]"))
    except ValueError:
        return False
    return True


def _understood(error: Exception) -> WhereatError:
    if isinstance(error, WhereatError):
        return error
    if isinstance(error, HTTPException) and error.status_code == 405:
        return WhereatError(
            "wrong_method", "Wrong HTTP method.", f"Use {(error.headers or {}).get('Allow')}."
        )
    if isinstance(error, HTTPException):
        return WhereatError("not_found", "There is nothing at this address.", "Start at /.")
    log.error("a request failed", exc_info=error)
    return WhereatError("internal", "The request failed.", "This is a bug. The log has the details.")
