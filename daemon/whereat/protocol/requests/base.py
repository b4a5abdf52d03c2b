"""How a parameter is declared, and the parameters that many methods share."""

from dataclasses import MISSING, dataclass, field
from typing import Any, Literal, TypedDict, Unpack

from whereat.protocol.sharing import Local, Shared

MAX_LIMIT = 100_000
MAX_QUERY_LENGTH = 10_000
# Of a question in words, which may be a whole bug report or log.
MAX_TEXT_LENGTH = 200_000
WHAT_TO_KEEP = "Send the part that tells most, such as the title, the error and its stack trace."
MAX_WAIT_MS = 86_400_000
MAX_PATH_LENGTH = 4096


class Metadata(TypedDict, total=False):
    """All that can be said of a parameter besides its type and its default."""

    range: tuple[int, int]  # The least and the greatest number.
    longest: int  # The most characters of a string, or items of a list.
    remedy: str  # What to do about a value that is too long.
    # Either may be given as bytes that are not UTF-8, and holds no NUL. A gateway takes no absolute path.
    holds: Literal["path", "revision"]

    # With `help`, commands offer the parameter as `--its-name`. `{default}` stands for the default.
    help: str
    aliases: tuple[str, ...]  # Other spellings of the flag.
    metavar: str  # What the help calls the value.
    one_of: str  # Flags with the same word here exclude each other.


def parameter(default: object = MISSING, **metadata: Unpack[Metadata]) -> Any:
    """A field of a request. With no default it is required."""
    return field(default=default, metadata=metadata)


def between(low: int, high: int, default: int | None, help: str = "") -> Any:
    """A number's field, with the range that the server holds it to."""
    return parameter(default, range=(low, high), help=help)


def query_text(default: object = MISSING) -> Any:
    """A field for what a user types, whose length the server limits."""
    return parameter(default, longest=MAX_QUERY_LENGTH)


def pasted_text() -> Any:
    """A required field for what a user may paste whole."""
    return parameter(longest=MAX_TEXT_LENGTH, remedy=WHAT_TO_KEEP)


def page_size(default: int) -> Any:
    """The field `limit`."""
    return parameter(default, range=(1, MAX_LIMIT), help="show at most N results", aliases=("-n",))


def revision(help: str) -> Any:
    """The field `branch`."""
    return parameter(None, holds="revision", help=help, aliases=("-b",), metavar="REV")


@dataclass(frozen=True, kw_only=True)
class NoParameters:
    pass


@dataclass(frozen=True, kw_only=True)
class ViewRequest:
    """About one worktree, collection or revision."""

    root: Local[str | None] = parameter(None, holds="path")
    branch: Shared[str | None] = revision("a branch, tag or commit (default: the working tree)")
    limit: Shared[int] = page_size(1000)
    offset: Shared[int] = between(0, 2**31, 0, "skip the first N results")
    wait_ms: Shared[int] = parameter(
        2000,
        range=(0, MAX_WAIT_MS),
        help="wait at most this long for files still being indexed (default: until they are done)",
        metavar="MS",
    )


@dataclass(frozen=True, kw_only=True)
class FilteredRequest(ViewRequest):
    """About some of the files of one or several repositories. `in_` is `in` on the wire."""

    path: Shared[tuple[str, ...]] = parameter(
        (),
        longest=4096,
        help="only files that match, from the repository's top; may be repeated",
        aliases=("-g",),
        metavar="GLOB",
    )
    language: Shared[str | None] = parameter(
        None, help="only this language", aliases=("-l", "--lang"), metavar="NAME"
    )
    in_: Local[tuple[str, ...]] = parameter(
        (), help="search this named repository or collection; may be repeated", metavar="NAME", one_of="roots"
    )
    everywhere: Local[bool] = parameter(
        False, help="search all named repositories and collections", one_of="roots"
    )


@dataclass(frozen=True, kw_only=True)
class AsYouTypeRequest(FilteredRequest):
    """May be made for each key that somebody types."""

    trust_watcher: Local[bool] = False


@dataclass(frozen=True, kw_only=True)
class EnvironmentRequest(ViewRequest):
    """May look at what is installed for the repository."""

    # The folder of the client's active environment, for a project that has none of its own.
    python_environment: Local[str | None] = parameter(None, holds="path")


@dataclass(frozen=True, kw_only=True)
class LibrariesRequest(EnvironmentRequest):
    """May go on from the repository into its libraries."""

    libraries: Local[bool] = False


@dataclass(frozen=True, kw_only=True)
class LibraryRequest(EnvironmentRequest):
    """May be about one installed package in place of the repository."""

    library: Local[str | None] = parameter(
        None, longest=MAX_PATH_LENGTH, help="look in this installed package instead", metavar="NAME"
    )
