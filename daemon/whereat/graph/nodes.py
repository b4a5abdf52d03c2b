"""Turns what a user names into nodes of the graph, and nodes into hits."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, cast

from whereat.analysis.captures import SCOPE_OF_KIND
from whereat.analysis.facts import ScopeKind
from whereat.analysis.model import Symbol
from whereat.graph.imports.declarations import qualified
from whereat.graph.walk import WHOLE_FILE, Node, Site
from whereat.protocol.errors import WhereatError
from whereat.protocol.requests.graph import NodeHit
from whereat.protocol.results import Hit, MaybeSymbolHit
from whereat.store.hits import line_hit, located_at, symbol_hit
from whereat.store.view import View

if TYPE_CHECKING:
    from whereat.graph.references import Navigator

_PLACE = re.compile(r"(.+?):([1-9]\d{0,8})(?::([1-9]\d{0,8}))?", re.S)
_WORD = re.compile(r"[\w$]*")


def files_at(view: View, path: str) -> list[int]:
    """A file, or the files in a folder. Empty if there is neither."""
    path = view.relative(path or ".")
    if (file := view.file(path)) is not None:
        return [file]
    return [
        file
        for file in view.paths.under("" if path in (".", view.about.root) else path)
        if view.present[file]
    ]


def files_in(view: View, path: str) -> list[int]:
    """As `files_at`, but a path that names nothing is an error."""
    is_root = view.relative(path or ".") in (".", view.about.root)
    return files_at(view, path) or ([] if is_root else [view.require(path)])


def nodes_named(view: View, navigator: "Navigator", target: str) -> list[Node]:
    if not target.strip():
        raise WhereatError("bad_request", "`target` is empty.", "Give a file, a folder or a symbol's name.")
    path, _, name = target.rpartition(":")
    files = files_at(view, target)
    # A bare word is a folder only if it is no symbol.
    if files and ("/" in target or view.path(files[0]) == target):
        return [Node(file) for file in files]
    if place := _PLACE.fullmatch(target):
        found = _at(view, navigator, view.require(place[1]), int(place[2]), int(place[3] or 0))
    elif path and (file := view.file(view.relative(path))) is not None:
        names = [qualified(symbol) for symbol in view.symbols(file)]
        found = [Node(file, n) for n, each in enumerate(names) if each == name]
        found = found or [Node(file, n) for n, each in enumerate(names) if each.endswith("." + name)]
    elif "/" in target:
        found = [Node(view.require(path or target))]
    else:
        definitions = navigator.named(target).definitions
        found = [Node(each.file, each.ordinal) for each in definitions if each.symbol.kind != "heading"]
    if not (found := found or [Node(file) for file in files]):
        raise WhereatError(
            "not_found",
            f"There is no file, folder or symbol `{target.removeprefix(view.about.root + '/')[:200]}`.",
            "`whereat symbols NAME` finds a symbol by part of its name, and `whereat log` what is gone.",
        )
    return found


def _at(view: View, navigator: "Navigator", file: int, line: int, column: int) -> list[Node]:
    """The symbol that is named at a place, or else the one around it."""
    named = navigator.at(file, line, column or 1).definitions
    found = [Node(each.file, each.ordinal) for each in named if column and each.ordinal != WHOLE_FILE]
    on_line = [Node(file, n) for n, symbol in enumerate(view.symbols(file)) if symbol.line == line]
    return found or on_line[:1] or [owner(view, file, line)]


def owner(view: View, file: int, line: int) -> Node:
    """What others know a line by: the outermost function around it, else a type, a variable or the file."""
    owners = view.derived(file, _owners, 0.2)
    return Node(file, owners[line] if line < len(owners) else WHOLE_FILE)


def _owners(view: View, file: int) -> Sequence[int]:
    symbols = view.symbols(file)
    owners = [WHOLE_FILE] * (max((symbol.last_line for symbol in symbols), default=0) + 1)
    for ordinal in sorted(range(len(symbols)), key=lambda n: (symbols[n].first_line, -symbols[n].last_line)):
        symbol = symbols[ordinal]
        around = owners[symbol.line]
        is_local = around != WHOLE_FILE and is_function(symbols[around])
        shares_line = around != WHOLE_FILE and symbols[around].line == symbol.line
        if (
            not is_local
            and not shares_line
            and symbol.kind not in ("variant", "namespace", "module", "heading")
        ):
            count = symbol.last_line - symbol.first_line + 1
            owners[symbol.first_line : symbol.last_line + 1] = [ordinal] * count
    return owners


def is_function(symbol: Symbol) -> bool:
    return SCOPE_OF_KIND.get(symbol.kind) in (ScopeKind.FUNCTION, ScopeKind.PROPERTY)


def is_implicit(symbol: Symbol) -> bool:
    """Whether it runs without being named, as a constructor or an operator does."""
    is_special = symbol.name.startswith("__") and symbol.name.endswith("__") and symbol.kind == "method"
    return symbol.kind == "constructor" or is_special


def is_type(symbol: Symbol) -> bool:
    return SCOPE_OF_KIND.get(symbol.kind) is ScopeKind.TYPE


def symbol_of(view: View, node: Node) -> Symbol | None:
    return None if node.is_file else view.symbols(node.file)[node.ordinal]


def id_of(view: View, node: Node) -> str:
    symbol = symbol_of(view, node)
    return view.path(node.file) + (f":{qualified(symbol)}" if symbol else "")


def node_hit(view: View, node: Node, site: Site | None = None) -> NodeHit:
    """A symbol's hit is at its name. A file's is at `site` if that is in the file, else at its start."""
    if not node.is_file:
        return {**symbol_hit(view, located_at(view, *node)), "id": id_of(view, node)}
    return file_hit(view, node.file, site)


def file_hit(view: View, file: int, site: Site | None = None) -> NodeHit:
    """An answer may list a thousand files, so only the one line of each is decoded."""
    own = site if site and site.file == file else None
    line = own.line if own else 1
    text = view.data(file).split(b"\n", line)[line - 1].decode()
    end = _end_of_word(text, own.column) if own else len(text) + 1
    hit = cast(MaybeSymbolHit, line_hit(view.path(file), line, own.column if own else 1, end, text))
    return {**hit, "name": hit["path"].rpartition("/")[2], "kind": "file", "id": hit["path"]}


def site_hit(view: View, site: Site) -> Hit:
    text = view.lines(site.file)[site.line - 1]
    return line_hit(view.path(site.file), site.line, site.column, _end_of_word(text, site.column), text)


def _end_of_word(text: str, column: int) -> int:
    word = _WORD.match(text, column - 1)
    return max(word.end() if word else 0, column) + 1
