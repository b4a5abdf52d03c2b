"""`whereat dashboard`: the pages for one user, about their own daemon."""

import hmac
import os
import secrets
from collections.abc import Mapping
from typing import TypeVar, cast

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from whereat.agents.local import LocalAccess
from whereat.agents.setup.targets import AGENTS
from whereat.gateway.http import rendering
from whereat.gateway.http.endpoints import Asked, route
from whereat.gateway.http.guard import Guard
from whereat.gateway.http.pages import TABS, Need, Pages, Visit
from whereat.gateway.http.rendering import Frame
from whereat.gateway.jobs import BranchState, Report
from whereat.gateway.listing import REPOSITORIES, ListedRepository, RepositoriesAnswer, SyncProgress
from whereat.protocol import methods
from whereat.protocol.errors import WhereatError
from whereat.protocol.methods import Method

AnswerT = TypeVar("AnswerT")

_FRAME = Frame(TABS)


class LocalSite:
    """Other users of this machine can reach loopback too, so the browser is handed a token."""

    def __init__(self) -> None:
        self._token = secrets.token_urlsafe(24)
        # Cookies ignore ports, and two dashboards may be open.
        self._cookie = f"whereat_dashboard_{os.getpid()}"
        self.entrance = f"/open/{self._token}"

    def application(self) -> Guard:
        return Guard([route("GET /open/{token}", self._enter), *Pages(self).routes()], _explain)

    def visit(self, asked: Asked, need: Need, spend: str = "") -> Visit:
        self._check(asked.request.cookies.get(self._cookie, ""))
        return Visit(_Listing([os.getcwd()]), _FRAME)

    def snippets(self, asked: Asked) -> dict[str, str]:
        return {name: f"whereat setup {name}" for name in AGENTS}

    def _enter(self, asked: Asked) -> Response:
        self._check(asked.fields["token"])
        response = RedirectResponse("/", 303)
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
            return Report(error=error.message).to_wire()
        tree = BranchState("working tree", status["commit"] or "", "waiting")
        tree.note(status["files"], status["pending"]["files"], status["pending"]["vectors"])
        others = [
            BranchState(b["name"], b["commit"], "ready" if b["indexed"] else "on demand") for b in listed
        ]
        return {**Report(branches=[tree, *others]).to_wire(), "state": tree.state}


def _explain(request: Request, error: WhereatError) -> Response:
    return rendering.failure(error, _FRAME, request.scope["path"])
