"""Gives a command one flag for each parameter of its method that is declared with a `help`.

The flag is `--the-name`. The parameter's type says what it takes: nothing for a bool, one of the values of a
`Literal`, a number for an int, and a string otherwise. For a tuple it may be repeated.
"""

from __future__ import annotations

import functools

from whereat.cli import declarations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import Namespace, _ActionsContainer
    from collections.abc import Collection
    from typing import Any

    from whereat.cli.parser import Parser
    from whereat.protocol.methods import Method

# The most that the daemon allows. A command would rather wait than give a short answer.
UNTIL_DONE_MS = 86_400_000


def add(parser: Parser, method: Method[object, object], only: Collection[str] = ()) -> None:
    """`only` names the parameters to offer, where that is not all of them."""
    groups: dict[str, _ActionsContainer] = {"": parser}
    for name, field in _offered(method).items():
        if only and name not in only:
            continue
        if (one_of := field.metadata.get("one_of", "")) not in groups:
            groups[one_of] = parser.add_mutually_exclusive_group()
        groups[one_of].add_argument(
            *field.metadata.get("aliases", ()),
            "--" + name.rstrip("_").replace("_", "-"),
            dest=name,
            help=field.metadata["help"].format(default=field.default),
            **_takes(field),
        )
        if name == "wait_ms":
            parser.set_defaults(wait_ms=UNTIL_DONE_MS)


def given(args: Namespace, method: Method[object, object]) -> dict[str, object]:
    """The values of the method's flags, by their names on the socket. One that was not typed is None."""
    return {name.rstrip("_"): getattr(args, name, None) for name in _offered(method)}


@functools.cache
def _offered(method: Method[object, object]) -> dict[str, declarations.Field]:
    return {name: field for name, field in declarations.fields(method).items() if field.metadata.get("help")}


def _takes(field: declarations.Field) -> dict[str, Any]:
    """The arguments of `add_argument` that follow from the parameter's type."""
    kind, metavar = field.annotation, field.metadata.get("metavar")
    if kind is bool:
        return {"action": "store_true"}
    if isinstance(kind, declarations.Choices):
        return {"choices": kind, "metavar": metavar}
    if kind in (int, int | None):
        return {"type": int, "metavar": metavar or "N"}
    return {"action": "append" if kind == tuple[str, ...] else "store", "metavar": metavar}
