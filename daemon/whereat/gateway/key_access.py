"""All that one key can do: the `Access` behind the JSON routes, the MCP tools and the pages."""

from collections.abc import Mapping
from typing import TypeVar, cast

from whereat.agents.access import Repository
from whereat.gateway import links, policy, settings
from whereat.gateway.keys import Key
from whereat.gateway.listing import REPOSITORIES, ListedRepository, RepositoriesAnswer
from whereat.gateway.node import Node
from whereat.gateway.repositories import ConnectedRepository
from whereat.protocol import methods
from whereat.protocol.errors import WhereatError
from whereat.protocol.methods import Method
from whereat.protocol.requests.pool import WebAnswer, WebEntry, WebListAnswer
from whereat.server.session import Session

AnswerT = TypeVar("AnswerT")

_FETCH_WAIT_SECONDS = 15


class KeyAccess:
    """Lives for one request. A `root` here is a repository's name, and never a path."""

    def __init__(self, node: Node, key: Key, base_url: str) -> None:
        self.key = key
        self._node, self._base_url = node, base_url
        self._session = Session()

    @property
    def pool_is_on(self) -> bool:
        try:
            return bool(self._node.state.pool(self.key.namespace).settings().chain)
        except WhereatError:
            # `web` then says what is wrong, and the tools about code still work.
            return True

    def call(self, method: Method[object, AnswerT], params: Mapping[str, object]) -> AnswerT:
        """The answer lacks the fields that its type marks as `Local`, but for `root` and `worktrees`."""
        served = policy.served(method)
        try:
            return cast(AnswerT, self._answer(served, params))
        except WhereatError as error:
            raise policy.shown_error(error) from error

    def resolve(self, name: str | None) -> Repository:
        try:
            name = self._connected(name).name
        except WhereatError as error:
            raise policy.shown_error(error) from error
        return Repository(name, name, "HEAD")

    def repositories(self) -> list[Repository]:
        listed = self.call(REPOSITORIES, {})["results"]
        return [Repository(each["name"], each["name"], "HEAD", each["state"]) for each in listed]

    def close(self) -> None:
        self._session.closed = True

    def _answer(self, method: Method[object, object], params: Mapping[str, object]) -> object:
        if method.gateway == "code":
            return self._about_code(method, dict(params))
        if method.gateway == "pool":
            return self._about_pool(method, params)
        visible = self._node.state.repositories.visible(self.key.namespace.name)
        return RepositoriesAnswer(results=list(map(self._listed, visible)))

    def _listed(self, repository: ConnectedRepository) -> ListedRepository:
        report = self._node.state.jobs.report(repository.id)
        private = repository.namespace != self.key.namespace.name or repository.is_local
        if report.error and (private or policy.tells_of_host(report.error)):
            report.error = "The last sync failed. The operator's log has the reason."
        return {"name": repository.name, "public": bool(repository.public), **report.to_wire()}

    def _connected(self, name: object) -> ConnectedRepository:
        repositories, namespace = self._node.state.repositories, self.key.namespace.name
        if isinstance(name, str):
            return repositories.named(namespace, name, or_public=True)
        visible = repositories.visible(namespace)
        candidates = [each for each in visible if each.namespace == namespace] or visible
        if name is None and len(candidates) == 1:
            return candidates[0]
        hint = f"On offer: {', '.join(each.name for each in visible) or 'none yet'}."
        raise WhereatError("bad_request", "`repository` must name one, as owner/repo[:branch].", hint)

    def _about_code(self, method: Method[object, object], params: dict[str, object]) -> object:
        repository = self._connected(params.pop("root", None))
        params = policy.admitted(method, params)
        path = self._node.clones.current(repository, _FETCH_WAIT_SECONDS)
        try:
            return policy.shown_about_code(
                method, self._run(method, params | {"root": path}), repository.name
            )
        except WhereatError as error:
            message, hint = (text.replace(path, repository.name) for text in (error.message, error.hint))
            if error.code == "unknown_branch":
                hint = (
                    "`repository_context`, `POST /v1/branches` and the Repositories page list the branches."
                )
            raise WhereatError(error.code, message, hint) from error

    def _about_pool(self, method: Method[object, object], params: Mapping[str, object]) -> object:
        browses = method in (methods.WEB_LIST, methods.WEB_ENTRY)
        if browses and self.key.role == "evaluation" and not settings.configured().public_pool:
            raise WhereatError(
                "forbidden", "An evaluation key cannot list the pool.", "It can ask questions."
            )
        answer = policy.shown_answer(method, self._run(method, policy.admitted(method, params)))
        entries: list[WebEntry] = []
        if method == methods.WEB:
            notes = cast(WebAnswer, answer)["notes"]
            answer["notes"] = ["The answer was not stored." if policy.tells_of_host(n) else n for n in notes]
        if method in (methods.WEB, methods.WEB_ENTRY):
            entries = [cast(WebEntry, answer)]
        elif method == methods.WEB_LIST:
            entries = cast(WebListAnswer, answer)["results"]
        for entry in entries:
            entry["sources"] = links.signed(entry, self.key.namespace.pool, self._base_url)
        return answer

    def _run(self, method: Method[object, object], params: Mapping[str, object]) -> object:
        service = self._node.service
        pool = self._node.state.pool(self.key.namespace) if method.gateway == "pool" else None
        return service.run(service.new_call(self._session, pool), method, params)
