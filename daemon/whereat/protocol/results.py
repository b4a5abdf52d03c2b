"""The parts that most answers are made of, as they are on the wire."""

from typing import Generic, NotRequired, TypedDict, TypeVar

from whereat.protocol.sharing import Local, Shared


class WithPath(TypedDict):
    """`exact_names.with_path` makes one."""

    path: Shared[str]
    path_bytes: NotRequired[Shared[bytes]]  # The exact name, if it is not UTF-8.


class WithRoot(TypedDict):
    """`exact_names.with_root` makes one."""

    root: Local[str]
    root_bytes: NotRequired[Local[bytes]]


class InstalledLibrary(TypedDict):
    name: str
    version: str


class Hit(WithPath):
    """A place in a file. Lines and columns count from 1; `end_column` is just past the last code point."""

    line: Shared[int]
    column: Shared[int]
    end_line: Shared[int]
    end_column: Shared[int]
    text: Shared[str]
    text_column: NotRequired[Shared[int]]  # Where `text` starts, if a very long line was cut.
    name: NotRequired[Shared[str]]
    kind: NotRequired[Shared[str]]
    container: NotRequired[Shared[str]]
    page: NotRequired[Shared[int]]  # In a PDF, for `search` and `grep`.
    heading: NotRequired[Shared[str]]  # The same in a Word file.
    score: NotRequired[Shared[float]]
    certainty: NotRequired[Shared[str]]
    root: NotRequired[Local[str]]  # In an answer about several roots, and in a library.
    root_bytes: NotRequired[Local[bytes]]
    library: NotRequired[Local[InstalledLibrary]]
    modified: NotRequired[Shared[float]]


class SymbolHit(Hit):
    """A definition. The hit's range is its name; `span` is the first and last line of all of it."""

    span: Shared[list[int]]
    signature: Shared[str]
    doc: Shared[str]


class MaybeSymbolHit(Hit, total=False):
    """A hit that has the fields of a `SymbolHit` if it is a definition."""

    span: Shared[list[int]]
    signature: Shared[str]
    doc: Shared[str]


class CommitFields(TypedDict):
    """What is shown of a commit. Times are Unix seconds, and `time` is when it was committed."""

    commit: Shared[str]
    subject: Shared[str]
    body: Shared[str]  # The rest of the message.
    author: Shared[str]
    email: Shared[str]
    time: Shared[int]
    author_time: Shared[int]
    tag: Shared[str | None]  # The first tag that contains it.


class Pending(TypedDict):
    """How many files are not analysed yet, and how many chunks have no vector yet."""

    files: Shared[int]
    vectors: Shared[int]


class Origin(TypedDict):
    """What an answer is about, and how complete it is. A gateway puts the repository's name in `root`."""

    root: Local[str | None]
    root_bytes: NotRequired[Local[bytes]]
    library: NotRequired[Local[InstalledLibrary]]  # If the root is an installed package's.
    branch: Shared[str | None]
    commit: Shared[str | None]
    pending: Shared[Pending]
    problems: NotRequired[Shared[list[str]]]  # What could not be read, and so is left out.
    masked: NotRequired[Shared[int]]  # With `mask_secrets`, how many hits had one.
    unchecked: NotRequired[Local[bool]]  # With `trust_watcher`: only the files of the hits were checked.


class Page(Origin):
    """The base of an answer with `results`, which each method declares with its own kind of hit."""

    truncated: Shared[bool]


HitT = TypeVar("HitT", bound=Hit)


class Answer(Page, Generic[HitT]):
    """For code that takes any method's answer with hits."""

    results: list[HitT]
