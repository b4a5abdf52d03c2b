"""The pages that the gateway and `whereat dashboard` both have, beside the code browser's."""

from typing import Literal, NamedTuple, Protocol

from starlette.responses import Response
from starlette.routing import BaseRoute

from whereat.agents.access import Access
from whereat.gateway.http import markdown, rendering
from whereat.gateway.http.endpoints import HttpRequest, route
from whereat.gateway.http.rendering import PageFrame
from whereat.gateway.listing import REPOSITORIES
from whereat.protocol import methods

# What a page shows: the pool's totals, its entries, or code. The site decides who may see each.
Exposure = Literal["totals", "entries", "code"]

TABS = {
    "/tree": "Code",
    "/repositories": "Repositories",
    "/": "Dashboard",
    "/pool": "Pool",
    "/setup": "Set-up",
}

_ENTRIES_A_PAGE = 50


class Visitor(NamedTuple):
    access: Access
    frame: PageFrame


class Site(Protocol):
    def visit(self, request: HttpRequest, exposure: Exposure, spend: str = "") -> Visitor:
        """Who is there. Raises `unauthorized` if they may not see that. `spend` is the method to meter."""

    def snippets(self, request: HttpRequest, access: Access) -> dict[str, str]:
        """What to type or paste to set up each agent, by its title."""


class Pages:
    def __init__(self, site: Site) -> None:
        self._site = site

    def routes(self) -> list[BaseRoute]:
        return [
            route("GET /", self._dashboard),
            route("GET /pool", self._entries),
            route("GET /pool/{entry}", self._entry),
            route("GET /repositories", self._repositories),
            route("GET /setup", self._setup),
            route("GET /style.css", lambda request: rendering.asset("style.css")),
            route("GET /script.js", lambda request: rendering.asset("script.js")),
        ]

    def _dashboard(self, request: HttpRequest) -> Response:
        access, frame = self._site.visit(request, "totals")
        return rendering.page("dashboard", frame, "/", stats=access.call(methods.WEB_STATS, {}))

    def _entries(self, request: HttpRequest) -> Response:
        access, frame = self._site.visit(request, "entries", "web_list")
        page = {"offset": request.number("offset") or 0, "limit": _ENTRIES_A_PAGE}
        return rendering.page("entries", frame, "/pool", listing=access.call(methods.WEB_LIST, page), **page)

    def _entry(self, request: HttpRequest) -> Response:
        access, frame = self._site.visit(request, "entries", "web_entry")
        entry = access.call(methods.WEB_ENTRY, {"entry": request.fields["entry"]})
        return rendering.page(
            "entry", frame, "/pool", entry=entry, answer=markdown.of_answer(entry["answer"])
        )

    def _repositories(self, request: HttpRequest) -> Response:
        access, frame = self._site.visit(request, "code")
        listed = access.call(REPOSITORIES, {})["results"]
        return rendering.page("repositories", frame, "/repositories", repositories=listed)

    def _setup(self, request: HttpRequest) -> Response:
        access, frame = self._site.visit(request, "code")
        return rendering.page("setup", frame, "/setup", snippets=self._site.snippets(request, access))
