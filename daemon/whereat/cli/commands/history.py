"""`whereat log` and `blame`."""

from __future__ import annotations

import os
import re

from whereat.cli import asking, flags, hits, options, output
from whereat.cli.output import paint
from whereat.protocol import commit_words, methods
from whereat.protocol.commit_words import SHORT_ID, byline, change_of, day, name_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import Namespace
    from collections.abc import Iterator

    from whereat.cli.parser import Parser
    from whereat.cli.screen import Line
    from whereat.protocol.requests.history import BlameAnswer, BlameHit, CommitHit, LogAnswer

_TARGET = "a symbol's name, a file, a folder, PATH:NAME, PATH:LINE or PATH:FIRST-LAST; it may be gone"
_PATCH_STYLES = {"+": "good", "-": "bad", "@": "kind"}
_FILES_NAMED = 3
# With more commits than this, `blame` shows their subjects alone.
_MOST_MESSAGES = 3


def define_log(parser: Parser) -> None:
    examples = [
        "log QuerySet.filter --patch",
        "log shop/tax.py:10-20",
        'log --query "why did sessions stop using pickle"',
    ]
    parser.runs(_log, examples)
    parser.add_argument("target", nargs="?", metavar="TARGET", help=_TARGET)
    parser.add_argument(
        "-q", "--query", metavar="WORDS", help="rank commits by words and meaning; - reads stdin"
    )
    flags.add(parser, methods.LOG)
    parser.set_defaults(wait_ms=None)


def define_blame(parser: Parser) -> None:
    parser.runs(_blame, ["blame shop/tax.py:12", "blame shop/tax.py:10-20 --branch v1.0"])
    parser.add_argument("place", metavar="PATH", help="a file, PATH:LINE or PATH:FIRST-LAST")
    flags.add(parser, methods.BLAME)


def _log(args: Namespace) -> int:
    query = args.query and options.query([args.query])
    if args.wait_ms is None and not query:
        args.wait_ms = flags.UNTIL_DONE_MS
    answer = asking.about_code(
        args, methods.LOG, target=args.target and options.target(args.target), query=query
    )
    notes = list(commit_words.of_log(answer))
    if len(answer["targets"]) > 1:
        notes.insert(0, f"That name means several things: {', '.join(answer['targets'])}.")
    return show_commits(args, answer, notes)


def show_commits(args: Namespace, answer: LogAnswer, notes: list[str]) -> int:
    """Also for the hits that `search` takes from history."""

    def render() -> None:
        output.print_lines(_log_lines(answer))

    status = hits.show(args, answer, on_terminal=render, in_pipe=render)
    for note in notes:
        output.note(note)
    return status


def _log_lines(answer: LogAnswer) -> Iterator[Line]:
    """In a pipe a commit is one line, with tabs between its columns."""
    for number, hit in enumerate(answer["results"]):
        place = _place(answer, hit)
        if output.is_terminal():
            yield from [()] if number else []
            yield paint(hit["commit"][:SHORT_ID], "warning"), " ", paint(hit["subject"], "bold")
            yield "  ", paint(byline(hit), "dim")
            if place:
                change = [paint(change_of(hit), "kind"), "  "] if "change" in hit else []
                yield "  ", *change, paint(place, "path"), "  " if name_of(hit) else "", name_of(hit)
        else:
            about = hit["commit"][:SHORT_ID], day(hit["time"]), hit["author"], hit["tag"] or ""
            columns = *about, change_of(hit), place, hit["subject"]
            yield ("\t".join(column.replace("\t", " ") for column in columns),)
        yield from _code(hit, is_last_text=bool(answer.get("gone")) and number == 0)


def _place(answer: LogAnswer, hit: CommitHit) -> str:
    if "files" not in hit and hit["path"]:
        return hits.path_of(answer, hit) + ("" if hit.get("kind") == "file" else f":{hit['line']}")
    named = [
        hits.path_of(answer, file)
        for file in hit.get("files", [])[: _FILES_NAMED if output.is_terminal() else 1]
    ]
    others = hit.get("file_count", 0) - len(named)
    return ", ".join(named) + (f" and {others:,} more" if others and output.is_terminal() else "")


def _code(hit: CommitHit, is_last_text: bool) -> Iterator[Line]:
    margin = "  " if output.is_terminal() else ""
    if "patch" in hit:
        for line in hit["patch"].split("\n")[:-1]:
            yield margin, paint(line, _PATCH_STYLES[line[0]]) if line[0] in _PATCH_STYLES else line
    elif is_last_text and "signature" in hit:
        yield from ((margin, *line) for line in hits.text_lines(hit))
    else:
        return
    if hit.get("patch_truncated" if "patch" in hit else "text_truncated"):
        yield margin, paint(f"… `git show {hit['commit'][:SHORT_ID]}` has the rest.", "dim")


def _blame(args: Namespace) -> int:
    lines = (
        None if os.path.lexists(args.place) else re.fullmatch(r"(.+?):(\d+)(?:[-,](\d+)|:\d+)?:?", args.place)
    )
    path, first, last = lines.groups() if lines else (args.place, None, None)
    span = {"line": first and int(first), "end_line": last and int(last)}
    answer = asking.about_code(args, methods.BLAME, path=options.absolute(path), **span)
    render = _blame_blocks if output.is_terminal() else _blame_rows
    status = output.report(args, answer, lambda: output.print_lines(render(answer)), bool(answer["results"]))
    hits.note_gaps(args, answer)
    for note in commit_words.of_ends(answer):
        output.note(note)
    return status


def _blame_blocks(answer: BlameAnswer) -> Iterator[Line]:
    results, told = answer["results"], set[str]()
    with_bodies = len({hit["commit"] for hit in results}) <= _MOST_MESSAGES
    for number, hit in enumerate(results):
        yield from [()] if number else []
        if commit := hit["commit"]:
            yield paint(_short_id(hit), "warning"), " ", paint(hit["subject"], "bold")
            moved = hit["source"]["path"] != hit["path"]
            source = f", at {hits.path_of(answer, hit['source'])}:{hit['source']['line']}" if moved else ""
            yield "  ", paint(byline(hit) + source, "dim")
            if with_bodies and hit["body"] and commit not in told:
                yield from (("  ", line) for line in hit["body"].split("\n"))
            told.add(commit)
        else:
            yield (paint("Not committed yet", "warning"),)
        yield from (("  ", *line) for line in hits.text_lines(hit))


def _blame_rows(answer: BlameAnswer) -> Iterator[Line]:
    """One for each line, whose text comes last."""
    for hit in answer["results"]:
        about = ["not committed", "", "", "", ""]
        if hit["commit"]:
            about = [_short_id(hit), day(hit["time"]), hit["author"], hit["tag"] or "", hit["subject"]]
        for number, text in enumerate(hit["text"].split("\n"), hit["line"]):
            yield ("\t".join([*(column.replace("\t", " ") for column in about), str(number), text]),)


def _short_id(hit: BlameHit) -> str:
    return str(hit["commit"])[:SHORT_ID] + (" or earlier" if hit.get("or_earlier") else "")
