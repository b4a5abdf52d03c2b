"""`whereat rename` and `unused`."""

from __future__ import annotations

import os
import sys

from whereat.cli import asking, flags, hits, options, output
from whereat.cli.pictures import place_of
from whereat.protocol import gaps, methods

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import Namespace

    from whereat.cli.parser import Parser
    from whereat.protocol.requests.edits import RenameAnswer

_PLACES_SHOWN = 20
_LINE_SHOWN = 120


def define_rename(parser: Parser) -> None:
    parser.runs(_rename, ["rename Cart.total grand_total | git apply", "rename shop/tax.py:3:10 country"])
    parser.add_argument("target", metavar="TARGET", help="a symbol's name, PATH:NAME or PATH:LINE[:COLUMN]")
    parser.add_argument("new_name", metavar="NEW_NAME")
    flags.add(parser, methods.RENAME, only=("min_certainty", "branch", "wait_ms"))


def define_unused(parser: Parser) -> None:
    parser.runs(_unused, ["unused", "unused shop --include-api"])
    parser.add_argument("target", nargs="?", metavar="PATH", help="only those in this file or folder")
    flags.add(parser, methods.UNUSED)


def _unused(args: Namespace) -> int:
    answer = asking.about_code(args, methods.UNUSED, target=args.target and options.absolute(args.target))
    status = hits.show(args, answer, lambda hit: hit["kind"])
    if answer["left_out"] and not args.json:
        output.note(
            f"Nothing names these either, but they were left out: {output.tally(answer['left_out'])}."
        )
    return status


def _rename(args: Namespace) -> int:
    target = options.target(args.target)
    answer = asking.about_code(
        args, methods.RENAME, target=target, new_name=args.new_name, patch=not args.json
    )
    status = output.report(args, answer, lambda: _print_patch(answer))
    if not args.json:
        for heading, places in gaps.of_rename(answer):
            output.note(heading)
            for hit in places[:_PLACES_SHOWN]:
                text = hit["text"].strip()
                text = text[:_LINE_SHOWN] + "…" * (len(text) > _LINE_SHOWN)
                output.aside(f"  {place_of(answer, hit)}:{hit['column']}: {text}")
            if places[_PLACES_SHOWN:]:
                output.aside("  and more, which --json lists")
        for text in answer["warnings"]:
            output.note(text)
    return status


def _print_patch(answer: RenameAnswer) -> None:
    outside = [file for file in answer["patch"] if hits.path_of(answer, file).startswith("../")]
    diffs = [file["diff"] for file in answer["patch"]]
    if outside:
        # In a subfolder git passes over the files outside it without a word, and would apply half a rename.
        # Without git's own header they make it fail there, and the patch is still whole at the top.
        diffs = [_plain(file["diff"]) if file in outside else file["diff"] for file in answer["patch"]]
    if output.is_terminal():
        output.lines(b"".join(diffs).decode(errors="replace"))
    else:
        sys.stdout.buffer.write(b"".join(diffs))
    if outside:
        top = os.path.relpath(os.fsdecode(answer.get("root_bytes") or answer["root"] or ""))
        output.note(f"The patch reaches outside this folder. Apply it with `git -C {top} apply`.")


def _plain(diff: bytes) -> bytes:
    rest = diff.partition(b"\n")[2]
    return rest if rest.startswith(b"--- ") else diff
