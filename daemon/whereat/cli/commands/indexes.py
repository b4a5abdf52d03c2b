"""`whereat index`, `status` and `branches`."""

from argparse import Namespace
from collections.abc import Mapping
from typing import Any

from whereat.cli import asking, hits, options, output
from whereat.cli.output import paint
from whereat.cli.parser import Parser


def define_index(parser: Parser) -> None:
    parser.runs(_index, examples=["index --wait all", "index --branch v1.0"])
    parser.add_argument(
        "--wait",
        choices=("none", "text", "all"),
        default="text",
        help="return at once, once text and symbols are in (the default), or once the vectors are too",
    )
    options.add_view(parser)


def define_status(parser: Parser) -> None:
    parser.runs(_status, examples=["status", "status build/out.js"])
    parser.add_argument(
        "file", nargs="?", metavar="PATH", help="say whether this file is indexed; exits 1 if not"
    )
    options.add_view(parser)


def define_branches(parser: Parser) -> None:
    parser.runs(_branches)
    options.add_view(parser)


def _index(args: Namespace) -> int:
    status = asking.about_code(args, "index", wait=args.wait)
    return output.report(args, status, lambda: _print_status(status))


def _status(args: Namespace) -> int:
    status = asking.about_code(args, "status", path=args.file and options.absolute(args.file))
    if args.file:
        return output.report(args, status, lambda: _print_file(status), status["file"]["indexed"])
    return output.report(args, status, lambda: _print_status(status))


def _print_status(status: Mapping[str, Any]) -> None:
    pending, model = status["pending"], status["model"]
    waiting = [output.count(pending[f"{noun}s"], noun) for noun in ("file", "vector") if pending[f"{noun}s"]]
    output.fields(
        {
            "root": status["root"],
            "branch": status["branch"],
            "commit": status["commit"],
            **{name: f"{status[name]:,}" for name in ("files", "symbols", "chunks")},
            "languages": output.tally(status["languages"]) or None,
            "skipped": output.tally(status["skipped_reasons"]) or None,
            "pending": paint(", ".join(waiting), "warning") if waiting else "nothing",
            "watcher": status["watcher"],
            "model": model["name"] if model["ready"] else paint(model["reason"], "warning"),
        }
    )


def _print_file(status: Mapping[str, Any]) -> None:
    file = status["file"]
    output.fields(
        {
            "path": hits.path_of(status, file),
            "indexed": paint("yes", "good") if file["indexed"] else paint("no", "warning"),
            **{name: file.get(name) or None for name in ("reason", "language", "encoding")},
        }
    )


def _branches(args: Namespace) -> int:
    listing = asking.call("branches", **options.parameters(args))
    folders = {
        each["branch"]: each["path"] for each in listing["worktrees"] if each["path"] != listing["root"]
    }
    rows = [
        (
            paint(f"* {each['name']}", "good") if each["current"] else f"  {each['name']}",
            paint(each["commit"][:8], "dim"),
            "indexed" if each["indexed"] else "",
            folders.get(each["name"], ""),
        )
        for each in listing["results"]
    ]
    status = output.report(args, listing, lambda: output.table(rows))
    hits.note_gaps(args, listing)
    return status
