"""The shapes of answers, as they are on the wire."""

from typing import NotRequired, TypedDict


class Hit(TypedDict):
    """A place in a file. Lines and columns count from 1; `end_column` is just past the last code point."""

    path: str
    line: int
    column: int
    end_line: int
    end_column: int
    text: str
    text_column: NotRequired[int]  # Where `text` starts, if a very long line was cut.
    name: NotRequired[str]
    kind: NotRequired[str]
    container: NotRequired[str]
    score: NotRequired[float]
    certainty: NotRequired[str]
    root: NotRequired[str]
    modified: NotRequired[float]


class SymbolHit(Hit):
    """A definition. The hit's range is its name; `span` is the first and last line of all of it."""

    span: list[int]
    signature: str
    doc: str


class Pending(TypedDict):
    files: int
    vectors: int


class Origin(TypedDict):
    """What an answer is about, and how complete it is."""

    root: str | None
    branch: str | None
    commit: str | None
    pending: Pending


class Answer(Origin):
    results: list[Hit]
    truncated: bool
