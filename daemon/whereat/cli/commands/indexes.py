"""`whereat index`, `status` and `branches`."""

from __future__ import annotations

from whereat.cli import asking, flags, hits, options, output
from whereat.cli.output import paint
from whereat.protocol import methods

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import Namespace

    from whereat.cli.parser import Parser
    from whereat.protocol.requests.indexes import IndexStatus, Status


def define_index(parser: Parser) -> None:
    parser.runs(_index, examples=["index --wait all", "index --branch v1.0"])
    flags.add(parser, methods.INDEX)
    parser.set_defaults(wait="text")


def define_status(parser: Parser) -> None:
    parser.runs(_status, examples=["status", "status build/out.js"])
    parser.add_argument(
        "file", nargs="?", metavar="PATH", help="say whether this file is indexed; exits 1 if not"
    )
    flags.add(parser, methods.STATUS)


def define_branches(parser: Parser) -> None:
    parser.runs(_branches)
    flags.add(parser, methods.BRANCHES)


def _index(args: Namespace) -> int:
    status = asking.about_code(args, methods.INDEX)
    if not status.get("edges_resolved", True):
        output.note(
            "Not all edges are resolved. Raise --wait-ms, or `edge_budget` if the tree has more code."
        )
    return output.report(args, status, lambda: _print_status(status))


def _status(args: Namespace) -> int:
    status = asking.about_code(args, methods.STATUS, path=args.file and options.absolute(args.file))
    if args.file:
        return output.report(args, status, lambda: _print_file(status), status["file"]["indexed"])
    return output.report(args, status, lambda: _print_status(status))


def _print_status(status: IndexStatus) -> None:
    pending, model = status["pending"], status["model"]
    counts = {"file": pending["files"], "vector": pending["vectors"]}
    waiting = [output.count(number, noun) for noun, number in counts.items() if number]
    output.fields(
        {
            "root": status["root"],
            "branch": status["branch"],
            "commit": status["commit"],
            "files": f"{status['files']:,}",
            "symbols": f"{status['symbols']:,}",
            "chunks": f"{status['chunks']:,}",
            "languages": output.tally(status["languages"]) or None,
            "skipped": output.tally(status["skipped_reasons"]) or None,
            "submodules": ", ".join(_submodules(status)) or None,
            "pending": paint(", ".join(waiting), "warning") if waiting else "nothing",
            "watcher": status["watcher"],
            "model": model["name"] if model["ready"] else paint(model["reason"], "warning"),
        }
    )


def _submodules(status: IndexStatus) -> list[str]:
    return [
        hits.path_of(status, each) + ("" if each["searched"] else f" ({each['reason']})")
        for each in status.get("submodules", ())
    ]


def _print_file(status: Status) -> None:
    file = status["file"]
    line, pages = file["syntax_error"], ", ".join(map(str, file["pages_without_text"]))
    output.fields(
        {
            "path": hits.path_of(status, file),
            "indexed": paint("yes", "good") if file["indexed"] else paint("no", "warning"),
            "reason": file["reason"] or None,
            "language": file["language"] or None,
            "encoding": file["encoding"] or None,
            "syntax error": line
            and paint(f"line {line}; symbols and references near it may be missing", "warning"),
            "pages without text": paint(f"{pages}; run OCR on any that are scanned", "warning")
            if pages
            else None,
        }
    )


def _branches(args: Namespace) -> int:
    listing = asking.call(
        methods.BRANCHES, **flags.given(args, methods.BRANCHES), root=options.current_folder()
    )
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
    if listing["truncated"]:
        output.note(hits.more_note(args, len(rows)))
    return status
