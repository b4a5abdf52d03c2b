"""Prints an answer's hits: one line each in a pipe, and grouped by file on a terminal."""

from __future__ import annotations

import os

from whereat.cli import output, screen
from whereat.cli.output import paint
from whereat.protocol.errors import did_you_mean
from whereat.protocol.gaps import of_any
from whereat.protocol.libraries import title
from whereat.protocol.snippets import best_lines, section_of

TYPE_CHECKING = False
if not TYPE_CHECKING:

    def cast(kind, value):
        """As in `typing`, which is slow to import. It reads a field that only some methods' hits have."""
        return value


if TYPE_CHECKING:
    from argparse import Namespace
    from collections.abc import Callable, Iterator, Sequence
    from typing import cast

    from whereat.cli.screen import Layout, Line
    from whereat.protocol.requests.lookup import BranchHit, GrepHit
    from whereat.protocol.requests.navigation import NavigationAnswer
    from whereat.protocol.requests.search import SearchHit
    from whereat.protocol.results import Answer, Hit, HitT, Origin, WithPath


def show(
    args: Namespace,
    answer: Answer[HitT],
    remark: Callable[[HitT], str] = lambda hit: "",
    on_terminal: Callable[[], None] | None = None,
    in_pipe: Callable[[], None] | None = None,
) -> int:
    """Print the hits and the notes, and return the exit status. A terminal gets `remark` beside each hit."""

    def render() -> None:
        if own := on_terminal if output.is_terminal() else in_pipe:
            own()
        elif output.is_terminal():
            output.print_lines(grouped(answer, remark)(answer["results"], screen.SNIPPET_LINES))
        else:
            _piped(answer)

    status = output.report(args, answer, render, bool(answer["results"]))
    note_gaps(args, answer)
    if status and (names := cast("NavigationAnswer", answer).get("suggestions")):
        output.note(f"Nothing found. {did_you_mean(names)}")
    elif status and output.is_terminal() and not args.json:
        output.note("Nothing found.")
    return status


def show_ranked(
    args: Namespace,
    answer: Answer[HitT],
    layout: Layout[HitT],
    notes: Sequence[str] = (),
    in_pipe: Callable[[], None] | None = None,
) -> int:
    """As `show`, for hits that are best first. On a terminal the best stays in view, above the `notes`."""
    status, results = 0, answer["results"]

    def notes_after(shown: int) -> list[str]:
        return [*gaps(args, answer, shown), *notes]

    if args.json or not (results and output.is_terminal()):
        status, ending = show(args, answer, on_terminal=lambda: None, in_pipe=in_pipe), notes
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


def note_gaps(args: Namespace, answer: Answer[HitT]) -> None:
    for text in gaps(args, answer, len(answer["results"])):
        output.note(text)


def gaps(args: Namespace, answer: Answer[HitT], shown: int, limit_flag: str = "-n") -> Iterator[str]:
    """The notes that say that an answer is incomplete, or that there are more hits than those `shown`."""
    count, following = len(answer["results"]), (args.offset or 0) + shown
    if shown < count:
        left_out = f"{count - shown}{'+' if answer['truncated'] else ''} more"
        yield f"{left_out} did not fit the terminal. Give -n {count}, or go on with --offset {following}."
    elif answer["truncated"]:
        yield more_note(args, shown, limit_flag)
    yield from _pending(answer)


def more_note(args: Namespace, shown: int, limit_flag: str = "-n") -> str:
    """How to see the rest of a list that was cut. `limit_flag` is the flag that limits it."""
    return f"There is more. Raise {limit_flag}, or go on with --offset {(args.offset or 0) + shown}."


def note_pending(answer: Origin) -> None:
    for text in _pending(answer):
        output.note(text)


def _pending(answer: Origin) -> Iterator[str]:
    yield from of_any(answer)
    if files := answer["pending"]["files"]:
        yield f"The answer may be incomplete, with {output.count(files, 'file')} still being indexed."


def path_of(answer: Origin, record: WithPath) -> str:
    """The path of a hit or another record, from the current folder."""
    hit = cast("Hit", record)
    root = hit.get("root_bytes") or hit.get("root") or answer.get("root_bytes") or answer["root"] or ""
    path = os.path.join(os.fsdecode(root), os.fsdecode(hit.get("path_bytes", hit["path"])))
    relative = os.path.relpath(path)
    return path if "library" in hit and relative.startswith("..") else relative


def text_lines(hit: Hit) -> Iterator[Line]:
    """All of a hit's lines: numbered on a terminal, and as they are in a pipe."""
    for number, text in enumerate(hit["text"].split("\n"), hit["line"]):
        if output.is_terminal():
            yield _numbered(number, len(str(hit["end_line"])), text)
        else:
            yield (text,)


def _numbered(number: int, digits: int, *parts: object) -> Line:
    return paint(f"{number:>{digits}}", "number"), "  ", *parts


def _rows(answer: Answer[HitT]) -> Iterator[tuple[str, int, HitT | str]]:
    """Each hit, and each line of context around it that is not shown otherwise, with its path and line."""
    results = answer["results"]
    shown = {(hit.get("root"), hit["path"], hit["line"]) for hit in results}
    for hit in results:
        path, before = path_of(answer, hit), cast("GrepHit", hit).get("before", [])
        rows: list[HitT | str] = [*before, hit, *_after(hit)]
        for number, row in enumerate(rows, hit["line"] - len(before)):
            if row is hit or (hit.get("root"), hit["path"], number) not in shown:
                shown.add((hit.get("root"), hit["path"], number))
                yield path, number, row


def _after(hit: Hit) -> list[str]:
    return cast("GrepHit", hit).get("after", [])


def _piped(answer: Answer[HitT]) -> None:
    for path, number, row in _rows(answer):
        if isinstance(row, str):
            output.line(f"{path}-{number}- {row}")
        elif "page" in row and "\n" in row["text"] and "marks" in row:
            # The top of a page tells nothing.
            number, text = best_lines(cast("SearchHit", row), 2)[-1]
            output.line(f"{path}:{number}:1: ", text, _bracketed(section_of(row)))
        else:
            text, aside = row["text"].partition("\n")[0], _bracketed(section_of(row)) + _branches(row)
            output.line(f"{path}:{number}:{row['column']}: ", text, aside)


def grouped(answer: Answer[HitT], remark: Callable[[HitT], str]) -> Layout[HitT]:
    """The layout that has hits under their file's path, each with its `remark`."""

    def layout(hits: Sequence[HitT], snippet_lines: int) -> list[Line]:
        page: Answer[HitT] = {**answer, "results": list(hits)}
        return list(_grouped(page, remark, snippet_lines))

    return layout


def _grouped(answer: Answer[HitT], remark: Callable[[HitT], str], snippet_lines: int) -> Iterator[Line]:
    digits = len(str(max((hit["end_line"] + len(_after(hit)) for hit in answer["results"]), default=0)))
    last_path, was_multiline = "", False
    libraries_at = {
        path_of(answer, hit): title(hit["library"]) for hit in answer["results"] if "library" in hit
    }
    for path, number, row in _rows(answer):
        if last_path and (path != last_path or was_multiline):
            yield ()
        if path != last_path:
            library = libraries_at.get(path, "")
            yield (
                paint(last_path := path, "path"),
                *([paint(_bracketed(library), "dim")] if library else []),
            )
        if isinstance(row, str):
            yield _numbered(number, digits, paint(row, "dim"))
            continue
        (_, first), *rest = best_lines(cast("SearchHit", row), snippet_lines)
        aside = paint(_bracketed(remark(row) or section_of(row)) + _branches(row), "dim")
        yield _numbered(number, digits, *_highlighted(row, number, first), aside)
        for following, text in rest:
            yield _numbered(following, digits, *_highlighted(row, following, text))
        was_multiline = bool(rest)


def _highlighted(hit: Hit, line: int, text: str) -> Iterator[object]:
    """A ranked hit marks the query's words. Any other is itself the match."""
    own = [[hit["line"], hit["column"], hit["end_column"]]] if hit["line"] == hit["end_line"] else []
    done, cut = 0, hit.get("text_column", 1) if line == hit["line"] else 1
    for number, column, end_column in cast("SearchHit", hit).get("marks", own):
        if number == line and column - cut >= done:
            yield text[done : column - cut]
            yield paint(text[column - cut : end_column - cut], "match")
            done = end_column - cut
    yield text[done:]


def _branches(hit: Hit) -> str:
    return _bracketed(", ".join(cast("BranchHit", hit).get("branches", ())))


def _bracketed(text: str) -> str:
    return f"  [{text}]" if text else ""
