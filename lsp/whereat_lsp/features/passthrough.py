"""The `whereat/*` requests: the socket's methods, for editors' own commands."""

import base64
from collections.abc import Awaitable, Callable
from typing import Any

from lsprotocol import types

from whereat.protocol.errors import WhereatError
from whereat_lsp.places import Places, title_of
from whereat_lsp.session import Params, RequestFailed, Session, no_folder

_ACROSS_FOLDERS = ("search", "symbols")
_METHODS = (*_ACROSS_FOLDERS, "references", "get", "branches", "diff", "status")


def _handler(method: str) -> Callable[[Session, Params | None], Awaitable[object]]:
    async def handle(session: Session, params: Params | None) -> object:
        return _for_editor(session.places(), await _ask(session, method, _for_daemon(session, params or {})))

    return handle


async def _ask(session: Session, method: str, params: dict[str, Any]) -> dict[str, Any]:
    if not params.keys() & {"root", "in", "everywhere"}:
        if method in _ACROSS_FOLDERS:
            return await session.ask_all(method, params)
        if not (roots := session.folders.roots()):
            raise no_folder()
        params["root"] = str(roots[0])
    return await (session.ask_whole if method == "references" else session.ask)(method, params)


def _for_daemon(session: Session, params: Params) -> dict[str, Any]:
    """LSP's `textDocument` and `position` may stand for `root`, `path`, `line` and `column`."""
    rest = dict(params)
    if not (document := rest.pop("textDocument", None)):
        return rest
    position = types.Position(**rest.pop("position")) if "position" in rest else None
    if not (target := session.target(None, document["uri"], position)):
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


HANDLERS = {f"whereat/{method}": _handler(method) for method in _METHODS}
