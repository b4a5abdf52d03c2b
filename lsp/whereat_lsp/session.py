"""The state of one editor's session, and the questions that every feature asks through it."""

import asyncio
from collections.abc import Awaitable, Mapping
from pathlib import Path
from typing import Any, cast

import msgspec
from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer
from pygls.protocol import JsonRPCRequestMessage, default_converter

from whereat.protocol import VERSION, libraries, methods
from whereat.protocol.errors import WhereatError
from whereat.protocol.methods import Method
from whereat.protocol.requests.base import MAX_WAIT_MS
from whereat.protocol.requests.indexes import Progress
from whereat.protocol.requests.navigation import ReferencesAnswer
from whereat.protocol.results import Answer, HitT, Origin
from whereat_lsp import shortfalls
from whereat_lsp.connection import AnswerT
from whereat_lsp.daemon import Daemon
from whereat_lsp.documents import Documents
from whereat_lsp.folders import WORKTREE, Folders, path_of, split_revision
from whereat_lsp.merging import merged
from whereat_lsp.options import Capability, Options
from whereat_lsp.phases import Phases
from whereat_lsp.places import Places
from whereat_lsp.status import StatusReporter

Params = Mapping[str, object]

_NOTHING_THERE = ("not_found", "bad_request", "not_a_repository", "refused")


class RequestFailed(JsonRpcException):
    """The daemon's error in LSP's form, with `{code, message, hint}` as its data."""

    def __init__(self, error: WhereatError) -> None:
        super().__init__(_sentence(error), types.LSPErrorCodes.RequestFailed.value, error.to_wire())


def _sentence(error: WhereatError) -> str:
    return f"{error.message} {error.hint}".strip()


def _is_absent(failure: BaseException) -> bool:
    """Whether a request failed only because a place has no index."""
    return isinstance(failure, RequestFailed) and (failure.data or {}).get("code") in _NOTHING_THERE


def _mark_hits(value: object, origin: Params) -> None:
    """Give every hit in an answer, at any depth, the fields of `origin` that it lacks."""
    if isinstance(value, dict):
        if "path" in value and "line" in value:
            value.update({**origin, **value})
        value = list(value.values())
    for item in value if isinstance(value, list) else ():
        _mark_hits(item, origin)


def _converter() -> Any:
    """Leaves a custom request's parameters a map. pygls makes a namedtuple, which loses the key `in`."""
    converter = default_converter()  # type: ignore[no-untyped-call]
    converter.register_structure_hook(
        JsonRPCRequestMessage, lambda sent, kind: kind(sent["id"], sent["method"], "2.0", sent.get("params"))
    )
    return converter


class Session(LanguageServer):
    def __init__(self) -> None:
        # pygls applies an incremental change to the wrong line of a text that holds a form feed.
        super().__init__(
            "whereat",
            VERSION,
            types.TextDocumentSyncKind.Full,
            protocol_cls=Phases,
            converter_factory=_converter,
        )
        self.options = Options()
        self.folders = Folders()
        self.daemon = Daemon(self._on_progress, self._on_connection)
        self.documents = Documents(self.daemon, self.folders)
        self._reporter = StatusReporter(self)
        self._followed: dict[Path, asyncio.Task[None]] = {}
        self._told = shortfalls.Told()

    def places(self) -> Places:
        return Places(self.folders, self.documents, self.workspace.position_codec)

    def configure(self, chosen: object) -> None:
        try:
            # Lua cannot tell an empty map from an empty list.
            self.options = msgspec.convert(chosen or {}, Options)
        except msgspec.ValidationError as error:
            self.warn(f"The options were ignored: {error}.")

    def warn(self, message: str) -> None:
        self.window_show_message(types.ShowMessageParams(types.MessageType.Warning, f"whereat: {message}"))

    def warn_if_short(self, answer: Origin, *sentences: str) -> None:
        """In one message, since in a terminal each would overwrite the last."""
        if message := " ".join([*sentences, *self._told.news(answer)]):
            self.warn(message)

    def follow_folders(self) -> None:
        """Have every folder indexed, and report on it."""
        roots = self.folders.roots()
        for root in self._followed.keys() - roots:
            self._followed.pop(root).cancel()
            self._reporter.forget(root)
        for root in roots:
            if root not in self._followed:
                self._followed[root] = asyncio.create_task(self._subscribe(root))
        self.documents.sync_all()

    async def ask(self, method: Method[object, AnswerT], params: Params) -> AnswerT:
        """The daemon's answer, with its `root` in every hit, and `revision` if it is not the working tree."""
        try:
            answer = await self.daemon.call(method, params)
        except WhereatError as error:
            raise RequestFailed(error) from error
        about = cast(Params, answer)
        origin = {"root": about.get("root")}
        if params.get("branch") or params.get("head"):
            origin["revision"] = about.get("commit")
        _mark_hits(answer, origin)
        return answer

    async def ask_every_folder(self, method: Method[object, Answer[HitT]], params: Params) -> Answer[HitT]:
        """One answer from all the folders. It names those that failed, unless they have no index."""
        # The answers to these tell which folders are submodules of others.
        if len(self._followed) > 1:
            await asyncio.wait(self._followed.values())
        roots = dict.fromkeys(map(self.folders.outermost, self.folders.roots()))
        asked = (self.ask(method, {**params, "root": str(root)}) for root in roots)
        outcomes = await asyncio.gather(*asked, return_exceptions=True)
        answers = [outcome for outcome in outcomes if not isinstance(outcome, BaseException)]
        if not answers:
            raise next((outcome for outcome in outcomes if isinstance(outcome, BaseException)), no_folder())
        failures = [
            f"{root.name} was not searched. {outcome}"
            for root, outcome in zip(roots, outcomes, strict=True)
            if isinstance(outcome, BaseException) and not _is_absent(outcome)
        ]
        return merged(answers, failures)

    async def ask_complete(self, method: Method[object, Answer[HitT]], params: Params) -> Answer[HitT]:
        """A list that must not be silently short: wait for the text tier, and say if it was cut."""
        whole = {"wait_ms": MAX_WAIT_MS, "limit": self.options.reference_limit}
        answer = await self.ask(method, {**whole, **params})
        self.warn_if_short(answer, *shortfalls.of_uses(method, cast(ReferencesAnswer, answer)))
        return answer

    async def find(
        self, method: Method[object, Answer[HitT]], params: Params | None, whole: bool = False
    ) -> list[HitT]:
        """The hits for a standard request, which editors send unasked: a place with no index is no error."""
        if params is None:
            return []
        answer = await self.unless_absent((self.ask_complete if whole else self.ask)(method, params))
        return answer["results"] if answer else []

    async def unless_absent(self, asked: Awaitable[AnswerT]) -> AnswerT | None:
        """None in place of the error that a place has no index."""
        try:
            return await asked
        except RequestFailed as error:
            if _is_absent(error):
                return None
            raise

    def targets_with_libraries(
        self, capability: Capability, uri: str, position: types.Position
    ) -> list[Params]:
        """As `target`. A file outside the workspace may be a library's, so each folder is asked about it."""
        reach = libraries.turned_on(methods.DEFINITION)
        if target := self.target(capability, uri, position):
            return [target | reach]
        path, document = path_of(uri), self.documents.get(uri)
        if not (path and self.options.allows(capability, document.language if document else "*")):
            return []
        place = {"path": str(path), "line": position.line + 1, "column": self.places().column(uri, position)}
        return [{"root": str(root), **place, **reach} for root in self.folders.roots()]

    def target(
        self, capability: Capability | None, uri: str, position: types.Position | None = None
    ) -> dict[str, object] | None:
        """The daemon's parameters for a document or a place in it; None if it is not ours to answer."""
        commit, working = split_revision(uri)
        file, document = self.folders.file(working), self.documents.get(uri)
        # A language is turned off in favour of its own server, which cannot read another revision.
        language = document.language if document and not commit else "*"
        if not file or (capability and not self.options.allows(capability, language)):
            return None
        target = file.to_wire()
        if commit and commit != WORKTREE:
            target["branch"] = commit
        if position is not None:
            target |= {"line": position.line + 1, "column": self.places().column(uri, position)}
        return target

    async def _subscribe(self, root: Path) -> None:
        try:
            self._report(root, await self.daemon.call(methods.SUBSCRIBE, {"root": str(root)}))
        except WhereatError as error:
            self._report(root, _sentence(error))

    def _report(self, root: Path, status: Progress | str) -> None:
        if root in self._followed:
            submodules = () if isinstance(status, str) else status.get("submodules", ())
            self.folders.submodules[root] = {root / each["path"] for each in submodules if each["searched"]}
            self._reporter.update(root, self.folders.uri(root), status)

    def _on_progress(self, progress: Progress) -> None:
        self._report(Path(progress["root"] or ""), progress)

    def _on_connection(self, is_up: bool) -> None:
        for root, subscribing in self._followed.items():
            if not is_up:
                self._report(root, "The daemon has stopped. The next request starts it.")
            elif subscribing.done():
                self._followed[root] = asyncio.create_task(self._subscribe(root))


def no_folder() -> RequestFailed:
    return RequestFailed(WhereatError("not_found", "No folder is open.", "Open a git repository."))
