"""The gateway as a web site: who is signed in, and the pages that come before a key."""

import json
import re
import shlex

from starlette.responses import Response
from starlette.routing import BaseRoute

from whereat.agents.access import Access
from whereat.gateway import settings, signup
from whereat.gateway.http import rendering
from whereat.gateway.http.endpoints import HttpRequest, route
from whereat.gateway.http.pages import TABS, Exposure, Visitor
from whereat.gateway.http.rendering import PageFrame
from whereat.gateway.key_access import KeyAccess
from whereat.gateway.keys import SESSION_SECONDS, Key
from whereat.gateway.listing import REPOSITORIES
from whereat.gateway.namespaces import Namespace
from whereat.gateway.node import Node
from whereat.protocol.errors import WhereatError

_COOKIE = "whereat_session"
# An address on this site. A browser takes `//` and `/\` for the start of another.
_OWN_ADDRESS = re.compile(r"/(?![/\\])[!-~]*")
# Somebody with no key. Only the common pool's pages are made for them.
_STRANGER = Key(Namespace(""), "", "", "evaluation", 0, 0, 0, None, None)


class GatewaySite:
    def __init__(self, node: Node) -> None:
        self._node, self._state = node, node.state

    def routes(self) -> list[BaseRoute]:
        return [
            route("GET /login", self._ask_for_key),
            route("POST /login", self._log_in),
            route("POST /logout", self._log_out),
            route("GET /signup", self._sign_up),
            route("POST /signup", self._sign_up),
        ]

    def key(self, request: HttpRequest) -> Key:
        if not request.bearer and (token := request.raw.cookies.get(_COOKIE)):
            return self._state.keys.by_session(token)
        return self._state.keys.by_secret(request.bearer)

    def key_if_any(self, request: HttpRequest) -> Key | None:
        try:
            return self.key(request)
        except WhereatError:
            return None

    def visit(self, request: HttpRequest, exposure: Exposure, spend: str = "") -> Visitor:
        public = exposure == "totals" or (exposure == "entries" and settings.configured().public_pool)
        key = self.key_if_any(request) if public else self.key(request)
        if key and spend:
            self._state.meters.spend(key, spend)
        return Visitor(KeyAccess(self._node, key or _STRANGER, request.base_url), self.frame(request, key))

    def frame(self, request: HttpRequest, key: Key | None) -> PageFrame:
        if not key:
            return PageFrame(
                TABS | ({"/signup": "Get a key"} if settings.configured().signs_up else {}), signs_in=True
            )
        tabs = TABS | {"/usage": "Usage"} | ({"/admin": "Admin"} if key.role == "admin" else {})
        offered = KeyAccess(self._node, key, request.base_url).repositories()
        return PageFrame(tabs, key.namespace.name, signs_in=True).searching(request, offered)

    def snippets(self, request: HttpRequest, access: Access) -> dict[str, str]:
        url = f"{request.base_url}/mcp"

        def entry(table: str, **fields: str) -> str:
            headers = {"Authorization": "Bearer ${env:GATEWAY_KEY}"}
            return json.dumps({table: {"whereat": {**fields, "url": url, "headers": headers}}}, indent=2)

        # The example must run as it is copied, so it names a repository that can answer.
        names = [each["name"] for each in access.call(REPOSITORIES, {})["results"] if each["branches"]]
        example = {"repository": names[0], "query": "where are passwords hashed"} if names else {}
        method = "search" if names else "repositories"
        header = '"Authorization: Bearer $GATEWAY_KEY"'
        return {
            "First, in the shell that starts your agent": "export GATEWAY_KEY=your-key",
            "Claude Code": f"claude mcp add --transport http whereat {url} --header {header}",
            "Codex, in ~/.codex/config.toml": f'[mcp_servers.whereat]\nurl = "{url}"\n'
            'bearer_token_env_var = "GATEWAY_KEY"',
            "Cursor, in ~/.cursor/mcp.json": entry("mcpServers"),
            "VS Code, in .vscode/mcp.json": entry("servers", type="http"),
            "Any program": f"curl {request.base_url}/v1/{method} -H {header} \\\n"
            f"  -d {shlex.quote(json.dumps(example))}",
        }

    def _ask_for_key(self, request: HttpRequest) -> Response:
        return rendering.page("login", self.frame(request, None), "/login", error=None, wanted="/")

    def _log_in(self, request: HttpRequest) -> Response:
        wanted = request.fields.get("next", "/")
        try:
            key = self._state.keys.by_secret(request.fields.get("key", "").strip())
        except WhereatError as error:
            if error.code != "unauthorized":
                raise
            return rendering.failure(error, self.frame(request, None), "/login", wanted)
        token = self._state.keys.start_session(key)
        response = rendering.redirect(wanted if _OWN_ADDRESS.fullmatch(wanted) else "/")
        secure = request.base_url.startswith("https:")
        response.set_cookie(_COOKIE, token, SESSION_SECONDS, secure=secure, httponly=True, samesite="lax")
        return response

    def _log_out(self, request: HttpRequest) -> Response:
        self._state.keys.end_session(request.raw.cookies.get(_COOKIE, ""))
        response = rendering.redirect("/")
        response.delete_cookie(_COOKIE)
        return response

    def _sign_up(self, request: HttpRequest) -> Response:
        configured, sent = settings.configured(), request.raw.method == "POST"
        if not configured.signs_up:
            raise WhereatError("not_found", "This gateway has no sign-up.", "Ask its operator for a key.")
        if sent and "accept" not in request.fields:
            raise WhereatError("bad_request", "The terms were not accepted.", "Go back and tick the box.")
        if sent:
            signup.sign_up(self._state, request.fields.get("email", ""), request.base_url)
        offer = {"days": configured.evaluation_days, "per_day": configured.evaluation_per_day}
        return rendering.page(
            "signup", self.frame(request, None), "/signup", terms=configured.signup_terms, sent=sent, **offer
        )
