"""`whereat dashboard`: the pages for one user, about their own daemon."""

import hmac
import os
import secrets
from collections.abc import Mapping
from typing import TypeVar, cast

from starlette.requests import Request
from starlette.responses import Response

from whereat.agents.access import Access
from whereat.agents.local import LocalAccess
from whereat.agents.setup.targets import AGENTS
from whereat.gateway.http import rendering
from whereat.gateway.http.browser.routes import browser_routes
from whereat.gateway.http.endpoints import HttpRequest, route
from whereat.gateway.http.pages import TABS, Exposure, Pages, Visitor
from whereat.gateway.http.place import Place
from whereat.gateway.http.rendering import PageFrame
from whereat.gateway.http.security import SecurityMiddleware
from whereat.gateway.jobs import BranchState, SyncReport
from whereat.gateway.listing import REPOSITORIES, ListedRepository, RepositoriesAnswer, SyncProgress
from whereat.logs import tolerating
from whereat.protocol import methods
from whereat.protocol.errors import WhereatError
from whereat.protocol.methods import Method
from whereat.protocol.worktrees import top_of

AnswerT = TypeVar("AnswerT")

_FRAME = PageFrame(TABS)


class LocalSite:
    """One user's site. Others on this machine can reach loopback too, so the browser is handed a token."""

    def __init__(self) -> None:
        self._token = secrets.token_urlsafe(24)
        # Cookies ignore ports, and two dashboards may be open.
        self._cookie = f"whereat_dashboard_{os.getpid()}"
        self.entrance = f"/open/{self._token}"

    def application(self) -> SecurityMiddleware:
        routes = [route("GET /open/{token}", self._enter), *Pages(self).routes(), *browser_routes(self)]
        return SecurityMiddleware(routes, _explain)

    def visit(self, request: HttpRequest, exposure: Exposure, spend: str = "") -> Visitor:
        self._check(request.raw.cookies.get(self._cookie, ""))
        access, frame = _Listing([top_of(os.getcwd()) or os.getcwd()]), _FRAME
        # Outside any repository, the search box starts with all that are registered.
        with tolerating(WhereatError):
            frame = frame._replace(place=Place(access.resolve(None).name))
        return Visitor(access, frame.searching(request, access.repositories()))

    def snippets(self, request: HttpRequest, access: Access) -> dict[str, str]:
        return {name: f"whereat setup {name}" for name in AGENTS}

    def _enter(self, request: HttpRequest) -> Response:
        self._check(request.fields["token"])
        response = rendering.redirect("/tree")
        response.set_cookie(self._cookie, self._token, httponly=True, samesite="lax")
        return response

    def _check(self, token: str) -> None:
        if not hmac.compare_digest(token.encode(errors="replace"), self._token.encode()):
            hint = "Open the address that `whereat dashboard` printed."
            raise WhereatError("unauthorized", "This browser has not been let in.", hint)


class _Listing(LocalAccess):
    """Adds the gateway's method `repositories`."""

    def call(self, method: Method[object, AnswerT], params: Mapping[str, object]) -> AnswerT:
        if method != REPOSITORIES:
            return super().call(method, params)
        listed: list[ListedRepository] = [
            {"name": each.name, "public": False, **self._state(each.root)} for each in self.repositories()
        ]
        return cast(AnswerT, RepositoriesAnswer(results=listed))

    def _state(self, root: str) -> SyncProgress:
        try:
            status = self.call(methods.STATUS, {"root": root, "wait_ms": 0})
            listed = self.call(methods.BRANCHES, {"root": root})["results"]
        except WhereatError as error:
            return SyncReport(error=error.message).to_wire()
        # It has no commit: it may hold edits and files that none has.
        tree = BranchState("working tree", "", "waiting")
        tree.update(status["files"], status["pending"]["files"], status["pending"]["vectors"])
        others = [
            BranchState(b["name"], b["commit"], "ready" if b["indexed"] else "on demand") for b in listed
        ]
        return {**SyncReport(branches=[tree, *others]).to_wire(), "state": tree.state}


def _explain(request: Request, error: WhereatError) -> Response:
    return rendering.failure(error, _FRAME, request.scope["path"])
