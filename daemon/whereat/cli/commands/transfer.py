"""`whereat export` and `whereat import`: an index as one file to carry."""

from __future__ import annotations

import os

from whereat.cli import asking, flags, options, output
from whereat.protocol import methods

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import Namespace

    from whereat.cli.parser import Parser
    from whereat.protocol.requests.lookup import ExportAnswer, ImportAnswer


def define_export(parser: Parser) -> None:
    parser.runs(_export, examples=["export index.whereat", "export --branch v2 v2.whereat"])
    parser.add_argument("file", metavar="FILE", help="the file to write")
    flags.add(parser, methods.EXPORT, only=["branch"])
    parser.add_argument("--no-wait", action="store_true", help="take only the vectors that are ready")


def define_import(parser: Parser) -> None:
    parser.runs(_import, examples=["import index.whereat"])
    parser.add_argument("file", metavar="FILE", help="a file that `whereat export` wrote")
    flags.add(parser, methods.IMPORT, only=["branch"])


def _export(args: Namespace) -> int:
    wait = "text" if args.no_wait else "all"
    result = asking.about_code(args, methods.EXPORT, file=os.path.abspath(args.file), wait=wait)
    return _report(args, result, "Exported")


def _import(args: Namespace) -> int:
    # Not `about_code`: to show progress it would start the indexing that this is to save.
    folder, file = options.current_folder(), os.path.abspath(args.file)
    return _report(args, asking.call(methods.IMPORT, root=folder, file=file, branch=args.branch), "Imported")


def _report(args: Namespace, result: ExportAnswer | ImportAnswer, done: str) -> int:
    for note in result["notes"]:
        output.note(note)
    files, vectors = output.count(result["files"], "file"), output.count(result["vectors"], "vector")
    return output.report(args, result, lambda: output.line(f"{done} {files} and {vectors}."))
