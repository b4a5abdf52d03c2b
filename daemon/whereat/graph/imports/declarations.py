"""What a file offers to other files, and which names it takes from them. Each depends on content alone."""

import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from whereat.analysis.facts import (
    END,
    KIND,
    OPERAND_START,
    SPAN,
    START,
    Facts,
    Link,
)
from whereat.analysis.languages import LANGUAGES
from whereat.analysis.model import Import, Symbol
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
    symbols, spelled = view.symbols(file), _comparable(view, file)
    around = {qualified(symbol): symbol.kind for symbol in symbols} | {"": "namespace"}
    return frozenset(
        spelled(symbol.name)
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
    spelled, found = _comparable(view, file), dict[str, Mention]()
    for number, line, column, is_bare in rows:
        name = spelled(facts.names[number])
        if name not in found or is_bare > found[name].is_bare:
            found[name] = Mention(line, column, is_bare)
    return found


def _comparable(view: View, file: int) -> Callable[[str], str]:
    """Gives the one spelling of a name under which it is compared."""
    row = LANGUAGES.get(view.language(file))
    return str.lower if row and row.ignores_case else str


def qualified_paths(view: View, file: int, separator: str) -> list[Import]:
    """Each distinct `a.b.c` that does not start with a name that the file binds, as an import of `c`."""
    if not (packed := view.facts(file)):
        return []
    facts, text = Facts.unpack(packed), view.text(file)
    links, lines = facts.links, facts.lines[START]
    bound = {text[start:end] for start, end in links[SPAN, links[KIND] >= Link.LOCAL].T.tolist()}
    imported = links[SPAN, links[KIND] == Link.MODULE].T.tolist()
    path = re.compile(rf"(\w+(?:{re.escape(separator)}\w+)*){re.escape(separator)}(\w+)")
    # The paths of imports, and of the groups inside them, are no uses.
    skipped = {start for start, _ in imported}
    found: dict[str, Import] = {}
    for end, start in links[END : OPERAND_START + 1, links[KIND] == Link.MEMBER].T.tolist():
        if start not in skipped and (match := path.fullmatch(text, start, end)) and match[0] not in found:
            line = int(lines.searchsorted(start, "right"))
            if separator == "::" or match[1].partition(separator)[0] not in bound:
                found[match[0]] = Import(match[1], match[2], "", line, start - lines.item(line - 1) + 1)
    return list(found.values())
