"""Prints an answer's hits: one line each in a pipe, and grouped by file on a terminal."""

from __future__ import annotations

import os

from whereat.cli import output
from whereat.cli.output import paint
from whereat.protocol.snippets import best_lines

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import Namespace
    from collections.abc import Callable, Iterator, Mapping
    from typing import Any

    Wire = Mapping[str, Any]

_SNIPPET_LINES = 6


def show(
    args: Namespace,
    answer: Wire,
    remark: Callable[[Wire], str] = lambda hit: "",
    on_terminal: Callable[[Wire], None] | None = None,
) -> int:
    """Print the hits and the notes, and return the exit status. A terminal gets `remark` beside each hit."""

    def render() -> None:
        if not output.is_terminal():
            _piped(answer)
        elif on_terminal:
            on_terminal(answer)
        else:
            _grouped(answer, remark)

    status = output.report(args, answer, render, bool(answer["results"]))
    note_gaps(args, answer)
    if status and output.is_terminal() and not args.json:
        output.note("Nothing found.")
    return status


def note_gaps(args: Namespace, answer: Wire, raising: str = "-n") -> None:
    """Say so if an answer is cut or incomplete."""
    if answer.get("truncated"):
        shown = len(answer.get("results", ()))
        following = (getattr(args, "offset", None) or 0) + shown
        output.note(f"There is more. Raise {raising}, or go on with --offset {following}.")
    if files := answer.get("pending", {}).get("files"):
        output.note(f"The answer may be incomplete, with {output.count(files, 'file')} still being indexed.")


def path_of(answer: Wire, hit: Wire) -> str:
    """A hit's path from the current folder."""
    return os.path.relpath(os.path.join(_exact(hit, "root") or _exact(answer, "root"), _exact(hit, "path")))


def _exact(values: Wire, key: str) -> str:
    return os.fsdecode(values.get(f"{key}_bytes") or values.get(key) or "")


def print_text(hit: Wire) -> None:
    """All of a hit's lines: numbered on a terminal, and as they are in a pipe."""
    for number, text in enumerate(hit["text"].split("\n"), hit["line"]):
        if output.is_terminal():
            _print_numbered(number, len(str(hit["end_line"])), text)
        else:
            output.line(text)


def _print_numbered(number: int, digits: int, *parts: object) -> None:
    output.line(paint(f"{number:>{digits}}", "number"), "  ", *parts)


def _rows(answer: Wire) -> Iterator[tuple[str, int, Wire | str]]:
    """Each hit, and each line of context around it that is not shown otherwise, with its path and line."""
    results = answer["results"]
    shown = {(hit.get("root"), hit["path"], hit["line"]) for hit in results}
    for hit in results:
        path, before = path_of(answer, hit), hit.get("before", [])
        for number, row in enumerate([*before, hit, *hit.get("after", [])], hit["line"] - len(before)):
            if row is hit or (hit.get("root"), hit["path"], number) not in shown:
                shown.add((hit.get("root"), hit["path"], number))
                yield path, number, row


def _piped(answer: Wire) -> None:
    for path, number, row in _rows(answer):
        if isinstance(row, str):
            output.line(f"{path}-{number}- {row}")
        else:
            output.line(f"{path}:{number}:{row['column']}: ", row["text"].partition("\n")[0], _branches(row))


def _grouped(answer: Wire, remark: Callable[[Wire], str]) -> None:
    digits = len(
        str(max((hit["end_line"] + len(hit.get("after", ())) for hit in answer["results"]), default=0))
    )
    last_path, runs_on = "", False
    for path, number, row in _rows(answer):
        if last_path and (path != last_path or runs_on):
            output.line()
        if path != last_path:
            output.line(paint(last_path := path, "path"))
        if isinstance(row, str):
            _print_numbered(number, digits, paint(row, "dim"))
            continue
        (_, first), *rest = best_lines(row, _SNIPPET_LINES)
        aside = paint(_aside(remark(row)) + _branches(row), "dim")
        _print_numbered(number, digits, *_highlighted(row, number, first), aside)
        for following, text in rest:
            _print_numbered(following, digits, *_highlighted(row, following, text))
        runs_on = bool(rest)


def _highlighted(hit: Wire, line: int, text: str) -> Iterator[object]:
    """A ranked hit marks the query's words. Any other is itself the match."""
    own = [(hit["line"], hit["column"], hit["end_column"])] if hit["line"] == hit["end_line"] else []
    done, cut = 0, hit.get("text_column", 1) if line == hit["line"] else 1
    for number, column, end_column in hit.get("marks", own):
        if number == line and column - cut >= done:
            yield text[done : column - cut]
            yield paint(text[column - cut : end_column - cut], "match")
            done = end_column - cut
    yield text[done:]


def _branches(hit: Wire) -> str:
    return _aside(", ".join(hit.get("branches", ())))


def _aside(text: str) -> str:
    return f"  [{text}]" if text else ""
