"""Dart's imports: a path from the file, or from the `lib` folder of the package that a pubspec.yaml names."""

import re

from whereat.analysis.model import Import
from whereat.graph.imports.resolver import Files, Resolver
from whereat.graph.imports.tree import folder_of, join, nearest
from whereat.store.view import View

_PACKAGE_NAME = re.compile(r"""^name:\s*['"]?(\w+)""", re.M)


class FamilyResolver(Resolver):
    def __init__(self, view: View, family: str) -> None:
        super().__init__(view, family)
        self._packages: dict[str, list[str]] = {}
        for path in self.tree.files_ending("pubspec.yaml"):
            if name := _PACKAGE_NAME.search(self.read(view, path)):
                self._packages.setdefault(name[1], []).append(folder_of(path))

    def module(self, view: View, file: int, imported: Import) -> Files:
        importer = view.path(file)
        scheme, _, path = imported.module.rpartition(":")
        if not scheme:
            return self.tree.files(join(folder_of(importer), path))
        package, _, path = path.partition("/")
        folder = nearest(self._packages.get(package, ()), importer) if scheme == "package" else None
        return () if folder is None else self.tree.files(join(folder, "lib", path))
