"""Go's imports: a package is a folder of a module that a go.mod names, or of `vendor`."""

from whereat.analysis.model import Import
from whereat.graph.go_mod import read_go_mod
from whereat.graph.imports.resolver import Files, Resolver
from whereat.graph.imports.tree import ancestors, folder_of, join, nearest
from whereat.store.view import View


class FamilyResolver(Resolver):
    def __init__(self, view: View, family: str) -> None:
        super().__init__(view, family)
        self._modules: dict[str, list[str]] = {}
        for path in self.tree.files_ending("go.mod"):
            go_mod = read_go_mod(self.read(view, path))
            own = [(go_mod.module, "")] if go_mod.module else []
            for name, folder in own + go_mod.replaced:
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
