"""`whereat repo` and `whereat collection`: the names that `--in` and `--everywhere` search."""

from __future__ import annotations

import os

from whereat.cli import asking, flags, output
from whereat.protocol import methods
from whereat.protocol.errors import WhereatError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import Namespace

    from whereat.cli.parser import Parser
    from whereat.protocol.requests.indexes import Registration


def define_repo(parser: Parser) -> None:
    _define(parser, "repository")


def define_collection(parser: Parser) -> None:
    _define(parser, "collection")


def _define(parser: Parser, noun: str) -> None:
    parser.set_defaults(noun=noun, collection=noun == "collection")
    add = parser.action("add", f"Give a {noun} a name").runs(_add)
    add.add_argument("root", nargs="?", default=".", metavar="PATH", help="its folder (default: this one)")
    flags.add(add, methods.REGISTER)
    parser.action("list", "List the names").runs(_list)
    remove = parser.action("remove", "Drop a name; the files are not touched").runs(_remove)
    remove.add_argument("name", metavar="NAME")


def _add(args: Namespace) -> int:
    root = os.path.realpath(args.root)
    result = asking.call(methods.REGISTER, root=root, name=args.name, collection=args.collection)
    return output.report(args, result, lambda: output.line(f"Added {result['name']}: {result['root']}"))


def _rows(args: Namespace) -> list[Registration]:
    return [row for row in asking.call(methods.REGISTERED)["results"] if row["collection"] == args.collection]


def _list(args: Namespace) -> int:
    rows = _rows(args)
    table = [(output.paint(row["name"], "bold"), row["root"]) for row in rows]
    return output.report(args, {"results": rows}, lambda: output.table(table))


def _remove(args: Namespace) -> int:
    if args.name not in (names := [row["name"] for row in _rows(args)]):
        hint = f"The names: {', '.join(names) or 'none'}."
        raise WhereatError("not_found", f"No {args.noun} is named `{args.name}`.", hint)
    result = asking.call(methods.UNREGISTER, name=args.name)
    return output.report(args, result, lambda: output.line(f"Removed {args.name}."))
