"""The workspace's symbols, with search by meaning behind `?` and `??`, and a document's outline."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from lsprotocol import types

from whereat.protocol import methods
from whereat.protocol.methods import Method
from whereat.protocol.requests.base import MAX_LIMIT
from whereat.protocol.results import Answer, Hit, HitT, SymbolHit
from whereat_lsp.places import Places, kind_of, title_of
from whereat_lsp.session import Params, Session

_SEARCH_LIMIT = 20
# VS Code sends only the first word of a query, so there a question is typed with hyphens for spaces.
_HYPHENATED = re.compile(r"\w\S*-\S*")
_QUALIFIER_END = re.compile(r"::|->|[.#:/\\]")


async def workspace_symbols(
    session: Session, params: types.WorkspaceSymbolParams
) -> list[types.SymbolInformation]:
    """Checks the whole tree at each key: LSP has no way to correct a list once typing pauses."""
    typed = params.query.strip()
    query = typed.lstrip("?").strip()
    if (typed and not query) or not session.options.allows("workspaceSymbol"):
        return []
    places = session.places()
    if not typed.startswith("?"):
        symbols = await _hits(session, methods.SYMBOLS, {"query": query})
        return [_information(places, hit, _name_for(typed, hit)) for hit in symbols]
    if _HYPHENATED.fullmatch(query):
        query = query.replace("-", " ")
    scope = "docs" if typed.startswith("??") else "all"
    hits = await _hits(session, methods.SEARCH, {"query": query, "scope": scope, "limit": _SEARCH_LIMIT})
    # Editors drop the names that do not match what was typed, and sort the others.
    return [
        _information(places, hit, f"{typed} · {rank:02} {title_of(hit)}") for rank, hit in enumerate(hits, 1)
    ]


async def _hits(session: Session, method: Method[object, Answer[HitT]], params: Params) -> list[HitT]:
    if not (answer := await session.unless_absent(session.ask_every_folder(method, params))):
        return []
    session.warn_if_short(answer)
    return answer["results"]


def _name_for(typed: str, hit: Hit) -> str:
    """The plainest name that an editor keeps: one that has all the typed letters, in their order."""
    name, container = hit["name"], hit.get("container", "")
    names = [name]
    if container and (separators := _QUALIFIER_END.findall(typed)):
        names.append(separators[-1].join([*_QUALIFIER_END.split(container), name]))
    kept = (candidate for candidate in names if _has_in_order(candidate, typed.replace(" ", "")))
    # A module's name before the symbol's, or a typing error, is in no name.
    return next(kept, f"{typed} · {name}")


def _has_in_order(name: str, letters: str) -> bool:
    rest = iter(name.casefold())
    return all(letter in rest for letter in letters.casefold())


async def document_symbols(
    session: Session, params: types.DocumentSymbolParams
) -> list[types.DocumentSymbol] | list[types.SymbolInformation] | None:
    uri = params.text_document.uri
    if not (target := session.target("documentSymbol", uri)):
        return None
    hits = await session.find(methods.OUTLINE, target | {"limit": MAX_LIMIT})
    places = session.places()
    can = session.client_capabilities.text_document
    if not (can and can.document_symbol and can.document_symbol.hierarchical_document_symbol_support):
        return [_information(places, hit, hit["name"]) for hit in hits]
    return _tree(places, hits)


def _information(places: Places, hit: Hit, name: str) -> types.SymbolInformation:
    return types.SymbolInformation(
        location=places.location(hit),
        name=name,
        kind=kind_of(hit),
        container_name=hit.get("container") or None,
    )


class _Parent(NamedTuple):
    hit: SymbolHit
    children: list[types.DocumentSymbol]


def _tree(places: Places, hits: Sequence[SymbolHit]) -> list[types.DocumentSymbol]:
    top: list[types.DocumentSymbol] = []
    around: list[_Parent] = []
    for hit in hits:
        while around and not _holds(around[-1].hit, hit):
            around.pop()
        children: list[types.DocumentSymbol] = []
        (around[-1].children if around else top).append(
            types.DocumentSymbol(
                name=hit["name"],
                kind=kind_of(hit),
                range=places.whole_range(hit),
                selection_range=places.range(hit),
                children=children,
            )
        )
        around.append(_Parent(hit, children))
    return top


def _holds(outer: SymbolHit, inner: SymbolHit) -> bool:
    """Spans are whole lines, so two definitions on one line are told apart by their containers."""
    (_, inner_end), (_, outer_end) = inner["span"], outer["span"]
    return inner_end <= outer_end and inner.get("container") != outer.get("container")


HANDLERS = {types.WORKSPACE_SYMBOL: workspace_symbols, types.TEXT_DOCUMENT_DOCUMENT_SYMBOL: document_symbols}
