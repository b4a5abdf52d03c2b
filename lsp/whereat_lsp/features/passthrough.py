"""The `whereat/*` requests: the socket's methods, for editors' own commands."""

import base64
from collections.abc import Awaitable, Callable
from typing import Any
from urllib.parse import urlsplit

from lsprotocol import types

from whereat.protocol.errors import WhereatError
from whereat.protocol.requests.base import MAX_WAIT_MS
from whereat_lsp.places import REVISION_SCHEME, Places, title_of
from whereat_lsp.session import Params, RequestFailed, Session, no_folder

_ACROSS_FOLDERS = ("search", "symbols", "files")
_METHODS = (*_ACROSS_FOLDERS, "references", "get", "branches", "diff", "status")
_CHANGES = {"signature": "new signature", "body": "changed"}


def _handler(method: str) -> Callable[[Session, Params | None], Awaitable[object]]:
    async def handle(session: Session, params: Params | None) -> object:
        return _for_editor(session.places(), await _ask(session, method, params or {}))

    return handle


async def branch_impact(session: Session, params: Params | None) -> object:
    """A `diff` as one list: the uses that it left broken, the symbols that it changed, the tests to run."""
    diff = await _ask(session, "diff", {"wait_ms": MAX_WAIT_MS, **(params or {})})
    for hit in diff["results"]:
        hit["note"] = _CHANGES.get(hit["change"], hit["change"])
    broken = [hit | {"note": "uses what was removed"} for hit in diff["dangling"]]
    tests = [hit | {"note": "test to run", "name": hit["path"].rpartition("/")[2]} for hit in diff["tests"]]
    kept = {field: diff[field] for field in ("root", "branch", "commit", "base", "truncated", "pending")}
    return _for_editor(session.places(), kept | {"results": broken + diff["results"] + tests})


async def _ask(session: Session, method: str, asked: Params) -> dict[str, Any]:
    params = _for_daemon(session, asked)
    if not params.keys() & {"root", "in", "everywhere"}:
        if method in _ACROSS_FOLDERS:
            return await session.ask_all(method, params)
        if not (roots := session.folders.roots()):
            raise no_folder()
        params["root"] = str(roots[0])
    answer = await (session.ask_whole if method == "references" else session.ask)(method, params)
    for hit in answer["results"] if method == "diff" else ():
        # What a symbol was before, and all of a removed one, is a place in the base.
        if old := hit if hit["change"] == "removed" else hit.get("before"):
            old["revision"] = answer["base"]["commit"]
    return answer


def _for_daemon(session: Session, params: Params) -> dict[str, Any]:
    """LSP's `textDocument` and `position` may stand for `root`, `branch`, `path`, `line` and `column`."""
    rest = dict(params)
    if not (document := rest.pop("textDocument", None)):
        return rest
    uri = urlsplit(document["uri"])
    if uri.scheme == REVISION_SCHEME:
        rest["branch"], uri = uri.netloc, uri._replace(scheme="file", netloc="")
    position = types.Position(**rest.pop("position")) if "position" in rest else None
    if not (target := session.target(None, uri.geturl(), position)):
        raise RequestFailed(
            WhereatError("not_found", "This file is not in the workspace.", "Open its folder first.")
        )
    return target | rest


def _for_editor(places: Places, value: Any) -> Any:
    """The answer as JSON, with a `uri`, a `range` and a `title` beside every hit's own fields."""
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    if isinstance(value, list):
        return [_for_editor(places, item) for item in value]
    if not isinstance(value, dict):
        return value
    converted = {key: _for_editor(places, item) for key, item in value.items()}
    if value.keys() >= {"root", "path", "line", "text"}:
        converted |= {"uri": places.uri(value), "range": places.range(value), "title": title_of(value)}
    return converted


HANDLERS = {f"whereat/{method}": _handler(method) for method in _METHODS} | {
    "whereat/branchImpact": branch_impact
}
