"""The gateway as a web site: who is signed in, and the pages that come before a key."""

import json

from starlette.responses import RedirectResponse, Response
from starlette.routing import BaseRoute

from whereat.gateway import settings, signup
from whereat.gateway.http import rendering
from whereat.gateway.http.endpoints import Asked, route
from whereat.gateway.http.pages import TABS, Need, Visit
from whereat.gateway.http.rendering import Frame
from whereat.gateway.keys import SESSION_SECONDS, Key
from whereat.gateway.namespaces import Namespace
from whereat.gateway.node import Node
from whereat.gateway.reach import Reach
from whereat.protocol.errors import WhereatError

_COOKIE = "whereat_session"
# Somebody with no key. Only the common pool's pages are made for them.
_STRANGER = Key(Namespace(""), "", "", "evaluation", 0, 0, 0, None, None)


class GatewaySite:
    def __init__(self, node: Node) -> None:
        self._node, self._state = node, node.state

    def routes(self) -> list[BaseRoute]:
        return [
            route("GET /login", lambda asked: rendering.page("login", frame_for(None), "/", error=None)),
            route("POST /login", self._log_in),
            route("POST /logout", self._log_out),
            route("GET /signup", self._sign_up),
            route("POST /signup", self._sign_up),
        ]

    def key(self, asked: Asked) -> Key:
        if not asked.bearer and (token := asked.request.cookies.get(_COOKIE)):
            return self._state.keys.by_session(token)
        return self._state.keys.by_secret(asked.bearer)

    def key_if_any(self, asked: Asked) -> Key | None:
        try:
            return self.key(asked)
        except WhereatError:
            return None

    def visit(self, asked: Asked, need: Need, spend: str = "") -> Visit:
        public = need == "totals" or (need == "entries" and settings.configured().public_pool)
        key = self.key_if_any(asked) if public else self.key(asked)
        if key and spend:
            self._state.meters.spend(key, spend)
        return Visit(Reach(self._node, key or _STRANGER, asked.base_url), frame_for(key))

    def snippets(self, asked: Asked) -> dict[str, str]:
        url = f"{asked.base_url}/mcp"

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
            "Any program": f"curl {asked.base_url}/v1/search -H {header} \\\n"
            """  -d '{"repository": "owner/repo", "query": "where are passwords hashed"}'""",
        }

    def _log_in(self, asked: Asked) -> Response:
        token = self._state.keys.start_session(
            self._state.keys.by_secret(asked.fields.get("key", "").strip())
        )
        wanted = asked.fields.get("next", "/")
        response = RedirectResponse(wanted if wanted in (*TABS, "/usage", "/admin") else "/", 303)
        secure = asked.base_url.startswith("https:")
        response.set_cookie(_COOKIE, token, SESSION_SECONDS, secure=secure, httponly=True, samesite="lax")
        return response

    def _log_out(self, asked: Asked) -> Response:
        self._state.keys.end_session(asked.request.cookies.get(_COOKIE, ""))
        response = RedirectResponse("/", 303)
        response.delete_cookie(_COOKIE)
        return response

    def _sign_up(self, asked: Asked) -> Response:
        configured, sent = settings.configured(), asked.request.method == "POST"
        if not configured.signs_up:
            raise WhereatError("not_found", "This gateway has no sign-up.", "Ask its operator for a key.")
        if sent and "accept" not in asked.fields:
            raise WhereatError("bad_request", "The terms were not accepted.", "Go back and tick the box.")
        if sent:
            signup.sign_up(self._state, asked.fields.get("email", ""), asked.base_url)
        offer = {"days": configured.evaluation_days, "per_day": configured.evaluation_per_day}
        return rendering.page(
            "signup", frame_for(None), "/signup", terms=configured.signup_terms, sent=sent, **offer
        )


def frame_for(key: Key | None) -> Frame:
    if key:
        tabs = TABS | {"/usage": "Usage"} | ({"/admin": "Admin"} if key.role == "admin" else {})
        return Frame(tabs, key.namespace.name, signs_in=True)
    return Frame(TABS | ({"/signup": "Get a key"} if settings.configured().signs_up else {}), signs_in=True)
