"""The pages that the gateway and `whereat dashboard` both have. They know only an `Access`."""

import base64
from collections.abc import Mapping
from typing import Literal, NamedTuple, Protocol, TypeVar
from urllib.parse import urlencode

from starlette.responses import Response
from starlette.routing import BaseRoute

from whereat.agents.access import Access
from whereat.gateway.http import rendering
from whereat.gateway.http.endpoints import Asked, route
from whereat.gateway.http.rendering import Frame
from whereat.gateway.listing import REPOSITORIES
from whereat.protocol import methods
from whereat.protocol.exact_names import readable
from whereat.protocol.methods import Method
from whereat.protocol.results import Hit

AnswerT = TypeVar("AnswerT")
Need = Literal["totals", "entries", "code"]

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


class Visit(NamedTuple):
    access: Access
    frame: Frame


class Site(Protocol):
    def visit(self, asked: Asked, need: Need, spend: str = "") -> Visit:
        """Who is there. Raises `unauthorized` if they may not see that. `spend` counts as that method."""

    def snippets(self, asked: Asked) -> dict[str, str]:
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
            route("GET /style.css", lambda asked: rendering.stylesheet()),
        ]

    def _dashboard(self, asked: Asked) -> Response:
        access, frame = self._site.visit(asked, "totals")
        return rendering.page("dashboard", frame, "/", stats=access.call(methods.WEB_STATS, {}))

    def _entries(self, asked: Asked) -> Response:
        access, frame = self._site.visit(asked, "entries", "web_list")
        page = {"offset": asked.number("offset") or 0, "limit": _ENTRIES_A_PAGE}
        return rendering.page("entries", frame, "/pool", listing=access.call(methods.WEB_LIST, page), **page)

    def _entry(self, asked: Asked) -> Response:
        access, frame = self._site.visit(asked, "entries", "web_entry")
        entry = access.call(methods.WEB_ENTRY, {"entry": asked.fields["entry"]})
        return rendering.page("entry", frame, "/pool", entry=entry)

    def _repositories(self, asked: Asked) -> Response:
        access, frame = self._site.visit(asked, "code")
        listed = access.call(REPOSITORIES, {})["results"]
        return rendering.page("repositories", frame, "/repositories", repositories=listed)

    def _search(self, asked: Asked) -> Response:
        query = asked.fields.get("q", "").strip()
        access, frame = self._site.visit(asked, "code", query and "search")
        answer = _about(access, asked, methods.SEARCH, query=query, limit=_HITS) if query else None
        chosen = {name: asked.fields.get(name, "") for name in ("repository", "branch")}
        hits = [(hit, _link(hit, chosen)) for hit in answer["results"]] if answer else []
        offered = [each.name for each in access.repositories()]
        values = {"query": query, "answer": answer, "hits": hits, "offered": offered}
        return rendering.page("search", frame, "/search", **values | chosen)

    def _file(self, asked: Asked) -> Response:
        access, frame = self._site.visit(asked, "code", "get")
        where = {name: asked.fields[name] for name in ("path", "path_bytes") if name in asked.fields}
        first = max(1, (asked.number("line") or 1) - _MOST_LINES // 2)
        answer = _about(access, asked, methods.GET, **where, line=first, limit=_MOST_LINES)
        return rendering.page("file", frame, "/search", answer=answer, name=where.get("path", ""))

    def _setup(self, asked: Asked) -> Response:
        frame = self._site.visit(asked, "code").frame
        return rendering.page("setup", frame, "/setup", snippets=self._site.snippets(asked))


def _about(access: Access, asked: Asked, method: Method[object, AnswerT], **params: object) -> AnswerT:
    root = access.resolve(asked.fields.get("repository")).root
    branch = asked.fields.get("branch", "").strip() or None
    return access.call(method, params | {"root": root, "branch": branch})


def _link(hit: Hit, chosen: Mapping[str, str]) -> str:
    exact = base64.b64encode(hit.get("path_bytes", b"")).decode()
    fields = {**chosen, "path": readable(hit["path"]), "path_bytes": exact, "line": hit["line"]}
    return f"/file?{urlencode({name: value for name, value in fields.items() if value})}#L{hit['line']}"
