"""The gateway as a web site: who is signed in, and the pages that come before a key."""

import json

from starlette.responses import RedirectResponse, Response
from starlette.routing import BaseRoute

from whereat.gateway import settings, signup
from whereat.gateway.http import rendering
from whereat.gateway.http.endpoints import HttpRequest, route
from whereat.gateway.http.pages import TABS, Exposure, Visitor
from whereat.gateway.http.rendering import PageFrame
from whereat.gateway.key_access import KeyAccess
from whereat.gateway.keys import SESSION_SECONDS, Key
from whereat.gateway.namespaces import Namespace
from whereat.gateway.node import Node
from whereat.protocol.errors import WhereatError

_COOKIE = "whereat_session"
# Somebody with no key. Only the common pool's pages are made for them.
_STRANGER = Key(Namespace(""), "", "", "evaluation", 0, 0, 0, None, None)


class GatewaySite:
    def __init__(self, node: Node) -> None:
        self._node, self._state = node, node.state

    def routes(self) -> list[BaseRoute]:
        return [
            route("GET /login", lambda request: rendering.page("login", frame_for(None), "/", error=None)),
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
        return Visitor(KeyAccess(self._node, key or _STRANGER, request.base_url), frame_for(key))

    def snippets(self, request: HttpRequest) -> dict[str, str]:
        url = f"{request.base_url}/mcp"

        def entry(table: str, **fields: str) -> str:
            headers = {"Authorization": "Bearer ${env:GATEWAY_KEY}"}
            return json.dumps({table: {"whereat": {**fields, "url": url, "headers": headers}}}, indent=2)

        header = '"Authorization: Bearer $GATEWAY_KEY"'
        return {
            "First, in the shell that starts your agent": "export GATEWAY_KEY=your-key",
            "Claude Code": f"claude mcp add --transport http whereat {url} --header {header}",
            "Codex, in ~/.codex/config.toml": f'[mcp_servers.whereat]\nurl = "{url}"\n'
            'bearer_token_env_var = "GATEWAY_KEY"',
            "Cursor, in ~/.cursor/mcp.json": entry("mcpServers"),
            "VS Code, in .vscode/mcp.json": entry("servers", type="http"),
            "Any program": f"curl {request.base_url}/v1/search -H {header} \\\n"
            """  -d '{"repository": "owner/repo", "query": "where are passwords hashed"}'""",
        }

    def _log_in(self, request: HttpRequest) -> Response:
        token = self._state.keys.start_session(
            self._state.keys.by_secret(request.fields.get("key", "").strip())
        )
        wanted = request.fields.get("next", "/")
        response = RedirectResponse(wanted if wanted in (*TABS, "/usage", "/admin") else "/", 303)
        secure = request.base_url.startswith("https:")
        response.set_cookie(_COOKIE, token, SESSION_SECONDS, secure=secure, httponly=True, samesite="lax")
        return response

    def _log_out(self, request: HttpRequest) -> Response:
        self._state.keys.end_session(request.raw.cookies.get(_COOKIE, ""))
        response = RedirectResponse("/", 303)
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
            "signup", frame_for(None), "/signup", terms=configured.signup_terms, sent=sent, **offer
        )


def frame_for(key: Key | None) -> PageFrame:
    if key:
        tabs = TABS | {"/usage": "Usage"} | ({"/admin": "Admin"} if key.role == "admin" else {})
        return PageFrame(tabs, key.namespace.name, signs_in=True)
    return PageFrame(
        TABS | ({"/signup": "Get a key"} if settings.configured().signs_up else {}), signs_in=True
    )
