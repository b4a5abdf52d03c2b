"""What the import resolvers of all language families share."""

from abc import ABC, abstractmethod
from collections.abc import Iterator

from whereat.analysis.languages import LANGUAGES
from whereat.analysis.model import Import
from whereat.graph.imports.tree import Tree
from whereat.store.view import View

Files = tuple[int, ...]


class Resolver(ABC):
    """Outlives the view that it was made from, so it keeps only paths and what it took through `read`."""

    # Whether a name that is imported from a module can itself be a module.
    has_submodules = False

    def __init__(self, view: View, family: str) -> None:
        self.tree = view.paths.cached(Tree)
        self.languages = [row for row in LANGUAGES.values() if row.family == family]
        self.separator = self.languages[0].separator
        self._read: dict[str, tuple[str, int] | None] = {}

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
        while self.has_submodules and (module := module.rpartition(self.separator)[0]):
            yield imported._replace(module=module, name="")

    def read(self, view: View, path: str) -> str:
        """A manifest's text, or nothing. The resolver is replaced when that text changes."""
        self._read[path] = _identity(view, path)
        file = view.file(path)
        return "" if file is None else view.text(file)

    def holds_for(self, view: View) -> bool:
        return all(_identity(view, path) == identity for path, identity in self._read.items())


def _identity(view: View, path: str) -> tuple[str, int] | None:
    file = view.file(path)
    return None if file is None else view.identity(file)
