"""Go's imports: a package is a folder of a module that a go.mod names, or of `vendor`."""

import re

from whereat.analysis.model import Import
from whereat.graph.imports.resolver import Files, Resolver
from whereat.graph.imports.tree import ancestors, folder_of, join, nearest
from whereat.store.view import View

_MODULE = re.compile(r'^[ \t]*module[ \t]+"?([^\s"]+)', re.M)
_REPLACED = re.compile(r"^[ \t]*(?:replace[ \t]+)?(\S+)(?:[ \t]+v\S+)?[ \t]+=>[ \t]+(\.\S*)", re.M)


class FamilyResolver(Resolver):
    def __init__(self, view: View, family: str) -> None:
        super().__init__(view, family)
        self._modules: dict[str, list[str]] = {}
        for path in self.tree.files_ending("go.mod"):
            text = self.read(view, path)
            for name, folder in [*((name, "") for name in _MODULE.findall(text)), *_REPLACED.findall(text)]:
                self._modules.setdefault(name, []).append(join(folder_of(path), folder))

    def module(self, view: View, file: int, imported: Import) -> Files:
        folder = self._folder(view.path(file), imported.module)
        paths = () if folder is None else self.tree.folders.get(folder, ())
        return self.tree.files(*(p for p in paths if p.endswith(".go") and not p.endswith("_test.go")))

    def _folder(self, importer: str, package: str) -> str | None:
        for name in (package, *ancestors(package)):
            if (folder := nearest(self._modules.get(name, ()), importer)) is not None:
                return join(folder, package[len(name) + 1 :])
        vendored = (join(folder, "vendor", package) for folder in ancestors(importer))
        return next((folder for folder in vendored if folder in self.tree.folders), None)
