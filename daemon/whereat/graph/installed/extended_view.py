"""A view that one request extends by the libraries' files that it reaches."""

from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar

from whereat.graph.installed.ecosystem import PackageFile
from whereat.store.layer import Layer
from whereat.store.view import View

T = TypeVar("T")

# Gives a layer with one slot for each file, analysing those that are new.
Analyse = Callable[[Sequence[PackageFile]], Layer]


class ExtendedView(View):
    """The added files have slots past the repository's, and absolute paths.

    They can be read one by one, and are in none of the arrays or look-ups over all files. So they cannot
    appear in a search or move a score, and nothing that is derived from them is left with the shared view.
    """

    def __init__(self, base: View, analyse: Analyse) -> None:
        super().__init__(base.about, base.paths, base.layers)
        self.base = base
        self.added: dict[int, PackageFile] = {}
        self._analyse = analyse
        self._slots: dict[str, int | None] = {}
        self._sources: dict[int, tuple[Layer, int]] = {}

    def add(self, files: Sequence[PackageFile]) -> tuple[int, ...]:
        """The slots of those that have text."""
        if new := [file for file in files if file.absolute not in self._slots]:
            layer = self._analyse(new)
            for file, analysis in zip(new, layer.analyses.tolist(), strict=True):
                free = len(self.paths) + len(self.added)
                self._slots[file.absolute] = free if analysis else None
                if analysis:
                    self.added[free], self._sources[free] = file, (layer, analysis)
        return tuple(slot for file in files if (slot := self._slots[file.absolute]) is not None)

    def path(self, file: int) -> str:
        return self.added[file].absolute if file in self.added else super().path(file)

    def cached(self, function: Callable[..., T], *arguments: Hashable) -> T:
        return self.base.cached(function, *arguments)

    def carried(self, update: Callable[..., T], *arguments: Hashable, **unkeyed: object) -> T:
        return self.base.carried(update, *arguments, **unkeyed)

    def _column(self, name: str, file: int) -> int:
        if file not in self._sources:
            return super()._column(name, file)
        layer, analysis = self._sources[file]
        return int(layer.catalog.analyses[name].item(analysis))

    def _source(self, file: int) -> tuple[Layer, int]:
        return self._sources.get(file) or super()._source(file)
