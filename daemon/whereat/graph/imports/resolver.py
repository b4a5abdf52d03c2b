"""What the import resolvers of all language families share."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import TypeVar

from whereat.analysis.languages import LANGUAGES
from whereat.analysis.model import Import
from whereat.graph.imports.tree import Tree
from whereat.store.view import View

Files = tuple[int, ...]
T = TypeVar("T")


class Resolver(ABC):
    """Outlives the view that it was made from, so it keeps only paths and what it has observed."""

    # Whether a name that is imported from a module can itself be a module.
    has_submodules = False
    # Whether a file must import what it uses even where the language lets all files see each other.
    imports_all_it_uses = False

    def __init__(self, view: View, family: str) -> None:
        self.tree = view.paths.cached(Tree)
        rows = [row for row in LANGUAGES.values() if row.family == family]
        self.separator = LANGUAGES.get(family, rows[0]).separator
        self.extensions = tuple(extension for row in rows for extension in row.extensions)
        self._observed: dict[tuple[int, Callable[[View, int], object]], tuple[object, object]] = {}
        self._indexes: dict[object, dict[str, list[int]]] = {}

    @abstractmethod
    def module(self, view: View, file: int, imported: Import) -> Files:
        """The files of exactly the module that the import names."""

    def submodule(self, imported: Import) -> Import | None:
        if not self.has_submodules or imported.name in ("", "*"):
            return None
        module = imported.module
        joint = self.separator if module and not module.endswith(self.separator) else ""
        return imported._replace(module=module + joint + imported.name, name="")

    def needs(self, view: View, file: int, imported: Import) -> Files:
        """The files that the import makes `file` depend on: those of the longest part that is a module."""
        for candidate in self._longest_first(imported):
            if files := self.module(view, file, candidate):
                return files
        return ()

    def _longest_first(self, imported: Import) -> Iterator[Import]:
        if whole := self.submodule(imported):
            yield whole
        yield imported
        module = imported.module
        while self.has_submodules and self.separator in module.lstrip(self.separator):
            module = module.rpartition(self.separator)[0]
            yield imported._replace(module=module, name="")

    def index(self, view: View, function: Callable[[View, int], Iterable[str]]) -> dict[str, list[int]]:
        """The files of this family, under each name that `function` gives for them."""
        if function not in self._indexes:
            found: dict[str, list[int]] = {}
            for file in self.sources:
                for name in self.observe(view, file, function) or ():
                    found.setdefault(name, []).append(file)
            self._indexes[function] = found
        return self._indexes[function]

    @cached_property
    def sources(self) -> list[int]:
        return [file for file, path in enumerate(self.tree.names) if path.lower().endswith(self.extensions)]

    def read(self, view: View, path: str) -> str:
        """A manifest's text, or nothing."""
        file = self.tree.slots.get(path)
        return "" if file is None else self.observe(view, file, View.text) or ""

    def observe(self, view: View, file: int, function: Callable[[View, int], T]) -> T | None:
        """`function(view, file)`, or None for a pending file. The resolver is replaced when that changes."""
        value = _derive(view, file, function)
        self._observed.setdefault((file, function), (_identity(view, file), value))
        return value

    def holds_for(self, view: View) -> bool:
        return all(
            _identity(view, file) == identity or _derive(view, file, function) == value
            for (file, function), (identity, value) in self._observed.copy().items()
        )


def _identity(view: View, file: int) -> object:
    return view.present.item(file) and view.identity(file)


def _derive(view: View, file: int, function: Callable[[View, int], T]) -> T | None:
    return view.derived(file, function, 0.05) if view.present.item(file) else None
