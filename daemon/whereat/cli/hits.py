"""Prints an answer's hits: one line each in a pipe, and grouped by file on a terminal."""

from __future__ import annotations

import os

from whereat.cli import output
from whereat.cli.output import paint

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


def note_gaps(args: Namespace, answer: Wire) -> None:
    """Say so if an answer is cut or incomplete."""
    if answer.get("truncated"):
        shown = len(answer.get("results", ()))
        following = (getattr(args, "offset", None) or 0) + shown
        output.note(f"There is more. Raise -n, or go on with --offset {following}.")
    if files := answer["pending"]["files"]:
        output.note(f"The answer may be incomplete, with {output.count(files, 'file')} still being indexed.")


def path_of(answer: Wire, hit: Wire) -> str:
    """A hit's path from the current folder."""
    path = os.fsdecode(hit["path_bytes"]) if "path_bytes" in hit else hit["path"]
    return os.path.relpath(os.path.join(hit.get("root") or answer["root"], path))


def print_numbered(number: int, digits: int, *parts: object) -> None:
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
            print_numbered(number, digits, paint(row, "dim"))
            continue
        first, *rest = row["text"].split("\n")
        aside = paint(f"  {remark(row)}".rstrip() + _branches(row), "dim")
        print_numbered(number, digits, *([first] if rest else _highlighted(row)), aside)
        for following, text in enumerate(rest[: _SNIPPET_LINES - 1], number + 1):
            print_numbered(following, digits, text)
        runs_on = bool(rest)


def _highlighted(hit: Wire) -> list[object]:
    text, cut = hit["text"], hit.get("text_column", 1)
    start, end = hit["column"] - cut, hit["end_column"] - cut
    if start == 0 and end == len(text):
        return [text]
    return [text[:start], paint(text[start:end], "match"), text[end:]]


def _branches(hit: Wire) -> str:
    return f"  [{', '.join(hit['branches'])}]" if "branches" in hit else ""
