"""Python's imports: relative ones, and absolute ones from each folder that can be on `sys.path`."""

import sys
from functools import partial

from whereat.analysis.model import Import
from whereat.analysis.roles import Role
from whereat.graph.imports.python_layout import mounts
from whereat.graph.imports.resolver import Files, Resolver
from whereat.graph.imports.submodules import SubmoduleFolders
from whereat.graph.imports.tree import folder_of, is_inside, join, nearest
from whereat.store.view import View

_FORMS = ("/__init__.py", ".py", "/__init__.pyi", ".pyi")
_PROJECT_FILES = ("pyproject.toml", "setup.py", "setup.cfg")
_SOURCE_FOLDERS = ("src", "lib", "python")


class FamilyResolver(Resolver):
    has_submodules = True

    def __init__(self, view: View, family: str) -> None:
        super().__init__(view, family)
        self._mounts = mounts(self.tree, partial(self.read, view))
        self._submodules = SubmoduleFolders(self.tree, partial(self.read, view))
        # Filled on use, from the paths alone.
        self._homes: dict[str, dict[str, str]] = {}

    def module(self, view: View, file: int, imported: Import) -> Files:
        path, name = view.path(file), imported.module.lstrip(".")
        relative = name.replace(".", "/")
        if dots := len(imported.module) - len(name):
            stem = join(folder_of(path), *[".."] * (dots - 1), relative)
            forms = _FORMS if name else _FORMS[::2]
            return self.tree.files(self.tree.first((stem + form).lstrip("/") for form in forms))
        if relative not in self._homes:
            self._homes[relative] = self._roots_with(relative)
        homes = self._homes[relative]
        # A module beside a script comes first on its path, and then what the importer's own project declares.
        beside = homes.get(folder_of(path))
        own = (beside if beside != path else None) or self._mounted(relative, path, own=True)
        return self.tree.files(
            own or self._choose(homes, relative, path) or self._mounted(relative, path, own=False)
        )

    def _mounted(self, relative: str, importer: str, own: bool) -> str | None:
        if relative.partition("/")[0] in sys.stdlib_module_names:
            return None
        seen = [
            each for each in self._mounts if (is_inside(importer, each.project) if own else each.is_installed)
        ]
        stems = (
            join(each.folder, relative[len(each.package) :].lstrip("/"))
            for each in sorted(seen, key=lambda each: (-len(each.project), -len(each.package)))
            if is_inside(relative + "/", each.package)
        )
        paths = ((stem + form).lstrip("/") for stem in stems for form in _FORMS)
        return self.tree.first(path for path in paths if path != importer)

    def _roots_with(self, relative: str) -> dict[str, str]:
        """The module's file under each folder that holds it and is not itself part of a package."""
        found: dict[str, str] = {}
        for form in _FORMS:
            for path in self.tree.files_ending(relative + form):
                root = path.removesuffix(relative + form).rstrip("/")
                if self._is_source_root(root) or not self._is_package(root):
                    found.setdefault(root, path)
        if relative.partition("/")[0] in sys.stdlib_module_names:
            # The interpreter's own source is the one project whose modules do have these names.
            return {root: path for root, path in found.items() if join(root, "os.py") in self.tree.slots}
        return found

    def _choose(self, homes: dict[str, str], relative: str, importer: str) -> str | None:
        homes = {root: path for root, path in homes.items() if path != importer}
        if around := [root for root in homes if is_inside(importer, root)]:
            return homes[max(around, key=len)]
        installed = (
            path
            for root, path in homes.items()
            if (self._is_source_root(root) or "/" in relative or "/__init__." in path)
            and (
                self._submodules.role(join(root, "_.py"), path) == Role.SOURCE
                or is_inside(importer, folder_of(root) or root)
            )
        )
        return nearest(installed, importer)

    def _is_package(self, folder: str) -> bool:
        return join(folder, "__init__.py") in self.tree.slots

    def _is_source_root(self, folder: str) -> bool:
        if folder.rpartition("/")[2] in _SOURCE_FOLDERS and not self._is_package(folder_of(folder)):
            return True
        is_top = not folder or (folder in self._submodules.tops and not self._is_package(folder))
        return is_top or any(join(folder, name) in self.tree.slots for name in _PROJECT_FILES)
