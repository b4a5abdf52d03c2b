"""Turns a blocking function into a route, and a `WhereatError` into a status."""

from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import parse_qsl

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from whereat.gateway import settings
from whereat.gateway.meters import OverLimit
from whereat.protocol.errors import WhereatError

# Holds the longest query, though JSON or a URL may spell one character in twelve bytes.
MAX_BODY_BYTES = 3 * 1024 * 1024

_STATUSES = {
    400: ("bad_request", "bad_host"),
    401: ("unauthorized",),
    403: ("forbidden",),
    404: ("not_found", "unknown_method", "unknown_branch", "no_results"),
    405: ("wrong_method",),
    409: ("conflict",),
    413: ("too_large",),
    429: ("rate_limited", "quota_exceeded"),
    500: ("internal", "bad_settings", "damaged", "disk_full", "git_failed", "newer_format"),
    502: ("fetch_failed",),
    503: ("unavailable", "syncing", "unloaded", "pool_off", "no_model"),
}


class HttpRequest(NamedTuple):
    """A request whose body has arrived."""

    raw: Request
    body: bytes

    @property
    def fields(self) -> dict[str, str]:
        """Those of the path, and of the form that was posted or else of the query."""
        posted = self.raw.method == "POST"
        given = parse_qsl(self.body.decode(errors="replace")) if posted else self.raw.query_params.items()
        return {name: value for name, value in given if value} | self.raw.path_params

    @property
    def bearer(self) -> str:
        scheme, _, secret = self.raw.headers.get("authorization", "").partition(" ")
        return secret.strip() if scheme.lower() == "bearer" else ""

    @property
    def base_url(self) -> str:
        return (settings.configured().public_url or str(self.raw.base_url)).rstrip("/")

    def number(self, name: str) -> int | None:
        text = self.fields.get(name, "").strip()
        if text and not (text.isdecimal() and len(text) <= 9):
            raise WhereatError("bad_request", f"`{name}` is not a whole number.", "Give up to nine digits.")
        return int(text) if text else None


def route(spec: str, handle: Callable[[HttpRequest], Response], max_bytes: int = MAX_BODY_BYTES) -> Route:
    """`spec` is a method and a path, as in `GET /pool`."""

    async def endpoint(request: Request) -> Response:
        body = bytearray()
        async for chunk in request.stream():
            body += chunk
            if len(body) > max_bytes:
                raise WhereatError(
                    "too_large", "The request is too large.", f"Keep it to {max_bytes:,} bytes."
                )
        return await run_in_threadpool(handle, HttpRequest(request, bytes(body)))

    method, path = spec.split()
    return Route(path, endpoint, methods=[method])


def status_of(error: WhereatError) -> int:
    return next((status for status, codes in _STATUSES.items() if error.code in codes), 422)


def headers_of(error: WhereatError) -> dict[str, str]:
    if isinstance(error, OverLimit):
        return {"Retry-After": str(error.wait_seconds)}
    return {"WWW-Authenticate": "Bearer"} if error.code == "unauthorized" else {}
