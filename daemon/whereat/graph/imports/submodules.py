"""The submodules that `.gitmodules` files declare: projects that their parent means to import."""

import re
from collections.abc import Callable

from whereat.analysis.roles import Role, role_of
from whereat.graph.imports.tree import Tree, ancestors, folder_of, join

_PATH = re.compile(r'^[ \t]*path[ \t]*=[ \t]*"?([^"\n]*[^"\s])', re.M | re.I)


class SubmoduleFolders:
    def __init__(self, tree: Tree, read: Callable[[str], str]) -> None:
        files = tree.files_ending(".gitmodules")
        self.tops = {join(folder_of(file), path) for file in files for path in _PATH.findall(read(file))}

    def role(self, path: str, module: str) -> Role:
        """The role of a path in or above a module's folder. A submodule in `vendor/` is not a mere copy."""
        top = next((folder for folder in ancestors(module + "/") if folder in self.tops), None)
        if top is None:
            return role_of(path)
        is_copy = path.startswith(top + "/") and role_of(path.removeprefix(top + "/")) == Role.GENERATED
        return role_of(path, written=not is_copy)
