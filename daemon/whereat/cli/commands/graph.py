"""`whereat deps`, `impact`, `diff`, `cycles`, `importance` and `packages`."""

from __future__ import annotations

from whereat.cli import asking, flags, hits, options, output, pictures
from whereat.cli import graph_forms as forms
from whereat.protocol import gaps, methods

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import Namespace
    from collections.abc import Callable, Iterable
    from typing import TypeVar

    from whereat.cli.parser import Parser
    from whereat.protocol.requests.graph import DiffAnswer, ImpactAnswer
    from whereat.protocol.results import Answer, HitT, Page

    PageT = TypeVar("PageT", bound=Page)
    Render = Callable[[PageT], None]

_TARGET = "a file, a folder, a symbol's name, PATH:NAME or PATH:LINE[:COLUMN]"
_DRAWN = 60


def define_deps(parser: Parser) -> None:
    examples = [
        "deps shop/tax.py --depth 2",
        "deps Cart.total --direction callers",
        "deps shop --format mermaid",
    ]
    _define_walk(parser.runs(_deps, examples), methods.DEPENDENCIES)


def define_impact(parser: Parser) -> None:
    _define_walk(parser.runs(_impact, ["impact Cart.total", "impact shop/tax.py --tests"]), methods.IMPACT)
    _add_tests(parser)


def define_diff(parser: Parser) -> None:
    parser.runs(_diff, ["diff", "diff v1.0..v2.0 --api", "diff HEAD --tests"])
    parser.add_argument(
        "base", nargs="?", metavar="BASE", help="or A..B, or A...B; default: the remote's default branch"
    )
    parser.add_argument("head", nargs="?", metavar="HEAD", help="default: the working tree")
    _add_tests(parser)
    _add_format(parser)
    flags.add(parser, methods.DIFF)


def define_cycles(parser: Parser) -> None:
    parser.runs(_cycles, ["cycles", "cycles shop/cart.py --format mermaid"])
    parser.add_argument("target", nargs="?", metavar="PATH", help="only cycles through this file or folder")
    _add_format(parser)
    flags.add(parser, methods.CYCLES)


def define_importance(parser: Parser) -> None:
    parser.runs(_importance, ["importance", "importance shop -n 5"])
    parser.add_argument("target", nargs="?", metavar="PATH", help="only the files of this folder")
    flags.add(parser, methods.IMPORTANCE)
    parser.set_defaults(limit=20)


def define_packages(parser: Parser) -> None:
    parser.runs(_packages, ["packages", "packages requests"])
    parser.add_argument("name", nargs="?", metavar="NAME", help="list the files that use this package")
    _add_format(parser)
    flags.add(parser, methods.PACKAGES)


def _define_walk(parser: Parser, method: methods.Method[object, object]) -> None:
    parser.add_argument("target", metavar="TARGET", help=_TARGET)
    _add_format(parser)
    flags.add(parser, method)


def _add_format(parser: Parser) -> None:
    parser.add_argument(
        "--format", choices=("tree", "list", "mermaid"), help="default: tree on a terminal, list in a pipe"
    )


def _add_tests(parser: Parser) -> None:
    parser.add_argument("--tests", action="store_true", help="print only the paths of the tests to run")
    parser.add_argument(
        "--test-commands", dest="commands", action="store_true", help="print only the commands that run them"
    )


def _deps(args: Namespace) -> int:
    answer = _ask_walk(args, methods.DEPENDENCIES)
    render = _form(args, answer, pictures.tree, forms.walk_picture, forms.walk_list)
    return _show(args, answer, render, bool(answer["results"]), gaps.of_walk(answer))


def _impact(args: Namespace) -> int:
    answer = _ask_walk(args, methods.IMPACT)
    if args.tests or args.commands:
        # The depth bounds the hits, and not the tests.
        walk_gaps = [gaps.out_of_time(answer["unfollowed"])] if answer["out_of_time"] else []
        return _show_tests(args, answer, [*walk_gaps, *gaps.of_tests(answer)])
    render = _form(args, answer, forms.impact_tree, forms.walk_picture, forms.walk_list)
    return _show(
        args, answer, render, bool(answer["results"]), [*gaps.of_walk(answer), *gaps.of_tests(answer)]
    )


def _diff(args: Namespace) -> int:
    answer = asking.about_code(args, methods.DIFF, base=args.base, head=args.head)
    if not answer["files"] and not args.json:
        what = "Nothing that the filters let through" if args.path or args.api else "Nothing"
        output.note(f"{what} has changed since {forms.base_of(answer)}.")
    notes = [*gaps.of_diff(answer), *gaps.of_tests(answer)] if answer["files"] else []
    if args.tests or args.commands:
        return _show_tests(args, answer, notes)
    render = _form(args, answer, forms.diff_tree, forms.diff_picture, forms.diff_list)
    return _show(args, answer, render, bool(answer["results"] or answer["files"]), notes)


def _cycles(args: Namespace) -> int:
    answer = asking.about_code(args, methods.CYCLES, target=args.target and options.absolute(args.target))
    render = _form(args, answer, forms.cycles_tree, forms.cycles_picture, forms.cycles_list)
    return _show(args, answer, render, bool(answer["results"]))


def _importance(args: Namespace) -> int:
    answer = asking.about_code(args, methods.IMPORTANCE, target=args.target and options.absolute(args.target))
    # A ranking always goes on, which is no news to a reader.
    answer["truncated"] &= args.json
    render = _form(args, answer, forms.ranks, forms.ranks, forms.ranks_list)
    return _show(args, answer, render, bool(answer["results"]))


def _packages(args: Namespace) -> int:
    answer = asking.about_code(args, methods.PACKAGES, name=args.name)
    if args.name:
        render = _form(args, answer, forms.package_users, forms.packages_picture, forms.package_uses)
    else:
        render = _form(args, answer, forms.packages_table, forms.packages_picture, forms.packages_list)
    return _show(args, answer, render, bool(answer["results"]))


def _ask_walk(args: Namespace, method: methods.Method[object, PageT]) -> PageT:
    if args.limit is None and _format(args) != "list" and not args.json:
        args.limit = _DRAWN
    return asking.about_code(args, method, target=options.target(args.target))


def _format(args: Namespace) -> str:
    return getattr(args, "format", None) or ("tree" if output.is_terminal() else "list")


def _form(
    args: Namespace, answer: PageT, tree: Render[PageT], picture: Render[PageT], listing: Render[PageT]
) -> Callable[[], None]:
    """What prints the answer in the format that was asked for."""
    return lambda: {"tree": tree, "mermaid": picture, "list": listing}[_format(args)](answer)


def _show(
    args: Namespace, answer: Answer[HitT], render: Callable[[], None], found: bool, notes: Iterable[str] = ()
) -> int:
    status = output.report(args, answer, render, found)
    hits.note_gaps(args, answer)
    for note in notes:
        output.note(note)
    return status


def _show_tests(args: Namespace, answer: ImpactAnswer | DiffAnswer, notes: list[str]) -> int:
    render, found = (forms.test_commands, "test_commands") if args.commands else (forms.test_paths, "tests")
    status = output.report(args, answer, lambda: render(answer), bool(answer.get(found)))
    hits.note_pending(answer)
    if args.commands and (
        count := answer["summary"]["tests"] - sum(c["file_count"] for c in answer["test_commands"])
    ):
        notes.append(f"No command is known for {output.count(count, 'test file')}; --tests lists all.")
    for note in notes:
        output.note(note)
    return status
