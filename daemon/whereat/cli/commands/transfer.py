"""`whereat export` and `whereat import`: an index as one file to carry."""

import os
from argparse import Namespace
from typing import Any

from whereat.cli import asking, options, output
from whereat.cli.parser import Parser


def define_export(parser: Parser) -> None:
    parser.runs(_export, examples=["export index.whereat", "export --branch v2 v2.whereat"])
    parser.add_argument("file", metavar="FILE", help="the file to write")
    parser.add_argument("-b", "--branch", metavar="REV", help="a branch, tag or commit (default: HEAD)")
    parser.add_argument("--no-wait", action="store_true", help="take only the vectors that are ready")


def define_import(parser: Parser) -> None:
    parser.runs(_import, examples=["import index.whereat"])
    parser.add_argument("file", metavar="FILE", help="a file that `whereat export` wrote")
    parser.add_argument(
        "-b", "--branch", metavar="REV", help="what to seed (default: the export's commit, or HEAD)"
    )


def _export(args: Namespace) -> int:
    wait = "text" if args.no_wait else "all"
    result = asking.about_code(args, "export", file=os.path.abspath(args.file), wait=wait)
    return _report(args, result, "Exported")


def _import(args: Namespace) -> int:
    # Not `about_code`: to show progress it would start the indexing that this is to save.
    folder, file = options.current_folder(), os.path.abspath(args.file)
    return _report(args, asking.call("import", root=folder, file=file, branch=args.branch), "Imported")


def _report(args: Namespace, result: dict[str, Any], done: str) -> int:
    for note in result["notes"]:
        output.note(note)
    files, vectors = output.count(result["files"], "file"), output.count(result["vectors"], "vector")
    return output.report(args, result, lambda: output.line(f"{done} {files} and {vectors}."))
