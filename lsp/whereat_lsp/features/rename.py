"""Rename. The editor makes the edits, and is told of every place that is in doubt."""

import os
from collections import defaultdict
from pathlib import Path

from lsprotocol import types

from whereat.protocol import gaps, methods
from whereat.protocol.errors import WhereatError
from whereat.protocol.requests.base import MAX_WAIT_MS
from whereat.protocol.requests.edits import RenameAnswer
from whereat.protocol.results import Hit
from whereat_lsp.session import RequestFailed, Session

_PLACES_NAMED = 5


async def prepare(
    session: Session, params: types.PrepareRenameParams
) -> types.PrepareRenamePlaceholder | None:
    uri, position = params.text_document.uri, params.position
    if not (answer := await _ask(session, uri, position, None)):
        return None
    name, places = answer["name"], session.places()
    line = "".join(session.documents.lines(uri)[position.line : position.line + 1])
    cursor = places.column(uri, position) - 1
    start = line.rfind(name, max(0, cursor - len(name)), cursor + len(name))
    if start < 0:
        return None
    number = position.line + 1
    hit = Hit(
        path="", line=number, column=start + 1, end_line=number, end_column=start + 1 + len(name), text=line
    )
    return types.PrepareRenamePlaceholder(places.range(hit), name)


async def rename(session: Session, params: types.RenameParams) -> types.WorkspaceEdit | None:
    if not (answer := await _ask(session, params.text_document.uri, params.position, params.new_name)):
        return None
    if answer["truncated"]:
        raise RequestFailed(WhereatError("too_large", "There are too many places.", "Run `whereat rename`."))
    places = session.places()
    changes: dict[str, list[types.TextEdit]] = defaultdict(list)
    for hit in answer["results"]:
        changes[places.uri(hit)].append(types.TextEdit(places.range(hit), hit["new_text"]))
    for heading, hits in gaps.of_rename(answer):
        named = ", ".join(f"{hit['path']}:{hit['line']}" for hit in hits[:_PLACES_NAMED])
        more = ", and more that `whereat rename` lists" if hits[_PLACES_NAMED:] else ""
        session.warn(f"{heading} {named}{more}")
    for text in answer["warnings"]:
        session.warn(text)
    return _with_moves(session, answer, changes) if answer["moves"] else types.WorkspaceEdit(dict(changes))


def _with_moves(
    session: Session, answer: RenameAnswer, changes: dict[str, list[types.TextEdit]]
) -> types.WorkspaceEdit:
    workspace = session.client_capabilities.workspace
    operations = (
        workspace.workspace_edit.resource_operations if workspace and workspace.workspace_edit else ()
    )
    if types.ResourceOperationKind.Rename not in (operations or ()):
        for move in answer["moves"]:
            session.warn(f"Rename the file {move['path']} to {move['new_name']} too.")
        return types.WorkspaceEdit(dict(changes))
    edits = [
        types.TextDocumentEdit(types.OptionalVersionedTextDocumentIdentifier(uri), own)
        for uri, own in changes.items()
    ]
    files = (
        Path(answer["root"] or "", os.fsdecode(move.get("path_bytes", move["path"])))
        for move in answer["moves"]
    )
    moves = [
        types.RenameFile(session.folders.uri(file), session.folders.uri(file.with_name(move["new_name"])))
        for file, move in zip(files, answer["moves"], strict=True)
    ]
    return types.WorkspaceEdit(document_changes=[*edits, *moves])


async def _ask(
    session: Session, uri: str, position: types.Position, new_name: str | None
) -> RenameAnswer | None:
    """None where rename is turned off, or there is no name. A refusal is an error, which the editor shows."""
    place, file = session.target("rename", uri, position), session.folders.file(uri)
    if not place or not file:
        return None
    target = os.fsencode(f"{file.path}:{place['line']}:{place['column']}")
    params = {"root": place["root"], "target": target, "new_name": new_name, "wait_ms": MAX_WAIT_MS}
    try:
        return await session.ask(methods.RENAME, params)
    except RequestFailed as error:
        if new_name is None and error.data and error.data["code"] == "not_found":
            return None
        raise


HANDLERS = {types.TEXT_DOCUMENT_PREPARE_RENAME: prepare, types.TEXT_DOCUMENT_RENAME: rename}
