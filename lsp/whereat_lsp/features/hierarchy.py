"""Call and type hierarchies, one level at a time."""

from collections.abc import Sequence
from typing import TypeVar

from lsprotocol import types

from whereat.protocol import methods
from whereat.protocol.requests.navigation import HierarchyHit
from whereat.protocol.results import SymbolHit
from whereat_lsp.places import kind_of
from whereat_lsp.session import Session

Item = TypeVar("Item", types.CallHierarchyItem, types.TypeHierarchyItem)

_DOUBTS = {"likely": " (likely)", "name_only": " (a guess: only the name is the same)"}


async def prepare_calls(
    session: Session, params: types.CallHierarchyPrepareParams
) -> list[types.CallHierarchyItem] | None:
    target = session.target("callHierarchy", params.text_document.uri, params.position)
    return _items(session, types.CallHierarchyItem, await session.find(methods.DEFINITION, target)) or None


async def incoming(
    session: Session, params: types.CallHierarchyIncomingCallsParams
) -> list[types.CallHierarchyIncomingCall]:
    return [types.CallHierarchyIncomingCall(*call) for call in await _calls(session, params.item, "callers")]


async def outgoing(
    session: Session, params: types.CallHierarchyOutgoingCallsParams
) -> list[types.CallHierarchyOutgoingCall]:
    return [types.CallHierarchyOutgoingCall(*call) for call in await _calls(session, params.item, "callees")]


async def prepare_types(
    session: Session, params: types.TypeHierarchyPrepareParams
) -> list[types.TypeHierarchyItem] | None:
    target = session.target("typeHierarchy", params.text_document.uri, params.position)
    return _items(session, types.TypeHierarchyItem, await session.find(methods.DEFINITION, target)) or None


async def supertypes(
    session: Session, params: types.TypeHierarchySupertypesParams
) -> list[types.TypeHierarchyItem]:
    return _items(session, types.TypeHierarchyItem, await _level(session, params.item, "supertypes"))


async def subtypes(
    session: Session, params: types.TypeHierarchySubtypesParams
) -> list[types.TypeHierarchyItem]:
    return _items(session, types.TypeHierarchyItem, await _level(session, params.item, "subtypes"))


async def _level(session: Session, item: Item, direction: str) -> list[HierarchyHit]:
    if target := session.target(None, item.uri):
        line, column = item.data or (
            item.selection_range.start.line + 1,
            item.selection_range.start.character + 1,
        )
        target |= {"line": line, "column": column, "direction": direction}
    return await session.find(methods.HIERARCHY, target, whole=True)


async def _calls(
    session: Session, item: types.CallHierarchyItem, direction: str
) -> list[tuple[types.CallHierarchyItem, list[types.Range]]]:
    hits = await _level(session, item, direction)
    sites = (list(map(session.places().range, hit.get("sites", ()))) for hit in hits)
    return list(zip(_items(session, types.CallHierarchyItem, hits), sites, strict=True))


def _items(session: Session, item: type[Item], hits: Sequence[SymbolHit]) -> list[Item]:
    places = session.places()
    return [
        item(
            name=hit["name"],
            kind=kind_of(hit),
            uri=places.uri(hit),
            range=places.whole_range(hit),
            selection_range=places.range(hit),
            detail=(hit.get("container") or hit["path"]) + _DOUBTS.get(hit.get("certainty", ""), ""),
            # The file may not be open, and without its text a position cannot be turned back into a column.
            data=[hit["line"], hit["column"]],
        )
        for hit in hits
    ]


HANDLERS = {
    types.TEXT_DOCUMENT_PREPARE_CALL_HIERARCHY: prepare_calls,
    types.CALL_HIERARCHY_INCOMING_CALLS: incoming,
    types.CALL_HIERARCHY_OUTGOING_CALLS: outgoing,
    types.TEXT_DOCUMENT_PREPARE_TYPE_HIERARCHY: prepare_types,
    types.TYPE_HIERARCHY_SUPERTYPES: supertypes,
    types.TYPE_HIERARCHY_SUBTYPES: subtypes,
}
