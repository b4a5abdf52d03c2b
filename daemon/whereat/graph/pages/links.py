"""Which files the links of pages lead to.

A link is tried first as its format defines it, which makes it `resolved`. Failing that it is tried as the
generators of sites read it, which makes it `likely`. A wiki link names a page in any folder, and means the
nearest.
"""

import fnmatch
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from whereat.analysis.markup import PAGE_LANGUAGES, Form, Link, Markup, markup
from whereat.graph.file_graph import Check
from whereat.graph.imports.tree import Tree, ancestors, folder_of, join, nearest
from whereat.graph.references import Certainty
from whereat.graph.walk import Site
from whereat.store.arrays import Ints
from whereat.store.paths import PathTable
from whereat.store.view import Contents, View

_EXTENSIONS = (".md", ".mdx", ".rst", ".txt", ".markdown")
_PAGES = ("", *_EXTENSIONS, "/index.md", "/README.md", "/_index.md", "/index.mdx", "/index.rst")


class Edge(NamedTuple):
    target: int
    certainty: int
    page: int
    line: int
    column: int

    @property
    def site(self) -> Site:
        return Site(self.page, self.line, self.column)


def markup_of(view: View, page: int) -> Markup:
    return view.derived(page, _markup, 1)


def _markup(view: View, page: int) -> Markup:
    return markup(view.text(page), view.language(page))


def pages_of(view: View) -> list[int]:
    pages: list[int] = np.flatnonzero(view.in_language(*PAGE_LANGUAGES)).tolist()
    return pages


class _Built(NamedTuple):
    edges: Ints
    pages: list[int]
    contents: Contents


def links_to(view: View, files: Sequence[int], check: Check) -> list[Edge]:
    """All of a view's links are resolved at once, and kept until a page changes."""
    if not files:
        return []
    edges = view.carried(_build, check=check).edges
    return list(map(Edge._make, edges[np.isin(edges[:, Edge._fields.index("target")], files)].tolist()))


def _build(view: View, earlier: _Built | None, check: Check) -> _Built:
    pages = pages_of(view)
    if earlier and list(earlier.pages) == pages and not view.changed_since(earlier.contents)[pages].any():
        return earlier
    resolver, rows = LinkResolver(view, check), list[Edge]()
    for page in pages:
        check()
        rows += resolver.edges(page)
    return _Built(np.array(rows, np.int32).reshape(-1, len(Edge._fields)), pages, view.contents)


class LinkResolver:
    """For one request."""

    def __init__(self, view: View, check: Check) -> None:
        self._view, self._check, self._tree = view, check, view.paths.cached(Tree)
        self._labels: dict[str, list[str]] | None = None
        self._found: dict[tuple[str, int, str], tuple[Sequence[int], Certainty]] = {}

    def edges(self, page: int) -> Iterator[Edge]:
        path = self._view.path(page)
        for link in markup_of(self._view, page).links:
            files, certainty = self.resolve(path, link)
            yield from (Edge(file, certainty, page, link.line, link.column) for file in files if file != page)

    def resolve(self, origin: str, link: Link) -> tuple[Sequence[int], Certainty]:
        """The files that a link means in a page at `origin`. Only a glob means several."""
        key = origin, link.form, link.target
        if key not in self._found:
            paths, certainty = self._paths(origin, Form(link.form), link.target)
            self._found[key] = self._tree.files(*paths), certainty
        return self._found[key]

    def _paths(self, origin: str, form: Form, target: str) -> tuple[Sequence[str | None], Certainty]:
        tree, here = self._tree, folder_of(origin)
        # Nothing says which folder a site is built from, so it is the nearest that has the page.
        folders = list(ancestors(origin)) if target.startswith("/") else [here]
        match form:
            case Form.WIKI:
                return [self._wiki_page(origin, target)], Certainty.RESOLVED
            case Form.LABEL:
                return [nearest(self._labelled(target), origin)], Certainty.RESOLVED
            case Form.DOCUMENT if "*" in target:
                matches = (self._matching(join(folder, target.lstrip("/"))) for folder in folders)
                return next(filter(None, matches), []), Certainty.RESOLVED
            case Form.DOCUMENT:
                return [self._first(folders, target, (*_EXTENSIONS, ""))], Certainty.RESOLVED
            case Form.MODULE:
                stem = target.replace(".", "/")
                return [self._only(f"{stem}.py", f"{stem}/__init__.py")], Certainty.LIKELY
            case Form.QUOTED:
                # A bare name, such as `settings.py`, is often that of the reader's own file.
                by_ending = self._only(target) if "/" in target else None
                return [tree.first([join(target), join(here, target)]) or by_ending], Certainty.LIKELY
        if exact := self._first([""] if target.startswith("/") else [here], target, _PAGES):
            return [exact], Certainty.RESOLVED
        # On a site, `a/page.md` is at `a/page.html` or `a/page/`.
        if not target.startswith("/") and not target.endswith(_EXTENSIONS):
            folders.append(origin.rpartition(".")[0])
        return [self._first(folders, target.removesuffix(".html"), _PAGES)], Certainty.LIKELY

    def _first(self, folders: Iterable[str], target: str, endings: Sequence[str]) -> str | None:
        # A file system may keep accents apart from their letters, and an editor does not.
        spellings = dict.fromkeys([target, *(unicodedata.normalize(f, target) for f in ("NFC", "NFD"))])
        stems = (join(folder, each.lstrip("/")) for folder in folders for each in spellings)
        return self._tree.first((stem + ending).lstrip("/") for stem in stems for ending in endings)

    def _only(self, *endings: str) -> str | None:
        paths = [path for ending in endings for path in self._tree.files_ending(ending)]
        return paths[0] if len(paths) == 1 else self._tree.first(endings)

    def _matching(self, glob: str) -> list[str]:
        paths = (
            self._tree.folders.get(folder_of(glob), ()) if "*" not in folder_of(glob) else self._tree.names
        )
        pages = (path for path in paths if path.endswith(_EXTENSIONS))
        return [path for path in pages if fnmatch.fnmatchcase(path.rpartition(".")[0], glob)]

    def _wiki_page(self, origin: str, target: str) -> str | None:
        if target.startswith(("./", "../")):
            return self._first([folder_of(origin)], target, _PAGES)
        wanted = "/" + _folded(target.lstrip("/"))
        named = self._view.paths.cached(_by_name).get(wanted.rpartition("/")[2], ())
        fitting = [path for path in named if f"/{_folded(path)}".endswith(wanted)]
        return nearest(fitting, origin)

    def _labelled(self, label: str) -> list[str]:
        if self._labels is None:
            self._labels = {}
            for page in pages_of(self._view):
                self._check()
                for each in markup_of(self._view, page).labels:
                    self._labels.setdefault(each, []).append(self._view.path(page))
        return self._labels.get(label, [])


def _by_name(paths: PathTable) -> Mapping[str, Sequence[str]]:
    found: dict[str, list[str]] = {}
    for path in paths.names:
        found.setdefault(_folded(path.rpartition("/")[2]), []).append(path)
    return found


def _folded(path: str) -> str:
    """As a wiki compares names: in any case, without `.md`, and with a hyphen for a space."""
    path = unicodedata.normalize("NFC", path).casefold().replace(" ", "-")
    return path.removesuffix(".md").removesuffix(".mdx").removesuffix(".markdown")
