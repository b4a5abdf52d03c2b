"""`whereat symbols`, `def`, `refs`, `callers`, `callees` and `hierarchy`."""

from __future__ import annotations

from whereat.cli import asking, hits, options, output

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import Namespace
    from collections.abc import Mapping
    from typing import Any

    from whereat.cli.parser import Parser


def define_symbols(parser: Parser) -> None:
    parser.runs(_symbols, examples=["symbols QuerySet.filter", "symbols CPK --kind class --all-branches"])
    parser.add_argument("query", metavar="QUERY", help="a name, or part of one; Container.name narrows it")
    parser.add_argument("-k", "--kind", help="only this kind, such as class, function or method")
    parser.add_argument(
        "--all-branches", action="store_true", help="look on every branch, and say which have it"
    )
    options.add_filters(parser)


def define_def(parser: Parser) -> None:
    parser.runs(_definition, examples=["def make_password", "def shop/cart.py:12:8"])
    _add_target(parser)
    options.add_view(parser)


def define_refs(parser: Parser) -> None:
    parser.runs(_references, examples=["refs make_password", "refs shop/tax.py:3:5 --branch main"])
    _add_target(parser)
    parser.add_argument("--include-definition", action="store_true", help="list the definition too")
    _add_certainty(parser)
    options.add_view(parser)


def _add_certainty(parser: Parser) -> None:
    parser.add_argument(
        "--min-certainty",
        choices=("resolved", "likely", "name_only"),
        help="the weakest evidence to accept (default: likely)",
    )


def define_hierarchy(parser: Parser) -> None:
    parser.runs(_hierarchy, examples=["hierarchy callers make_password", "hierarchy subtypes Field"])
    parser.add_argument(
        "direction", choices=("callers", "callees", "supertypes", "subtypes", "implementations")
    )
    _add_target(parser)
    _add_certainty(parser)
    options.add_view(parser)


def define_callers(parser: Parser) -> None:
    _define_calls(parser.runs(_hierarchy, examples=["callers make_password"]), "callers")


def define_callees(parser: Parser) -> None:
    _define_calls(parser.runs(_hierarchy, examples=["callees QuerySet.filter"]), "callees")


def _define_calls(parser: Parser, direction: str) -> None:
    parser.set_defaults(direction=direction)
    _add_target(parser)
    _add_certainty(parser)
    options.add_view(parser)


def _add_target(parser: Parser) -> None:
    parser.add_argument(
        "target", metavar="NAME|PATH:LINE:COL", help="a name, qualified or not, or a position"
    )


def _target(args: Namespace) -> dict[str, object]:
    path, *position = args.target.rstrip(":").rsplit(":", 2)
    if len(position) == 2 and all(part.isdecimal() for part in position):
        return {"path": options.absolute(path), "line": int(position[0]), "column": int(position[1])}
    return {"name": args.target}


def _symbols(args: Namespace) -> int:
    own = options.given(args, "query", "kind", "all_branches")
    answer = asking.about_code(args, "symbols", **own)
    return hits.show_ranked(args, answer, hits.grouped(answer, _remark))


def _definition(args: Namespace) -> int:
    answer = asking.about_code(args, "definition", **_target(args))
    return hits.show_ranked(args, answer, hits.grouped(answer, _remark))


def _references(args: Namespace) -> int:
    own = options.given(args, "include_definition", "min_certainty")
    answer = asking.about_code(args, "references", **_target(args), **own)
    status = hits.show(args, answer, _remark)
    if left_out := answer["less_certain"]:
        output.note(f"Less certain, and left out: {left_out:,}. See them with --min-certainty name_only.")
    return status


def _hierarchy(args: Namespace) -> int:
    own = options.given(args, "direction", "min_certainty")
    return hits.show(args, asking.about_code(args, "hierarchy", **_target(args), **own), _remark)


def _remark(hit: Mapping[str, Any]) -> str:
    container, certainty = hit.get("container"), hit.get("certainty", "resolved")
    parts = (
        hit.get("role") or hit.get("kind"),
        container and f"in {container}",
        certainty != "resolved" and f"({certainty})",
    )
    return " ".join(filter(None, parts))
