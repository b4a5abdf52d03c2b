"""What the import resolvers of all language families share."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Iterator

from whereat.analysis.languages import LANGUAGES
from whereat.analysis.model import MENTIONED, Import
from whereat.graph.imports.name_index import NamesOf
from whereat.graph.imports.tree import Tree
from whereat.store.view import View

Files = tuple[int, ...]


class Resolver(ABC):
    """Serves every view with the same paths and manifests, so it keeps nothing else of any view."""

    # Whether a name that is imported from a module can itself be a module.
    has_submodules = False
    # Whether a file must import what it uses even where the language lets all files see each other.
    imports_all_it_uses = False
    # What `module` reads of the code of other files than the importer.
    reads: tuple[NamesOf, ...] = ()

    def __init__(self, view: View, family: str) -> None:
        self.family = family
        self.tree = view.paths.cached(Tree)
        rows = [row for row in LANGUAGES.values() if row.family == family and row.container != "template"]
        self.separator = LANGUAGES.get(family, rows[0]).separator
        self.extensions = tuple(extension for row in rows for extension in row.extensions)
        self._manifests_read: dict[int, tuple[Hashable, str]] = {}

    @abstractmethod
    def module(self, view: View, file: int, imported: Import) -> Files:
        """The files of exactly the module that the import names."""

    def submodule(self, imported: Import) -> Import | None:
        if not self.has_submodules or imported.name in ("", "*", MENTIONED):
            return None
        module = imported.module
        joint = self.separator if module and not module.endswith(self.separator) else ""
        return imported._replace(module=module + joint + imported.name, name="")

    def paths_used(self, view: View, file: int) -> Iterable[Import]:
        """The full paths in a file's code that may name another file, each as the import that it spares."""
        return ()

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

    def read(self, view: View, path: str) -> str:
        """A manifest's text, or nothing. Only for `__init__`: a resolver that is shared does not change."""
        if (file := self.tree.slots.get(path)) is None:
            return ""
        self._manifests_read[file] = _, text = _identity(view, file), _text(view, file)
        return text

    def holds_for(self, view: View) -> bool:
        return all(
            _identity(view, file) == identity or _text(view, file) == text
            for file, (identity, text) in self._manifests_read.items()
        )


def _identity(view: View, file: int) -> Hashable:
    return view.identity(file) if view.present.item(file) else None


def _text(view: View, file: int) -> str:
    return view.text(file) if view.present.item(file) else ""
