"""One JSON request to an outside service, bounded in time and size."""

import asyncio
import functools
import ssl
from dataclasses import dataclass, field
from typing import TypeVar

import msgspec

from whereat.protocol import VERSION

_MOST_BYTES = 8 * 1024 * 1024
_STATUSES = {
    401: "the key was refused",
    402: "the quota is spent",
    403: "access was refused",
    429: "too many requests, or the quota is spent",
}

R = TypeVar("R")


class ServiceError(Exception):
    """Why a service gave no answer. It quotes neither request nor reply, which may hold a key."""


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
        if not response.is_success:
            meaning = (_STATUSES | request.statuses).get(response.status_code)
            raise ServiceError(f"HTTP {response.status_code}" + (f", {meaning}" if meaning else ""))
        data = bytearray()
        async for part in response.aiter_bytes():
            data += part
            if len(data) > _MOST_BYTES:
                raise ServiceError("the reply is too large")
        return data
