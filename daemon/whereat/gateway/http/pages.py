"""The pages that the gateway and `whereat dashboard` both have. They know only an `Access`."""

import base64
from collections.abc import Mapping
from typing import Literal, NamedTuple, Protocol, TypeVar
from urllib.parse import urlencode

from starlette.responses import Response
from starlette.routing import BaseRoute

from whereat.agents.access import Access
from whereat.gateway.http import rendering
from whereat.gateway.http.endpoints import HttpRequest, route
from whereat.gateway.http.rendering import PageFrame
from whereat.gateway.listing import REPOSITORIES
from whereat.protocol import methods
from whereat.protocol.exact_names import readable
from whereat.protocol.methods import Method
from whereat.protocol.results import Hit

AnswerT = TypeVar("AnswerT")
# What a page shows: the pool's totals, its entries, or code. The site decides who may see each.
Exposure = Literal["totals", "entries", "code"]

TABS = {
    "/": "Dashboard",
    "/pool": "Pool",
    "/search": "Search",
    "/repositories": "Repositories",
    "/setup": "Set-up",
}

_ENTRIES_A_PAGE = 50
_HITS = 20
_MOST_LINES = 5000


class Visitor(NamedTuple):
    access: Access
    frame: PageFrame


class Site(Protocol):
    def visit(self, request: HttpRequest, exposure: Exposure, spend: str = "") -> Visitor:
        """Who is there. Raises `unauthorized` if they may not see that. `spend` is the method to meter."""

    def snippets(self, request: HttpRequest) -> dict[str, str]:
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
            route("GET /search", self._search),
            route("GET /file", self._file),
            route("GET /setup", self._setup),
            route("GET /style.css", lambda request: rendering.stylesheet()),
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
        return rendering.page("entry", frame, "/pool", entry=entry)

    def _repositories(self, request: HttpRequest) -> Response:
        access, frame = self._site.visit(request, "code")
        listed = access.call(REPOSITORIES, {})["results"]
        return rendering.page("repositories", frame, "/repositories", repositories=listed)

    def _search(self, request: HttpRequest) -> Response:
        query = request.fields.get("q", "").strip()
        access, frame = self._site.visit(request, "code", query and "search")
        answer = _about(access, request, methods.SEARCH, query=query, limit=_HITS) if query else None
        chosen = {name: request.fields.get(name, "") for name in ("repository", "branch")}
        hits = [(hit, _link(hit, chosen)) for hit in answer["results"]] if answer else []
        offered = [each.name for each in access.repositories()]
        values = {"query": query, "answer": answer, "hits": hits, "offered": offered}
        return rendering.page("search", frame, "/search", **values | chosen)

    def _file(self, request: HttpRequest) -> Response:
        access, frame = self._site.visit(request, "code", "get")
        where = {name: request.fields[name] for name in ("path", "path_bytes") if name in request.fields}
        first = max(1, (request.number("line") or 1) - _MOST_LINES // 2)
        answer = _about(access, request, methods.GET, **where, line=first, limit=_MOST_LINES)
        return rendering.page("file", frame, "/search", answer=answer, name=where.get("path", ""))

    def _setup(self, request: HttpRequest) -> Response:
        frame = self._site.visit(request, "code").frame
        return rendering.page("setup", frame, "/setup", snippets=self._site.snippets(request))


def _about(
    access: Access, request: HttpRequest, method: Method[object, AnswerT], **params: object
) -> AnswerT:
    root = access.resolve(request.fields.get("repository")).root
    branch = request.fields.get("branch", "").strip() or None
    return access.call(method, params | {"root": root, "branch": branch})


def _link(hit: Hit, chosen: Mapping[str, str]) -> str:
    exact = base64.b64encode(hit.get("path_bytes", b"")).decode()
    fields = {**chosen, "path": readable(hit["path"]), "path_bytes": exact, "line": hit["line"]}
    return f"/file?{urlencode({name: value for name, value in fields.items() if value})}#L{hit['line']}"
