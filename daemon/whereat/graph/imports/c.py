"""The includes of C and C++: beside the file, in an `include` folder above it, or the nearest that fits."""

from whereat.analysis.model import Import
from whereat.graph.imports.resolver import Files, Resolver
from whereat.graph.imports.tree import ancestors, folder_of, join, nearest
from whereat.store.view import View

_INCLUDE_FOLDERS = ("include", "inc", "src")
# A project's file of such a name, somewhere else in the tree, is a namesake of the system's.
_SYSTEM_HEADERS = frozenset(
    f"{name}.h"
    for name in (
        *("assert", "ctype", "errno", "fcntl", "float", "limits", "locale", "math", "memory", "poll"),
        *("pthread", "sched", "signal", "stdarg", "stdbool", "stddef", "stdint", "stdio", "stdlib"),
        *("string", "time", "unistd", "windows"),
    )
)


class FamilyResolver(Resolver):
    imports_all_it_uses = True

    def module(self, view: View, file: int, imported: Import) -> Files:
        importer, header = view.path(file), imported.module
        if "." not in header:  # A standard header of C++, or a namespace.
            return ()
        if header.startswith("."):
            beside = self.tree.files(join(folder_of(importer), header))
            if beside:
                return beside
            header = join(header).lstrip("./")
        homes = {
            path.removesuffix(header).rstrip("/"): path
            for path in self.tree.files_ending(header)
            if path != importer
        }
        is_system = header in _SYSTEM_HEADERS or header.startswith("sys/")
        if len(homes) > 1 or is_system:
            for folder in ancestors(importer):
                for inner in _INCLUDE_FOLDERS[:1] if is_system else ("", *_INCLUDE_FOLDERS):
                    if found := homes.get(f"{folder}/{inner}".strip("/")):
                        return self.tree.files(found)
        return () if is_system else self.tree.files(nearest(homes.values(), importer))
