"""Splits a file into the parts that another file's resolution can read, and gives each part a digest.

The header and the body of each function or type are two regions, less the definitions nested in a type. Each
imported name is one too. A region's digest has the order of its names, links and scopes, and not their
places. So a comment, a literal or a moved line changes no part, and an edit of one function changes only its
own.
"""

from array import array
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from whereat.analysis.facts import KIND, OPERAND, OPERAND_END, OPERAND_START, PARENT, START, Link, ScopeKind
from whereat.graph.edges.ids import ReadKey, digest, read_key
from whereat.graph.names.code import Code, code_of
from whereat.store.freezing import SelfFreezing
from whereat.store.memo import Memo
from whereat.store.view import View

# That a file exists, with its language, package and wildcard imports. Every reader reads this part.
EXISTS = "exists"
# All of a file's text; or, with no path, all of the view.
EVERYTHING = "everything"
IMPORTS = "imports"
HEADER, BODY = "header ", "body "
_MODULE_PATHS = "module paths"
# About 15 MB.
_MOST_REGIONS_KEPT = 200_000
_HOLDERS = (ScopeKind.FILE, ScopeKind.NAMESPACE, ScopeKind.TYPE)


def bindings_part(name: str) -> str:
    """What binds a name in a file; or, with no path, the view's symbols of that name."""
    return "name " + name


def spellings_part(name: str) -> str:
    """With no path: the symbols that have this name in any case, in the languages that ignore case."""
    return "spellings " + name.lower()


def shared_bindings_part(name: str) -> str:
    """As `bindings_part`, for `self` and its kin. It is empty while only functions bind the name."""
    return "shared name " + name


def links_part(link: int) -> str:
    return f"links {link:d}"


def presence_part(link: int) -> str:
    return f"has {link:d}"


def uses_part(name: str) -> str:
    """Where a file has a name; or, with no path, which files have it, in lower case."""
    return "uses " + name


def children_part(region: str) -> str:
    return "children " + region


def narrowings_part(name: str) -> str:
    return "narrowings " + name


class Regions(SelfFreezing):
    """The region that starts at each of some offsets."""

    def __init__(self, code: Code) -> None:
        self.starts, self.names = array("i", [0]), [BODY]
        # The parts that each function given to `Code.of_scope` reads, filled on use.
        self.read_for_scope: dict[tuple[object, int], frozenset[str]] = {}
        around: list[tuple[int, str]] = []
        for start, end, name in sorted(_spans(code), key=lambda span: (span[0], -span[1])):
            self._close(around, start)
            around.append((end, name))
            self._begin(start, name)
        self._close(around, code.scope(0).end)

    def _close(self, around: list[tuple[int, str]], offset: int) -> None:
        while around and around[-1][0] <= offset:
            end, _ = around.pop()
            self._begin(end, around[-1][1] if around else BODY)

    def _begin(self, start: int, name: str) -> None:
        self.starts.append(max(start, self.starts[-1]))
        self.names.append(name)

    def at(self, offset: int) -> str:
        return self.names[max(bisect_right(self.starts, offset) - 1, 0)]


def regions_of(view: View, file: int, code: Code) -> Regions:
    """Kept apart from the file's code, which is ten times as large, and so is often evicted."""
    return view.cached(_regions_by_file).get(file, lambda: Regions(code), lambda regions: len(regions.starts))


def _regions_by_file(view: View) -> Memo:
    return Memo(_MOST_REGIONS_KEPT)


def _spans(code: Code) -> Iterator[tuple[int, int, str]]:
    holders = {0: ""}
    seen: Counter[str] = Counter()
    for index in range(1, code.facts.scopes.shape[1]):
        scope = code.scope(index)
        is_definition = scope.name >= 0 or scope.kind in _HOLDERS
        if is_definition and scope.parent in holders and scope.start >= code.scope(scope.parent).body:
            head = code.head(owner) if (owner := code.owner(scope)) else None
            name = f"{holders[scope.parent]}/{scope.kind}{code.name(head or -1)}.{code.name(scope.name)}"
            seen[name] += 1
            name += f"({seen[name]})"
            yield scope.start, scope.end, BODY + name
            yield scope.start, min(max(scope.body, scope.start + 1), scope.end), HEADER + name
            if scope.kind in _HOLDERS:
                holders[index] = name
    for (start, end), _ in code.rows(Link.MODULE):
        yield start, end, _MODULE_PATHS
    for start, statement in code.import_at.items():
        yield start, start + 1, "import " + statement.alias


def outline(view: View, file: int, in_detail: bool) -> Mapping[ReadKey, object]:
    """A digest of each part. Without detail it is quick, and any other content differs in every part."""
    path, identity = view.path(file), view.identity(file)
    code = code_of(view, file)
    parts: dict[str, object] = {EXISTS: identity, EVERYTHING: identity}
    symbols = defaultdict[str, list[object]](list)
    for symbol in view.symbols(file):
        symbols[bindings_part(symbol.name)].append((symbol.kind, symbol.container, symbol.signature))
        if code and code.language.ignores_case:
            symbols[spellings_part(symbol.name)].append(symbol.name)
    if code and in_detail:
        wildcards = [each.module for each in code.wildcards]
        parts |= _parts(code, Regions(code), symbols)
        parts[EXISTS] = code.facts.language, code.facts.package, wildcards
    digests = defaultdict[ReadKey, list[object]](list)
    for part, value in parts.items():
        digests[read_key(path, part)].append(value)
    for part, described in symbols.items():
        digests[read_key("", part)].append((parts[EXISTS], described))
    for name in code.facts.names if code else ():
        digests[read_key("", uses_part(name.lower()))].append(parts[EXISTS])
    return digests


def _parts(code: Code, regions: Regions, symbols: Mapping[str, list[object]]) -> dict[str, object]:
    # Each row is some offsets, and what is there.
    rows = defaultdict[str, list[tuple[list[int], Any]]](list)
    by_name = defaultdict[str, list[object]](list, {part: [each] for part, each in symbols.items()})
    by_link = defaultdict[str, list[str]](list)
    last_binder: dict[str, int] = {}
    for *offsets, link in code.facts.links.T.tolist():
        rows[region := regions.at(offsets[START])].append((offsets, link))
        by_link[links_part(link)].append(region)
        by_name[presence_part(link)] = [True]
        if offsets[OPERAND_START] < offsets[OPERAND_END] and regions.at(offsets[OPERAND_START]) != region:
            rows[regions.at(offsets[OPERAND_START])].append((offsets[OPERAND], ("operand", link)))
        if link >= Link.OUTER:
            name = code.name(offsets[START])
            by_name[bindings_part(name)].append((region, link))
            last_binder[name] = offsets[START]
    for start, statement in sorted(code.import_at.items()):
        imported = statement.module, statement.name, statement.alias, code.container(start)
        rows[regions.at(start)].append(([start], imported))
        by_name[bindings_part(statement.alias)].append(imported)
        by_name[IMPORTS].append(imported)
        last_binder[statement.alias] = max(start, last_binder.get(statement.alias, 0))
    for start, number in code.facts.tokens.T.tolist():
        name, region = code.facts.names[number], regions.at(start)
        rows[region].append(([start, start + len(name)], (name, code.indentation(start))))
        by_name[uses_part(name)].append(region)
        # Whether a use comes before a binding can decide what it means.
        if start <= last_binder.get(name, -1):
            by_name[bindings_part(name)].append(region)
    for scope in code.facts.scopes.T.tolist()[1:]:
        rows[regions.at(scope[START])].append((scope[:KIND], scope[KIND]))
        parent = regions.at(code.scope(scope[PARENT]).start) if scope[PARENT] else BODY
        by_name[children_part(parent)].append(regions.at(scope[START]))
    for name, tests in code.narrowings.items():
        by_link[narrowings_part(name)] += [regions.at(tested[0]) for _, tested, _ in tests]
    for name in code.language.self_names:
        homes = code.bindings(name)
        is_imported = any(each.alias == name for each in code.import_at.values())
        if is_imported or not all(is_local_scope(code, index) for index in homes):
            by_name[shared_bindings_part(name)] = by_name[bindings_part(name)]
    digests = {region: _digest_by_order(some) for region, some in rows.items()}
    links = {part: [(region, digests[region]) for region in some] for part, some in by_link.items()}
    return {**digests, **by_name, **links}


def is_local_scope(code: Code, index: int) -> bool:
    return index > 0 and code.scope(index).kind not in _HOLDERS


def _digest_by_order(rows: list[tuple[list[int], Any]]) -> int:
    rank = {offset: n for n, offset in enumerate(sorted({each for offsets, _ in rows for each in offsets}))}
    return digest([([rank[offset] for offset in offsets], what) for offsets, what in rows])
