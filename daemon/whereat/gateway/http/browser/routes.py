"""The code browser's addresses, and the method as which each page is metered."""

from starlette.routing import BaseRoute

from whereat.gateway.http.browser import changes, files, folders, history, search, symbols
from whereat.gateway.http.browser.reading import handler
from whereat.gateway.http.endpoints import route
from whereat.gateway.http.pages import Site
from whereat.protocol import methods

_PAGES = {
    "/tree": (folders.folder, methods.FILES),
    "/find": (folders.by_name, methods.FILES),
    "/file": (files.file, methods.GET),
    "/raw": (files.raw, methods.GET),
    "/blame": (files.blame, methods.BLAME),
    "/search": (search.results, methods.SEARCH),
    "/symbol": (symbols.definition_and_uses, methods.REFERENCES),
    "/history": (history.commits, methods.LOG),
    "/commit": (changes.commit, methods.DIFF),
    "/compare": (changes.comparison, methods.DIFF),
}


def browser_routes(site: Site) -> list[BaseRoute]:
    return [route(f"GET {path}", handler(site, show, spend)) for path, (show, spend) in _PAGES.items()]
