"""The `whereat/*` requests: the socket's methods, for editors' own commands."""

import base64
from collections.abc import Awaitable, Callable, Mapping
from functools import partial
from typing import Any, Final, cast

from lsprotocol import types

from whereat.protocol import gaps, methods
from whereat.protocol.errors import WhereatError
from whereat.protocol.methods import Method
from whereat.protocol.requests.base import MAX_WAIT_MS
from whereat.protocol.requests.graph import DiffAnswer
from whereat.protocol.requests.navigation import ReferencesAnswer
from whereat.protocol.requests.search import SearchAnswer
from whereat.protocol.results import Answer, Hit, HitT, Origin
from whereat_lsp import shortfalls
from whereat_lsp.connection import AnswerT
from whereat_lsp.features.history import history
from whereat_lsp.places import Places, RevisionHit, title_of
from whereat_lsp.session import Params, RequestFailed, Session, no_folder

# The editor's parameters, which are JSON of any shape until the daemon has checked them.
EditorParams = Mapping[str, Any]

_KEPT_OF_A_DIFF: Final = ("root", "branch", "commit", "base", "truncated", "pending", "test_commands", "gaps")
_CHANGES = {"signature": "new signature", "body": "changed"}


class _DiffWithGaps(DiffAnswer):
    gaps: list[str]  # Sentences that say where the answer is short.


async def _in_one_folder(method: Method[object, AnswerT], session: Session, sent: EditorParams) -> AnswerT:
    return await session.ask(method, _with_root(session, sent))


async def _in_all_folders(
    method: Method[object, Answer[HitT]], session: Session, sent: EditorParams
) -> Answer[HitT]:
    params = _for_daemon(session, sent)
    return await (session.ask if _names_roots(params) else session.ask_every_folder)(method, params)


async def _search(session: Session, sent: EditorParams) -> object:
    answer = cast(SearchAnswer, await _in_all_folders(methods.SEARCH, session, sent))
    return {**answer, "gaps": list(shortfalls.of_search(answer))}


async def _references(session: Session, sent: EditorParams) -> object:
    answer = await session.ask_complete(methods.REFERENCES, _with_root(session, sent))
    return {**answer, "gaps": list(shortfalls.of_uses(methods.REFERENCES, cast(ReferencesAnswer, answer)))}


async def _diff(session: Session, sent: EditorParams) -> _DiffWithGaps:
    diff = await _in_one_folder(methods.DIFF, session, sent)
    for hit in diff["results"]:
        # What a symbol was before, and all of a removed one, is a place in the base.
        if old := hit if hit["change"] == "removed" else hit.get("before"):
            cast(RevisionHit, old)["revision"] = diff["base"]["commit"]
    return {**diff, "gaps": [*gaps.of_diff(diff), *gaps.of_tests(diff)] if diff["files"] else []}


async def _impact(session: Session, sent: EditorParams) -> object:
    answer = await _in_one_folder(methods.IMPACT, session, sent)
    return {**answer, "gaps": [*gaps.of_walk(answer), *gaps.of_tests(answer)]}


async def _dependencies(session: Session, sent: EditorParams) -> object:
    answer = await _in_one_folder(methods.DEPENDENCIES, session, sent)
    return {**answer, "gaps": list(gaps.of_walk(answer))}


async def _branch_impact(session: Session, sent: EditorParams) -> object:
    """A `diff` as one list: what it left broken, the changed symbols, their docs and the tests to run."""
    diff = await _diff(session, {"wait_ms": MAX_WAIT_MS, **sent})
    broken = [{**hit, "note": "uses what was removed"} for hit in diff["dangling"]]
    broken += [{**hit, "note": gaps.why_broken(hit, with_name=False)} for hit in diff["broken"]]
    changed = [{**hit, "note": _CHANGES.get(hit["change"], hit["change"])} for hit in diff["results"]]
    docs = [{**hit, "note": f"doc, {gaps.why_outdated(hit)}"} for hit in diff["docs"]]
    tests = [{**hit, "note": "test to run", "name": hit["path"].rpartition("/")[2]} for hit in diff["tests"]]
    if diff["truncated"]:
        diff["gaps"].append(f"Only {len(changed):,} of the changed symbols are listed. Run `whereat diff`.")
    if usual := [each["path"] for each in diff["usually_changed"] or ()]:
        diff["gaps"].append(f"Usually changed with these, and not in your branch: {', '.join(usual)}.")
    return {**{field: diff[field] for field in _KEPT_OF_A_DIFF}, "results": broken + changed + docs + tests}


async def _history(session: Session, sent: EditorParams) -> object:
    params = _with_root(session, sent)
    # A submodule has commits of its own.
    if "textDocument" in sent and (file := session.folders.own_file(sent["textDocument"]["uri"])):
        params = {**params, **file.to_wire()}
    return await history(session, params)


def _names_roots(params: Params) -> bool:
    return bool(params.keys() & {"root", "in", "everywhere"})


def _with_root(session: Session, sent: EditorParams) -> Params:
    """A request that names no repository is about the first folder."""
    if _names_roots(params := _for_daemon(session, sent)):
        return params
    if not (roots := session.folders.roots()):
        raise no_folder()
    return {**params, "root": str(roots[0])}


def _for_daemon(session: Session, params: EditorParams) -> Params:
    """LSP's `textDocument` and `position` may stand for `root`, `branch`, `path`, `line` and `column`."""
    rest = dict(params)
    if not (document := rest.pop("textDocument", None)):
        return rest
    position = types.Position(**rest.pop("position")) if "position" in rest else None
    if not (target := session.target(None, document["uri"], position)):
        raise RequestFailed(
            WhereatError("not_found", "This file is not in the workspace.", "Open its folder first.")
        )
    return target | rest


def _for_editor(places: Places, value: object) -> object:
    """The answer as JSON, with a `uri`, `range`, `title` and `where` beside every hit's own fields."""
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    if isinstance(value, list):
        return [_for_editor(places, item) for item in value]
    if not isinstance(value, dict):
        return value
    converted = {key: _for_editor(places, item) for key, item in value.items()}
    if value.keys() >= {"root", "path", "line", "text"}:
        hit = cast(Hit, value)
        converted |= {"uri": places.text_uri(hit), "range": places.range(hit)}
        converted |= {"title": title_of(hit), "where": places.where(hit)}
    return converted


def _handler(
    ask: Callable[[Session, EditorParams], Awaitable[object]],
) -> Callable[[Session, EditorParams | None], Awaitable[object]]:
    async def handle(session: Session, params: EditorParams | None) -> object:
        answer = cast(dict[str, Any], await ask(session, params or {}))
        if "pending" in answer and "results" in answer:
            answer["gaps"] = [*shortfalls.of_any(cast(Origin, answer)), *answer.get("gaps", ())]
        return _for_editor(session.places(), answer)

    return handle


HANDLERS = {
    "whereat/search": _handler(_search),
    "whereat/symbols": _handler(partial(_in_all_folders, methods.SYMBOLS)),
    "whereat/files": _handler(partial(_in_all_folders, methods.FILES)),
    "whereat/references": _handler(_references),
    "whereat/get": _handler(partial(_in_one_folder, methods.GET)),
    "whereat/branches": _handler(partial(_in_one_folder, methods.BRANCHES)),
    "whereat/status": _handler(partial(_in_one_folder, methods.STATUS)),
    "whereat/impact": _handler(_impact),
    "whereat/dependencies": _handler(_dependencies),
    "whereat/diff": _handler(_diff),
    "whereat/history": _handler(_history),
    "whereat/branchImpact": _handler(_branch_impact),
}
