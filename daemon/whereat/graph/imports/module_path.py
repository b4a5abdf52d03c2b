"""The imports of any other language: a file or a folder whose path ends as the module's name does."""

import posixpath
import re

from whereat.analysis.model import Import
from whereat.graph.imports.resolver import Files, Resolver
from whereat.graph.imports.tree import Endings, folder_of, join, nearest
from whereat.store.view import View

_FOLDER_FILES = ("init", "index", "mod", "package")
_VARIABLE_START = re.compile(r".*(?:[)}]|\$\w+|__DIR__)\W*?/")


def _key(path: str) -> str:
    """`Plug.Conn_Utils` and `plug/conn-utils` are spelled alike."""
    return re.sub(r"[_-]", "", path.lower().replace(".", "/"))


class FamilyResolver(Resolver):
    def __init__(self, view: View, family: str) -> None:
        super().__init__(view, family)
        self._extensions = tuple(extension for row in self.languages for extension in row.extensions)
        self._modules: dict[str, list[str]] = {}
        self._packages: dict[str, list[str]] = {}
        for path in self.tree.names:
            if path.endswith(self._extensions):
                stem = posixpath.splitext(path)[0]
                is_folder = stem.rpartition("/")[2] in _FOLDER_FILES
                self._modules.setdefault(_key(folder_of(path) if is_folder else stem), []).append(path)
                self._packages.setdefault(_key(folder_of(path)), []).append(path)
        self._modules_ending = Endings(self._modules)
        self._packages_ending = Endings(self._packages)

    def module(self, view: View, file: int, imported: Import) -> Files:
        importer, module = view.path(file), imported.module
        if "/" in module or module.endswith(self._extensions) or self.separator == "/":
            return self.tree.files(self._file(importer, _VARIABLE_START.sub("", module)))
        key = _key(module.replace(self.separator, "/")).strip("/")
        for name in (f"{key}/{_key(imported.name)}", key):
            paths = (path for ending in self._modules_ending(name) for path in self._modules[ending])
            if found := nearest((path for path in paths if path != importer), importer):
                return self.tree.files(found)
        if all(row.visibility == "file" for row in self.languages):
            return ()
        return self.tree.files(*(path for at in self._packages_ending(key) for path in self._packages[at]))

    def _file(self, importer: str, written: str) -> str | None:
        forms = [written + extension for extension in ("", *self._extensions)]
        beside = (join(folder_of(importer), form) for form in forms)
        anywhere = (path for form in forms for path in self.tree.files_ending(join(form).lstrip("./")))
        return self.tree.first(path for path in beside if path != importer) or nearest(
            (path for path in anywhere if path != importer), importer
        )
