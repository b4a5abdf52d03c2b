"""Parameters of the methods that run the indexes."""

from dataclasses import dataclass
from typing import Literal

from whereat.protocol.requests.base import MAX_WAIT_MS, ViewRequest, between


@dataclass(frozen=True, kw_only=True)
class IndexRequest(ViewRequest):
    wait: Literal["none", "text", "all"] = "none"
    wait_ms: int = between(0, MAX_WAIT_MS, MAX_WAIT_MS)


@dataclass(frozen=True, kw_only=True)
class StatusRequest(ViewRequest):
    path: str | None = None


@dataclass(frozen=True, kw_only=True)
class RegisterRequest:
    root: str
    name: str | None = None
    collection: bool = False


@dataclass(frozen=True, kw_only=True)
class UnregisterRequest:
    name: str


@dataclass(frozen=True, kw_only=True)
class ForgetRequest:
    root: str


@dataclass(frozen=True, kw_only=True)
class BufferNotice:
    root: str
    path: str
    text: str | None = None


@dataclass(frozen=True, kw_only=True)
class CancelNotice:
    id: int | str
