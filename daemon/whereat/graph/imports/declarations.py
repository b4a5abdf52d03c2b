"""What a file offers to other files, and which names it takes from them. Each depends on content alone."""

from typing import NamedTuple

import numpy as np

from whereat.analysis.facts import (
    KIND,
    START,
    Facts,
    Link,
)
from whereat.analysis.model import Symbol
from whereat.store.view import View

_NAMESPACES = ("module", "namespace")


class Mention(NamedTuple):
    line: int
    column: int
    is_bare: bool  # Not a member of something, and not a name that the file binds itself.


def qualified(symbol: Symbol) -> str:
    return f"{symbol.container}.{symbol.name}" if symbol.container else symbol.name


def declared_modules(view: View, file: int) -> tuple[str, ...]:
    """The package that the file says it is in, or else the modules and namespaces that it opens."""
    packed = view.facts(file)
    if packed and (package := Facts.unpack(packed).package):
        return (package,)
    return tuple(qualified(symbol) for symbol in view.symbols(file) if symbol.kind in _NAMESPACES)


def top_names(view: View, file: int) -> frozenset[str]:
    """The names that the file defines at its top or in a namespace, and the types in its modules."""
    symbols = view.symbols(file)
    around = {qualified(symbol): symbol.kind for symbol in symbols} | {"": "namespace"}
    return frozenset(
        symbol.name
        for symbol in symbols
        if symbol.kind != "namespace"
        and (
            around.get(symbol.container) == "namespace"
            or (around.get(symbol.container) == "module" and symbol.kind in ("class", "module"))
        )
    )


def mentions(view: View, file: int) -> dict[str, Mention]:
    """Where each name of the file's code is first used, bare if it ever is."""
    if not (packed := view.facts(file)):
        return {}
    facts = Facts.unpack(packed)
    (starts, names), links = facts.tokens, facts.links
    bound = names[np.isin(starts, links[START, links[KIND] >= Link.LOCAL])]
    attached = np.isin(starts, links[START, np.isin(links[KIND], (Link.MEMBER, Link.KEY, Link.MODULE))])
    bare = ~attached & ~np.isin(names, bound)
    order = np.argsort(~bare, kind="stable")
    first = order[np.unique(names[order], return_index=True)[1]]
    lines = np.searchsorted(facts.lines[START], starts[first], "right")
    columns = starts[first] - facts.lines[START, lines - 1] + 1
    rows = zip(names[first].tolist(), lines.tolist(), columns.tolist(), bare[first].tolist(), strict=True)
    return {facts.names[name]: Mention(*place) for name, *place in rows}
