"""Signed citation links. A link carries its address, so it outlives its entry."""

import base64
import hmac
from typing import NamedTuple
from urllib.parse import quote

from whereat.gateway import settings
from whereat.pool.text import host_of
from whereat.protocol.errors import WhereatError
from whereat.protocol.requests.pool import Link, WebEntry

_VERSION = "1"
_SIGNATURE_BYTES = 16


class Citation(NamedTuple):
    pool: str
    entry: str
    url: str


def signed(answer: WebEntry, pool: str, base_url: str) -> list[Link]:
    """An answer's sources, as links that lead through the gateway, if it has a signing key."""
    if not (settings.configured().signing_key and answer["entry"]):
        return answer["sources"]
    return [
        {
            "title": f"{source['title']} ({host_of(source['url'])})",
            "url": base_url + _path(Citation(pool, answer["entry"], source["url"])),
            "host": host_of(source["url"]),
            "original_url": source["url"],
        }
        for source in answer["sources"]
    ]


def verified(host: str, token: str) -> Citation:
    """What a link stands for, if this gateway would make the very same link for it."""
    try:
        body = token.partition(".")[0]
        citation = Citation(*base64.urlsafe_b64decode(body + "==").decode().split(" ", 3)[1:])
        if settings.configured().signing_key and hmac.compare_digest(
            _path(citation), f"/r/{quote(host)}/{token}"
        ):
            return citation
    except (ValueError, TypeError):
        pass
    raise WhereatError("not_found", "This is not a link of this gateway's.", "Copy the whole of it.")


def _path(citation: Citation) -> str:
    body = " ".join([_VERSION, *citation]).encode()
    signature = hmac.digest(settings.configured().signing_key.encode(), body, "sha256")[:_SIGNATURE_BYTES]
    token = b".".join(base64.urlsafe_b64encode(part).rstrip(b"=") for part in (body, signature))
    return f"/r/{quote(host_of(citation.url))}/{token.decode()}"
