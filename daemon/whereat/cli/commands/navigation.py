"""`whereat symbols`, `def`, `refs`, `callers`, `callees` and `hierarchy`."""

from __future__ import annotations

import os

from whereat.cli import asking, flags, hits, options, output
from whereat.protocol import gaps, methods

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import Namespace

    from whereat.cli.parser import Parser
    from whereat.protocol.requests.navigation import HierarchyHit
    from whereat.protocol.results import Hit

_SEE_ALL = "--min-certainty name_only"


def define_symbols(parser: Parser) -> None:
    parser.runs(_symbols, examples=["symbols QuerySet.filter", "symbols CPK --kind class --all-branches"])
    parser.add_argument("query", metavar="QUERY", help="a name, or part of one; Container.name narrows it")
    flags.add(parser, methods.SYMBOLS)


def define_def(parser: Parser) -> None:
    parser.runs(_definition, examples=["def make_password", "def shop/cart.py:12:8"])
    _add_target(parser)
    flags.add(parser, methods.DEFINITION)


def define_refs(parser: Parser) -> None:
    parser.runs(_references, examples=["refs make_password", "refs shop/tax.py:3:5 --branch main"])
    _add_target(parser)
    flags.add(parser, methods.REFERENCES)


def define_hierarchy(parser: Parser) -> None:
    parser.runs(_hierarchy, examples=["hierarchy callers make_password", "hierarchy subtypes Field"])
    parser.add_argument(
        "direction", choices=("callers", "callees", "supertypes", "subtypes", "implementations")
    )
    _add_target(parser)
    flags.add(parser, methods.HIERARCHY)


def define_callers(parser: Parser) -> None:
    _define_calls(parser.runs(_hierarchy, examples=["callers make_password"]), "callers")


def define_callees(parser: Parser) -> None:
    _define_calls(parser.runs(_hierarchy, examples=["callees QuerySet.filter"]), "callees")


def _define_calls(parser: Parser, direction: str) -> None:
    parser.set_defaults(direction=direction)
    _add_target(parser)
    flags.add(parser, methods.HIERARCHY)


def _add_target(parser: Parser) -> None:
    parser.add_argument(
        "target", metavar="NAME|PATH:LINE:COL", help="a name, qualified or not, PATH:NAME, or a position"
    )


def _target(args: Namespace) -> dict[str, object]:
    path, *position = args.target.rstrip(":").rsplit(":", 2)
    if len(position) == 2 and all(part.isdecimal() for part in position):
        line, column = map(int, position)
        return {"path": options.file(path, getattr(args, "library", None)), "line": line, "column": column}
    is_in_a_file = os.path.isfile(args.target.rpartition(":")[0])
    return {"name": options.target(args.target) if is_in_a_file else args.target}


def _symbols(args: Namespace) -> int:
    answer = asking.about_code(args, methods.SYMBOLS, query=args.query)
    return _or_log(args, args.query, hits.show_ranked(args, answer, hits.grouped(answer, _remark)))


def _definition(args: Namespace) -> int:
    answer = asking.about_code(args, methods.DEFINITION, **_target(args))
    status = hits.show_ranked(args, answer, hits.grouped(answer, _remark), list(gaps.of_target(answer)))
    return status if "not_installed" in answer else _or_log(args, _target(args).get("name"), status)


def _or_log(args: Namespace, name: object, status: int) -> int:
    """After a look-up that found no definition, say how to find one that is gone."""
    if status and name and not (args.json or args.offset or args.library):
        import shlex

        output.note(f"If it was removed or renamed, `whereat log {shlex.quote(str(name))}` says when.")
    return status


def _references(args: Namespace) -> int:
    answer = asking.about_code(args, methods.REFERENCES, **_target(args))
    status = hits.show(args, answer, lambda hit: _remark(hit, hit["role"]))
    for text in gaps.of_uses(answer, _SEE_ALL):
        output.note(text)
    return status


def _hierarchy(args: Namespace) -> int:
    answer = asking.about_code(args, methods.HIERARCHY, **_target(args), direction=args.direction)
    status = hits.show(args, answer, _calls_remark)
    calls = [len(hit.get("sites", ())) for hit in answer["results"]]
    if max(calls, default=0) > 1 and not args.json:
        output.note(
            f"{sum(calls):,} calls are shown as {output.count(len(calls), 'function')}. --json has each call."
        )
    for text in gaps.of_uses(answer, _SEE_ALL):
        output.note(text)
    return status


def _calls_remark(hit: HierarchyHit) -> str:
    calls = len(hit.get("sites", ()))
    return _remark(hit) + (f", {calls:,} calls" if calls > 1 else "")


def _remark(hit: Hit, role: str = "") -> str:
    container, certainty = hit.get("container"), hit.get("certainty", "resolved")
    parts = (
        role or hit.get("kind"),
        container and f"in {container}",
        "" if certainty == "resolved" else f"({certainty})",
    )
    return " ".join(filter(None, parts))
