"""The methods and notifications that run the daemon and its indexes."""

from dataclasses import dataclass
from typing import Literal, NotRequired, TypedDict

from whereat.protocol.requests.base import MAX_WAIT_MS, ViewRequest, parameter
from whereat.protocol.results import Origin, WithPath, WithRoot
from whereat.protocol.sharing import Local, Shared


class Hello(TypedDict):
    version: str
    protocol: int
    pid: int
    variables: dict[str, int]  # A checksum of each WHEREAT_* variable.
    uninstalled: bool  # Its own files are deleted or replaced, so a client should start another.


@dataclass(frozen=True, kw_only=True)
class IndexRequest(ViewRequest):
    wait: Literal["none", "text", "all", "edges"] = parameter(
        "none",
        help="return at once, or once text and symbols (the default), vectors, or resolved edges are in",
    )
    wait_ms: int = parameter(
        MAX_WAIT_MS,
        range=(0, MAX_WAIT_MS),
        help="wait at most this long (default: until it is done)",
        metavar="MS",
    )


@dataclass(frozen=True, kw_only=True)
class StatusRequest(ViewRequest):
    path: Shared[str | None] = parameter(None, holds="path")


class SubmoduleStatus(WithPath):
    searched: Shared[bool]
    reason: Shared[str | None]  # Why it is not.


class Progress(Origin):
    """The answer to `subscribe`, and each `progress` notification. The counts include what is pending."""

    files: Shared[int]
    chunks: Shared[int]
    submodules: NotRequired[Shared[list[SubmoduleStatus]]]  # If there are any.


class ModelStatus(TypedDict):
    name: Local[str]
    ready: Shared[bool]
    reason: Local[str | None]  # Why it is not ready, and the remedy.


class FileStatus(WithPath):
    indexed: Shared[bool]
    reason: Shared[str | None]  # Why it is not indexed, or has its text only.
    language: Shared[str | None]
    encoding: Shared[str | None]
    syntax_error: Shared[int | None]  # The first line that the grammar could not read.
    pages_without_text: Shared[list[int]]  # Of a PDF: those that are scanned or blank.


class IndexStatus(Progress):
    """Here `files` counts only those that are indexed."""

    symbols: Shared[int]
    languages: Shared[dict[str, int]]
    skipped: Shared[int]
    skipped_reasons: Shared[dict[str, int]]
    analyzed: Shared[int]  # Contents parsed since the daemon started.
    embedded: Shared[int]
    watcher: Local[str]
    watcher_limit: Local[str | None]  # The system's limit that forced polling.
    folder: Local[str]  # Where the indexes are.
    model: Shared[ModelStatus]


class IndexAnswer(IndexStatus):
    edges_resolved: NotRequired[Shared[bool]]  # If the request waited for them.


class Status(IndexStatus):
    file: NotRequired[Shared[FileStatus]]  # If the request has a `path`.


class Branch(TypedDict):
    name: Shared[str]
    commit: Shared[str]
    remote: Shared[bool]
    current: Shared[bool]
    indexed: Shared[bool]


class Worktree(WithPath):
    branch: str | None


class BranchesAnswer(WithRoot):
    results: Shared[list[Branch]]
    truncated: Shared[bool]
    branch: Shared[str | None]
    commit: Shared[str | None]
    default: Shared[str | None]
    worktrees: Local[list[Worktree]]  # A gateway gives an empty list.


@dataclass(frozen=True, kw_only=True)
class RegisterRequest:
    root: str = parameter(holds="path")
    name: str | None = parameter(None, help="its name (default: the folder's)")
    collection: bool = False


@dataclass(frozen=True, kw_only=True)
class UnregisterRequest:
    name: str


class Registration(WithRoot):
    name: str
    collection: bool


class Registrations(TypedDict):
    results: list[Registration]


class GcAnswer(TypedDict):
    """How many of each thing went, and the bytes that are left."""

    repositories: int
    branches: int
    worktrees: int
    contents: int
    freed_bytes: int
    bytes: int


@dataclass(frozen=True, kw_only=True)
class ForgetRequest:
    root: str = parameter(holds="path")


class ForgetAnswer(WithRoot):
    forgotten: bool
    names: list[str]
    freed_bytes: int


@dataclass(frozen=True, kw_only=True)
class BufferNotice:
    root: str = parameter(holds="path")
    path: str = parameter(holds="path")
    text: str | None = None


@dataclass(frozen=True, kw_only=True)
class CancelNotice:
    id: int | str
