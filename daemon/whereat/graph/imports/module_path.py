"""The imports of any other language, by the module's path.

That is the package or module that files declare, as in Java, C# and Elixir; or else the end of a file's path.
"""

import re
from collections.abc import Iterable

from whereat.analysis.languages import LANGUAGES
from whereat.analysis.model import Import
from whereat.graph.imports.declarations import declared_modules, qualified_paths, top_names
from whereat.graph.imports.name_index import name_index, names_of
from whereat.graph.imports.resolver import Files, Resolver
from whereat.graph.imports.tree import folder_of, is_inside, join, nearest
from whereat.store.view import View

_LIBRARY_FOLDERS = ("lib", "lua", "src", "bin", "scripts")
_FOLDER_FILES = ("", "/init", "/index", "/default")
# What stands before the path in `"$(dirname "$0")/a.sh"` or `__DIR__ . '/a.php'`.
_COMPUTED_START = re.compile(r".*(?:[)}]|\$\w+|__DIR__)\W*?/")


class FamilyResolver(Resolver):
    reads = (declared_modules, top_names)

    def module(self, view: View, file: int, imported: Import) -> Files:
        importer, module = view.path(file), imported.module
        if "/" in module or self.separator == "/" or module.endswith(self.extensions):
            path = module.replace("\\", "/") if self.separator == "/" else module
            return self._by_path(importer, _COMPUTED_START.sub("", path))
        module = module.removeprefix(self.separator)
        files = self._declaring(view, module, imported.name, importer)
        if files or LANGUAGES[view.language(file)].visibility == "global":
            return files
        return self._by_path(importer, module.replace(self.separator, "/"))

    def paths_used(self, view: View, file: int) -> Iterable[Import]:
        if LANGUAGES[view.language(file)].visibility not in ("package", "global") or self.separator == "/":
            return ()
        declared, paths = (
            name_index(view, self.family, declared_modules),
            qualified_paths(view, file, self.separator),
        )
        return (
            each
            for each in paths
            if self._defining(view, declared.get(each.module, ()), each.name, view.path(file))
        )

    def _declaring(self, view: View, module: str, name: str, importer: str) -> Files:
        declared = name_index(view, self.family, declared_modules)
        if whole := declared.get(f"{module}{self.separator}{name}"):
            return whole
        if files := declared.get(module):
            return self._defining(view, files, name, importer) or files
        # The path goes on into a type, as in `import static a.b.Type.member`.
        while self.separator in module:
            module, _, name = module.rpartition(self.separator)
            if files := declared.get(module):
                return self._defining(view, files, name, importer)
        return ()

    def _defining(self, view: View, files: Files, name: str, importer: str) -> Files:
        if name in ("", "*"):
            return ()
        named = (view.path(file) for file in files if f"/{name}." in "/" + view.path(file))
        found = self.tree.files(nearest(named, importer))
        if found and name in names_of(view, found[0], top_names):
            return found
        return tuple(file for file in files if name in names_of(view, file, top_names))

    def _by_path(self, importer: str, written: str) -> Files:
        forms = [written + inner + extension for inner in _FOLDER_FILES for extension in self.extensions]
        is_path = "/" in written or "." in written
        forms += [written] if is_path else []
        beside = (join(folder_of(importer), form) for form in forms if is_path)
        anywhere = (
            path
            for form in forms
            for path in self.tree.files_ending(join(form).lstrip("./"))
            if "/" in written or _is_searched(path.removesuffix(form).rstrip("/"), importer)
        )
        found = self.tree.first(path for path in beside if path != importer)
        return self.tree.files(found or nearest((path for path in anywhere if path != importer), importer))


def _is_searched(folder: str, importer: str) -> bool:
    """Whether a name of one word, which many files may have, can mean the one in this folder."""
    *above, last = folder.split("/")
    is_package = "lib" in above or "lua" in above
    return last in _LIBRARY_FOLDERS or (is_inside(importer, folder) and not is_package)
