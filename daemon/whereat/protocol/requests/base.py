"""Parameters that many methods share."""

from dataclasses import dataclass, field
from typing import Any

MAX_LIMIT = 100_000
MAX_QUERY_LENGTH = 10_000
# Of a question in words, which may be a whole bug report or log.
MAX_TEXT_LENGTH = 200_000
WHAT_TO_KEEP = "Send the part that tells most, such as the title, the error and its stack trace."
MAX_WAIT_MS = 86_400_000


def between(low: int, high: int, default: int | None) -> Any:
    """A number's field, with the range that the server holds it to."""
    return field(default=default, metadata={"range": (low, high)})


def query_text() -> Any:
    """A required field for what a user types, whose length the server limits."""
    return field(metadata={"longest": MAX_QUERY_LENGTH})


def pasted_text() -> Any:
    """A required field for what a user may paste whole."""
    return field(metadata={"longest": MAX_TEXT_LENGTH, "remedy": WHAT_TO_KEEP})


@dataclass(frozen=True, kw_only=True)
class NoParameters:
    pass


@dataclass(frozen=True, kw_only=True)
class ViewRequest:
    """About one worktree, collection or revision."""

    root: str | None = None
    branch: str | None = None
    limit: int = between(1, MAX_LIMIT, 1000)
    offset: int = between(0, 2**31, 0)
    wait_ms: int = between(0, MAX_WAIT_MS, 2000)


@dataclass(frozen=True, kw_only=True)
class FilteredRequest(ViewRequest):
    """About some of the files of one or several repositories. `in_` is `in` on the wire."""

    path: tuple[str, ...] = ()
    language: str | None = None
    in_: tuple[str, ...] = ()
    everywhere: bool = False
