"""`whereat files`, `outline` and `get`."""

from __future__ import annotations

import os

from whereat.cli import asking, flags, hits, options, output
from whereat.cli.output import paint
from whereat.protocol import methods

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import Namespace
    from collections.abc import Sequence

    from whereat.cli.parser import Parser
    from whereat.protocol.requests.lookup import GetAnswer, OutlineAnswer
    from whereat.protocol.results import Hit


def define_files(parser: Parser) -> None:
    parser.runs(_files, examples=["files hashers", "files auth mdl --branch v5.1", "files --lang ts"])
    parser.add_argument(
        "words",
        nargs="*",
        metavar="QUERY",
        help="characters of the path, in their order; none lists all files",
    )
    flags.add(parser, methods.FILES)


def define_outline(parser: Parser) -> None:
    parser.runs(_outline, examples=["outline shop/cart.py --branch main"])
    parser.add_argument("file", metavar="PATH")
    flags.add(parser, methods.OUTLINE)


def define_get(parser: Parser) -> None:
    parser.runs(_get, examples=["get shop/cart.py:10-40", "get README.md --branch v1.0"])
    parser.add_argument("place", metavar="PATH[:A-B]", help="a file; :A is one line, and :A- runs to the end")
    flags.add(parser, methods.GET)


def _files(args: Namespace) -> int:
    if not args.words and args.limit is None:
        args.limit = options.ALL_RESULTS
    answer = asking.about_code(args, methods.FILES, query=" ".join(args.words))

    def layout(files: Sequence[Hit], snippet_lines: int = 0) -> list[Sequence[object]]:
        return [[paint(hits.path_of(answer, hit), "path")] for hit in files]

    def print_all() -> None:
        output.print_lines(layout(answer["results"]))

    if args.words:
        return hits.show_ranked(args, answer, layout, in_pipe=print_all)
    return hits.show(args, answer, on_terminal=print_all, in_pipe=print_all)


def _outline(args: Namespace) -> int:
    answer = asking.about_code(args, methods.OUTLINE, path=options.file(args.file, args.library))
    return hits.show(args, answer, on_terminal=lambda: _print_tree(answer))


def _print_tree(answer: OutlineAnswer) -> None:
    output.table(
        (
            paint("{}-{}".format(*hit["span"]), "number"),
            paint(hit["kind"], "kind"),
            "  " * hit["depth"] + (hit["signature"] or hit["name"]),
        )
        for hit in answer["results"]
    )


def _get(args: Namespace) -> int:
    answer = asking.about_code(args, methods.GET, **_place(args.place, args.library))
    status = output.report(args, answer, lambda: _print_lines(answer))
    hits.note_pending(answer)
    if answer["truncated"]:
        following = answer["results"][0]["end_line"] + 1
        output.note(f"There is more. Raise -n, or go on from line {following}.")
    return status


def _place(typed: str, library: str | None) -> dict[str, object]:
    path, _, lines = typed.rpartition(":")
    first, dash, last = lines.partition("-")
    if not (path and first.isdecimal() and (last or "0").isdecimal()) or os.path.lexists(typed):
        return {"path": options.file(typed, library)}
    end = int(last) if last else None if dash else int(first)
    return {"path": options.file(path, library), "line": int(first), "end_line": end}


def _print_lines(answer: GetAnswer) -> None:
    if (hit := answer["results"][0])["total_lines"]:
        output.print_lines(hits.text_lines(hit))
