"""Prints an answer's hits: one line each in a pipe, and grouped by file on a terminal."""

from __future__ import annotations

import os

from whereat.cli import output
from whereat.cli.output import paint

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import Namespace
    from collections.abc import Callable, Mapping
    from typing import Any

    Label = Callable[[Mapping[str, Any]], str]

_SNIPPET_LINES = 8


def show(args: Namespace, answer: Mapping[str, Any], label: Label | None = None) -> int:
    """Print the hits and the notes, and return the exit status. `label` gives a remark to put beside a hit."""
    render = _grouped if output.is_terminal() else _piped
    status = output.report(args, answer, lambda: render(answer, label), bool(answer["results"]))
    note_gaps(args, answer)
    return status


def note_gaps(args: Namespace, answer: Mapping[str, Any]) -> None:
    """Say so if an answer is cut or incomplete."""
    if answer.get("truncated"):
        shown = len(answer.get("results", ()))
        following = (getattr(args, "offset", None) or 0) + shown
        output.note(f"There is more than these {shown:,}. Raise -n, or go on with --offset {following}.")
    if files := answer["pending"]["files"]:
        output.note(f"The answer may be incomplete, with {output.count(files, 'file')} still being indexed.")


def path_of(answer: Mapping[str, Any], hit: Mapping[str, Any]) -> str:
    """A hit's path from the current folder."""
    path = os.fsdecode(hit["path_bytes"]) if "path_bytes" in hit else hit["path"]
    return os.path.relpath(os.path.join(hit.get("root") or answer["root"], path))


def _piped(answer: Mapping[str, Any], label: Label | None) -> None:
    for hit in answer["results"]:
        first_line = hit["text"].partition("\n")[0]
        output.line(f"{path_of(answer, hit)}:{hit['line']}:{hit['column']}: {first_line}")


def _grouped(answer: Mapping[str, Any], label: Label | None) -> None:
    digits = len(str(max((hit["end_line"] for hit in answer["results"]), default=0)))
    previous = None
    for hit in answer["results"]:
        if (path := path_of(answer, hit)) != previous:
            if previous:
                output.line()
            output.line(paint(previous := path, "path"))
        first, *rest = hit["text"].removesuffix("\n").split("\n")
        remark = label(hit) if label else ""
        output.line(
            paint(f"{hit['line']:>{digits}}", "number"), "  ", first, paint(remark and f"  {remark}", "dim")
        )
        for number, text in enumerate(rest[: _SNIPPET_LINES - 1], hit["line"] + 1):
            output.line(paint(f"{number:>{digits}}", "number"), "  ", text)
