"""`whereat grep` and `whereat ast`."""

from __future__ import annotations

import os

from whereat.cli import asking, flags, hits, options, output
from whereat.cli.output import paint
from whereat.protocol import methods
from whereat.protocol.errors import WhereatError
from whereat.protocol.worktrees import real_path, top_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import Namespace
    from collections.abc import Iterator, Sequence

    from whereat.cli.parser import Parser
    from whereat.protocol.requests.lookup import GrepAnswer

_MISTAKES = ("no such file", "outside the root")


def define_grep(parser: Parser) -> None:
    parser.runs(
        _grep,
        examples=[
            "grep 'def \\w+_password' src tests --context 2",
            "grep --count TODO -g '*.py'",
            "grep -F --branch main -- --no-input",
        ],
    )
    parser.add_argument(
        "pattern", metavar="PATTERN", help="in RE2's syntax: no backreferences or look-around"
    )
    parser.add_argument(
        "paths",
        nargs="*",
        default=[],
        metavar="PATH",
        help="files or folders (default: the whole repository)",
    )
    parser.add_argument("-F", "--fixed-strings", action="store_true", help="take the pattern as plain text")
    parser.add_argument("-r", "-R", "-E", action="store_true", help="accepted, as grep needs them; no effect")
    flags.add(parser, methods.GREP)


def define_ast(parser: Parser) -> None:
    parser.runs(_ast, examples=["ast '$X.filter($$$).count()' --lang python"])
    parser.add_argument(
        "pattern", metavar="PATTERN", help="code in which $X stands for one node, and $$$ for many"
    )
    flags.add(parser, methods.AST)


def _grep(args: Namespace) -> int:
    by_file = args.count or args.files_with_matches
    if by_file and args.limit is None:
        args.limit = options.ALL_RESULTS
    # A link that is named is followed, as grep does. On another revision it may be no link.
    within = [options.absolute(path) if args.branch else os.path.realpath(path) for path in args.paths]
    where = {"within": within, "root": _root_for(within, args.branch)} if within else {}
    if args.library:
        where = {"within": [options.file(path, args.library) for path in args.paths]}
    answer = asking.about_code(
        args, methods.GREP, pattern=args.pattern, regex=not args.fixed_strings, **where
    )

    def print_files() -> None:
        output.print_lines(_file_lines(args, answer))

    render = print_files if by_file else None
    status = hits.show(args, answer, on_terminal=render, in_pipe=render)
    return _report_not_indexed(answer) or status


def _root_for(paths: list[str], branch: str | None) -> str:
    """Paths that all lie in another repository are searched there. A submodule's `branch` is its parent's."""
    folder, here = os.path.commonpath(paths), options.current_folder()
    while not os.path.isdir(folder):
        folder = os.path.dirname(folder)
    if os.path.commonpath([folder, here]) == folder or (branch and _is_in_submodule(folder, here)):
        return here
    return folder


def _is_in_submodule(folder: str, here: str) -> bool:
    top, parent = top_of(real_path(folder)), top_of(real_path(here))
    if not (top and parent and top.startswith(parent + "/")):
        return False
    submodules = asking.call(methods.STATUS, root=parent, wait_ms=0).get("submodules", ())
    return any(top == f"{parent}/{each['path']}" for each in submodules)


def _file_lines(args: Namespace, answer: GrepAnswer) -> Iterator[Sequence[object]]:
    paths = [hits.path_of(answer, hit) for hit in answer["results"]]
    if args.count and len(args.paths) == 1 and _is_file(args.paths[0], paths):
        yield (answer["total"],)
        return
    for path, hit in zip(paths, answer["results"], strict=True):
        yield paint(path, "path"), f":{hit['count']}" if args.count else ""


def _is_file(typed: str, matching: list[str]) -> bool:
    """A file of another revision need not be on the disk."""
    return os.path.isfile(typed) or matching == [os.path.relpath(typed)]


def _report_not_indexed(answer: GrepAnswer) -> int:
    """A path that leads nowhere is an error, as in grep. One that is ignored, which `*` may name, is not."""
    status = 0
    for each in answer.get("not_indexed", ()):
        message = f"{hits.path_of(answer, each)} was not searched: {each['reason']}."
        if each["reason"] in _MISTAKES:
            output.problem(WhereatError("not_found", message))
            status = 2
        else:
            output.note(message)
    return status


def _ast(args: Namespace) -> int:
    return hits.show(args, asking.about_code(args, methods.AST, pattern=args.pattern))
