"""`whereat deps`, `impact`, `diff`, `cycles`, `importance` and `packages`."""

from __future__ import annotations

import os
import re

from whereat.cli import asking, hits, options, output, pictures
from whereat.cli import graph_forms as forms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import Namespace
    from collections.abc import Callable

    from whereat.cli.parser import Parser
    from whereat.cli.pictures import Record

    Render = Callable[[Record], None]

_TARGET = "a file, a folder, a symbol's name, PATH:NAME or PATH:LINE[:COLUMN]"
_DRAWN = 60
_DIRECTIONS = ("out", "in", "imports", "importers", "callees", "callers", "supertypes", "subtypes")


def define_deps(parser: Parser) -> None:
    examples = [
        "deps shop/tax.py --depth 2",
        "deps Cart.total --direction callers",
        "deps shop --format mermaid",
    ]
    _define_walk(parser.runs(_deps, examples), "out", 1)


def define_impact(parser: Parser) -> None:
    _define_walk(parser.runs(_impact, ["impact Cart.total", "impact shop/tax.py --tests"]), "in", 3)
    _add_tests(parser)


def define_diff(parser: Parser) -> None:
    parser.runs(_diff, ["diff", "diff v1.0 v2.0 --direct", "diff HEAD --tests"])
    parser.add_argument("base", nargs="?", metavar="BASE", help="default: the remote's default branch")
    parser.add_argument("head", nargs="?", metavar="HEAD", help="default: the working tree")
    parser.add_argument("--direct", action="store_true", help="compare with BASE itself, not the merge base")
    parser.add_argument("--depth", type=int, metavar="N", help="look for tests N steps away (default: 3)")
    _add_tests(parser)
    _add_format(parser)


def define_cycles(parser: Parser) -> None:
    parser.runs(_cycles, ["cycles", "cycles shop/cart.py --format mermaid"])
    parser.add_argument("target", nargs="?", metavar="PATH", help="only cycles through this file or folder")
    parser.add_argument("--include-deferred", action="store_true", help="count imports inside functions too")
    _add_format(parser)


def define_importance(parser: Parser) -> None:
    parser.runs(_importance, ["importance", "importance shop -n 5"])
    parser.add_argument("target", nargs="?", metavar="PATH", help="only the files of this folder")
    options.add_view(parser)
    parser.set_defaults(limit=20)


def define_packages(parser: Parser) -> None:
    parser.runs(_packages, ["packages", "packages requests"])
    parser.add_argument("name", nargs="?", metavar="NAME", help="list the files that use this package")
    _add_format(parser)


def _define_walk(parser: Parser, direction: str, depth: int) -> None:
    parser.add_argument("target", metavar="TARGET", help=_TARGET)
    parser.add_argument(
        "-d",
        "--direction",
        choices=_DIRECTIONS,
        metavar="WAY",
        help=f"out: what it needs; in: what needs it; or {', '.join(_DIRECTIONS[2:])} (default: {direction})",
    )
    parser.add_argument("--depth", type=int, metavar="N", help=f"follow N steps (default: {depth})")
    parser.add_argument(
        "--min-certainty", choices=("resolved", "likely", "name_only"), help="of references (default: likely)"
    )
    _add_format(parser)


def _add_format(parser: Parser) -> None:
    parser.add_argument(
        "--format", choices=("tree", "list", "mermaid"), help="default: tree on a terminal, list in a pipe"
    )
    options.add_view(parser)


def _add_tests(parser: Parser) -> None:
    parser.add_argument("--tests", action="store_true", help="print only the paths of the tests to run")


def _deps(args: Namespace) -> int:
    answer = _ask_walk(args, "dependencies")
    return _show(args, answer, pictures.tree, forms.walk_picture)


def _impact(args: Namespace) -> int:
    return _show(args, _ask_walk(args, "impact"), forms.impact_tree, forms.walk_picture)


def _diff(args: Namespace) -> int:
    answer = asking.about_code(
        args, "diff", base=args.base, head=args.head, direct=args.direct, depth=args.depth
    )
    if not answer["files"] and not args.json:
        output.note(f"Nothing has changed since {forms.base_of(answer)}.")
    return _show(args, answer, forms.diff_tree, forms.diff_picture, forms.diff_list)


def _cycles(args: Namespace) -> int:
    target = args.target and options.absolute(args.target)
    answer = asking.about_code(args, "cycles", target=target, include_deferred=args.include_deferred)
    return _show(args, answer, forms.cycles_tree, forms.cycles_picture, forms.cycles_list)


def _importance(args: Namespace) -> int:
    answer = asking.about_code(args, "importance", target=args.target and options.absolute(args.target))
    return _show(
        args,
        answer | {"truncated": answer["truncated"] and args.json},
        forms.ranks,
        forms.ranks,
        forms.ranks_list,
    )


def _packages(args: Namespace) -> int:
    answer = asking.about_code(args, "packages", name=args.name)
    if args.name:
        return _show(args, answer, forms.package_users, forms.packages_picture, forms.package_uses)
    return _show(args, answer, forms.packages_table, forms.packages_picture)


def _ask_walk(args: Namespace, method: str) -> Record:
    path = args.target if os.path.lexists(args.target) else re.sub(r":[^/]+$", "", args.target)
    rest = args.target.removeprefix(path)
    is_path = "/" in path or os.path.lexists(path)
    if args.limit is None and _form(args) != "list" and not args.json:
        args.limit = _DRAWN
    answer: Record = asking.about_code(
        args,
        method,
        target=options.absolute(path) + rest if is_path else args.target,
        direction=args.direction,
        depth=args.depth,
        min_certainty=args.min_certainty,
    )
    return answer


def _form(args: Namespace) -> str:
    return getattr(args, "format", None) or ("tree" if output.is_terminal() else "list")


def _show(
    args: Namespace, answer: Record, tree: Render, picture: Render, listing: Render | None = None
) -> int:
    found = answer["results"] or answer.get("files")
    render = {"tree": tree, "mermaid": picture, "list": listing or forms.hit_list}[_form(args)]
    if getattr(args, "tests", False):
        render, found = forms.test_paths, answer["tests"]
    status = output.report(args, answer, lambda: render(answer), bool(found))
    hits.note_gaps(args, {**answer, "truncated": answer["truncated"] and render is not forms.test_paths})
    if unfollowed := answer.get("unfollowed"):
        output.note(f"To answer in time, the search stopped at {output.count(unfollowed, 'place')}.")
    return status
