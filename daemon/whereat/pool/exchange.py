"""One JSON request to an outside service, bounded in time and size."""

import asyncio
import functools
import re
import ssl
from dataclasses import dataclass, field
from typing import TypeVar
from urllib.parse import urlsplit

import msgspec

from whereat.pool.scrubbing import MARK, scrub
from whereat.pool.settings import PoolSettings
from whereat.pool.text import one_line
from whereat.protocol import VERSION

_MOST_BYTES = 8 * 1024 * 1024
_STATUSES = {
    401: "the key was refused",
    402: "the quota is spent",
    403: "access was refused",
    429: "too many requests, or the quota is spent",
}
# Where services put their reason, at any depth, best first.
_REASON_FIELDS = ("error", "message", "detail", "msg")
_REASON_CHARACTERS = 300
_MOST_REFUSAL_BYTES = 16 * 1024

R = TypeVar("R")


class ServiceError(Exception):
    """Why a service gave no answer. Of the reply it quotes only the service's reason, scrubbed."""


class RefusedError(ServiceError):
    """An HTTP error."""


class TooSlowError(ServiceError):
    pass


@dataclass(frozen=True)
class Request:
    """A POST if it has a body, else a GET. `statuses` says what this service means by a status."""

    base_url: str
    path: str
    headers: dict[str, str] = field(default_factory=dict)
    query: dict[str, str | int] | None = None
    body: dict[str, object] | None = None
    statuses: dict[int, str] = field(default_factory=dict)


def exchange(request: Request, reply: type[R], seconds: float) -> R:
    import httpx

    try:
        # httpx times each read alone, so only cancelling bounds a reply that trickles in.
        data = asyncio.run(asyncio.wait_for(_send(request), seconds))
    except TimeoutError:
        raise TooSlowError(f"no reply in {seconds:g} s") from None
    except (httpx.InvalidURL, httpx.UnsupportedProtocol, httpx.LocalProtocolError, ValueError):
        raise ServiceError("its address or key is not well formed") from None
    except httpx.HTTPError as error:
        raise ServiceError(f"cannot be reached ({type(error).__name__})") from None
    try:
        return msgspec.json.decode(data, type=reply)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        raise ServiceError("the reply is malformed") from None


@functools.cache
def _certificates() -> ssl.SSLContext:
    import httpx

    return httpx.create_ssl_context()


async def _send(request: Request) -> bytearray:
    import httpx

    headers = {"Accept": "application/json", "User-Agent": f"whereat/{VERSION}"}
    # Redirects are not followed: they would take the key to another host.
    async with (
        httpx.AsyncClient(verify=_certificates(), timeout=None, headers=headers) as client,
        client.stream(
            "GET" if request.body is None else "POST",
            request.base_url.strip().rstrip("/").removesuffix(request.path) + request.path,
            headers={name: value.strip() for name, value in request.headers.items()},
            params=request.query,
            json=request.body,
        ) as response,
    ):
        data, most = bytearray(), _MOST_BYTES if response.is_success else _MOST_REFUSAL_BYTES
        async for part in response.aiter_bytes():
            data += part
            if len(data) > most:
                break
        if not response.is_success:
            raise _refusal(request, response.status_code, data)
        if len(data) > most:
            raise ServiceError("the reply is too large")
        return data


def _refusal(request: Request, status: int, data: bytearray) -> RefusedError:
    said = f"HTTP {status}"
    if meaning := (_STATUSES | request.statuses).get(status):
        said += f", {meaning}"
    try:
        reason = _reason_in(msgspec.json.decode(data[:_MOST_REFUSAL_BYTES]))
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        reason = ""
    return RefusedError(f'{said}: "{_scrubbed(reason, request)}"' if reason else said)


def _reason_in(reply: object) -> str:
    if isinstance(reply, dict):
        reply = [reply.get(name) for name in _REASON_FIELDS]
    if isinstance(reply, list):
        return next(filter(None, map(_reason_in, reply)), "")
    return reply.strip() if isinstance(reply, str) else ""


def _scrubbed(reason: str, request: Request) -> str:
    """A service may quote the key, whole or starred, and a gateway's users must not learn its address."""
    address = urlsplit(request.base_url.strip())
    keys = [value.removeprefix("Bearer ").strip() for value in request.headers.values()]
    for private in filter(None, (*keys, address.password, address.netloc, address.hostname)):
        reason = reason.replace(private, MARK)
    words = (MARK if re.search(r"\w\*{3}|\*{3}\w", word) else word for word in reason.split())
    return one_line(scrub(" ".join(words), PoolSettings()).text, _REASON_CHARACTERS)
