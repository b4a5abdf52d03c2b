"""Puts the gateway's routes together."""

import functools

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from whereat.gateway import policy
from whereat.gateway.http import rendering
from whereat.gateway.http.account import AccountPages
from whereat.gateway.http.api import Api, json_response
from whereat.gateway.http.browser.routes import browser_routes
from whereat.gateway.http.endpoints import HttpRequest, headers_of, status_of
from whereat.gateway.http.mcp import McpEndpoint
from whereat.gateway.http.pages import Pages
from whereat.gateway.http.security import SecurityMiddleware
from whereat.gateway.http.site import GatewaySite
from whereat.gateway.node import Node
from whereat.protocol.errors import WhereatError

_FOR_PROGRAMS = ("/v1", "/mcp", "/webhooks", "/healthz")


def application(node: Node) -> SecurityMiddleware:
    site, mcp = GatewaySite(node), McpEndpoint(node)
    parts = Api(node), Pages(site), site, AccountPages(node.state, site)
    routes = [
        Route("/mcp", mcp),
        *browser_routes(site),
        *(route for part in parts for route in part.routes()),
    ]
    return SecurityMiddleware(routes, functools.partial(_explain, site), mcp.running)


def _explain(site: GatewaySite, request: Request, error: WhereatError) -> Response:
    error, path = policy.shown_error(error), request.scope["path"]
    if path.startswith(_FOR_PROGRAMS) or error.code in ("bad_settings", "bad_host"):
        return json_response({"error": error.to_wire()}, status_of(error), headers_of(error))
    bodiless = HttpRequest(request, b"")
    key = None if error.code == "unavailable" else site.key_if_any(bodiless)
    wanted = f"{path}?{request.url.query}".removesuffix("?") if request.method == "GET" else "/"
    return rendering.failure(error, site.frame(bodiless, key), path, wanted)
