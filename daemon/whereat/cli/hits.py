"""Prints an answer's hits: one line each in a pipe, and grouped by file on a terminal."""

from __future__ import annotations

import os

from whereat.cli import output, screen
from whereat.cli.output import paint
from whereat.protocol.errors import did_you_mean
from whereat.protocol.snippets import best_lines

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import Namespace
    from collections.abc import Callable, Iterator, Mapping, Sequence
    from typing import Any

    from whereat.cli.screen import Layout, Line

    Wire = Mapping[str, Any]


def show(
    args: Namespace,
    answer: Wire,
    remark: Callable[[Wire], str] = lambda hit: "",
    on_terminal: Callable[[Wire], None] | None = None,
    in_pipe: Callable[[Wire], None] | None = None,
) -> int:
    """Print the hits and the notes, and return the exit status. A terminal gets `remark` beside each hit."""

    def render() -> None:
        if not output.is_terminal():
            (in_pipe or _piped)(answer)
        elif on_terminal:
            on_terminal(answer)
        else:
            output.print_lines(grouped(answer, remark)(answer["results"], screen.SNIPPET_LINES))

    status = output.report(args, answer, render, bool(answer["results"]))
    note_gaps(args, answer)
    if names := answer.get("suggestions"):
        output.note(f"Nothing found. {did_you_mean(names)}")
    elif status and output.is_terminal() and not args.json:
        output.note("Nothing found.")
    return status


def show_ranked(
    args: Namespace,
    answer: Wire,
    layout: Layout,
    notes: Sequence[str] = (),
    in_pipe: Callable[[Wire], None] | None = None,
) -> int:
    """As `show`, for hits that are best first. On a terminal the best stays in view, above the `notes`."""
    status, results = 0, answer["results"]

    def notes_after(shown: int) -> list[str]:
        return [*gaps(args, answer, shown), *notes]

    if args.json or not (results and output.is_terminal()):
        status, ending = show(args, answer, on_terminal=lambda answer: None, in_pipe=in_pipe), notes
    elif args.limit is None:
        lines, shown = screen.fitted(results, layout, notes_after)
        output.print_lines(lines)
        ending = notes_after(shown)
    else:
        lines, ending = layout(results, screen.SNIPPET_LINES), notes_after(len(results))
        if len(results) > 1 and not screen.fits(lines, ending):
            lines, ending = layout(results[::-1], screen.SNIPPET_LINES), [screen.REVERSED, *ending]
        output.print_lines(lines)
    for text in ending:
        output.note(text)
    return status


def note_gaps(args: Namespace, answer: Wire) -> None:
    for text in gaps(args, answer, len(answer.get("results", ()))):
        output.note(text)


def gaps(args: Namespace, answer: Wire, shown: int, raising: str = "-n") -> Iterator[str]:
    """The notes that say that an answer is incomplete, or that there are more hits than those `shown`."""
    found, following = len(answer.get("results", ())), (getattr(args, "offset", None) or 0) + shown
    if shown < found:
        left_out = f"{found - shown}{'+' if answer['truncated'] else ''} more"
        yield f"{left_out} did not fit the terminal. Give -n {found}, or go on with --offset {following}."
    elif answer.get("truncated"):
        yield f"There is more. Raise {raising}, or go on with --offset {following}."
    if files := answer.get("pending", {}).get("files"):
        yield f"The answer may be incomplete, with {output.count(files, 'file')} still being indexed."


def path_of(answer: Wire, hit: Wire) -> str:
    """A hit's path from the current folder."""
    return os.path.relpath(os.path.join(_exact(hit, "root") or _exact(answer, "root"), _exact(hit, "path")))


def _exact(values: Wire, key: str) -> str:
    return os.fsdecode(values.get(f"{key}_bytes") or values.get(key) or "")


def text_lines(hit: Wire) -> Iterator[Line]:
    """All of a hit's lines: numbered on a terminal, and as they are in a pipe."""
    for number, text in enumerate(hit["text"].split("\n"), hit["line"]):
        if output.is_terminal():
            yield _numbered(number, len(str(hit["end_line"])), text)
        else:
            yield (text,)


def _numbered(number: int, digits: int, *parts: object) -> Line:
    return paint(f"{number:>{digits}}", "number"), "  ", *parts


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


def grouped(answer: Wire, remark: Callable[[Wire], str]) -> Layout:
    """The layout that has hits under their file's path, each with its `remark`."""
    return lambda hits, snippet_lines: list(_grouped({**answer, "results": hits}, remark, snippet_lines))


def _grouped(answer: Wire, remark: Callable[[Wire], str], snippet_lines: int) -> Iterator[Line]:
    digits = len(
        str(max((hit["end_line"] + len(hit.get("after", ())) for hit in answer["results"]), default=0))
    )
    last_path, runs_on = "", False
    for path, number, row in _rows(answer):
        if last_path and (path != last_path or runs_on):
            yield ()
        if path != last_path:
            yield (paint(last_path := path, "path"),)
        if isinstance(row, str):
            yield _numbered(number, digits, paint(row, "dim"))
            continue
        (_, first), *rest = best_lines(row, snippet_lines)
        aside = paint(_aside(remark(row)) + _branches(row), "dim")
        yield _numbered(number, digits, *_highlighted(row, number, first), aside)
        for following, text in rest:
            yield _numbered(following, digits, *_highlighted(row, following, text))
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
