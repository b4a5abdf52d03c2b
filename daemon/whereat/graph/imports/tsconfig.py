"""Which tsconfig.json or jsconfig.json holds for a file, and what it says of modules.

The nearest one above the file is tried first, with the projects that it refers to and the `tsconfig.*.json`
beside it. The first of them whose `files` or `include` has the file holds. If none has, the search goes on
upwards. Options are inherited through `extends`.
"""

import posixpath
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from whereat.analysis.roles import Role, role_of
from whereat.graph.documents import Table, items, json_table, string, strings, table
from whereat.graph.imports.tree import Tree, ancestors, folder_of, is_inside, join

_OWN_FOLDER = "${configDir}"
_NAMES = ("jsconfig.json", "tsconfig.json")
_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}


@dataclass(frozen=True)
class Config:
    """Paths are from the repository's root, and `paths` from `base_url` or else from `paths_folder`."""

    folder: str = ""
    base_url: str | None = None
    paths: Table = field(default_factory=dict)
    paths_folder: str = ""
    root_dirs: tuple[str, ...] = ()
    suffixes: tuple[str, ...] = ("",)
    files: tuple[str, ...] | None = None
    include: tuple[str, ...] | None = None
    exclude: tuple[str, ...] = ()

    def located(self, written: str, base: str) -> str:
        if written.startswith(_OWN_FOLDER):
            return join(self.folder, written.removeprefix(_OWN_FOLDER).lstrip("/"))
        return join(base, written)

    def has(self, path: str) -> bool:
        if path in (self.files or ()):
            return True
        if self.include is None:
            is_included = self.files is None and is_inside(path, self.folder)
        else:
            is_included = any(_matches(pattern, path) for pattern in self.include)
        return is_included and not any(_matches(pattern, path) for pattern in self.exclude)


def _matches(pattern: str, path: str) -> bool:
    # What is included imports files of other kinds, such as components, which then are in the project too.
    pattern = re.sub(r"\*\.\w+$", "*", pattern)
    parts = re.split(r"(\*\*/|\*\*|[*?])", pattern)
    regex = "".join(_WILDCARDS.get(part) or re.escape(part) for part in parts)
    return not pattern or bool(re.match(regex + "(?:/|$)", path))


class Configs:
    def __init__(self, tree: Tree, read: Callable[[str], str], locate: Callable[[str, str], str]) -> None:
        """`locate(written, path)` gives the path that an `extends` in the file at `path` names."""
        self._by_folder: dict[str, list[Config]] = {}
        reader = _Reader(tree, read, locate)
        for path in (path for name in _NAMES for path in tree.files_ending(name)):
            paths = [path]
            for each in paths:
                paths += [other for other in reader.references(each) if other not in paths]
            beside = (
                other
                for other in tree.folders[folder_of(path)]
                if posixpath.basename(other).startswith("tsconfig.")
            )
            referred = [reader.config(each) for each in paths]
            others = (reader.config(each) for each in beside if each not in paths)
            self._by_folder[folder_of(path)] = referred + [each for each in others if each.include]

    def of(self, path: str) -> list[Config]:
        """Of those that have the file, any may be the one whose aliases it uses."""
        above = [self._by_folder[folder] for folder in ancestors(path) if folder in self._by_folder]
        for configs in above:
            if having := [config for config in configs if config.has(path)]:
                return having
        # Test runners use the project's aliases for files that the build leaves out, and a project that lists
        # only its entry points has all that they import.
        is_test = role_of(path) == Role.TEST
        return [
            each for configs in above[:1] for each in configs if is_test or (each.files and not each.include)
        ]


class _Reader:
    def __init__(self, tree: Tree, read: Callable[[str], str], locate: Callable[[str, str], str]) -> None:
        self._tree, self._read, self._locate = tree, read, locate

    def references(self, path: str) -> list[str]:
        written = (
            string(table(each).get("path")) for each in items(json_table(self._read(path)).get("references"))
        )
        return [found for each in written if each and (found := self._file(join(folder_of(path), each)))]

    def config(self, path: str) -> Config:
        return self._extended(path, Config(folder_of(path)), set())

    def _file(self, stem: str) -> str | None:
        return self._tree.first([stem, stem + ".json", join(stem, "tsconfig.json")])

    def _extended(self, path: str, config: Config, seen: set[str]) -> Config:
        seen.add(path)
        written, folder = json_table(self._read(path)), folder_of(path)
        for base in strings(written.get("extends")):
            if (parent := self._file(self._locate(base, path))) and parent not in seen:
                config = self._extended(parent, config, seen)

        def located(values: object) -> tuple[str, ...]:
            return tuple(config.located(each, folder) for each in strings(values))

        own = table(written, "compilerOptions")
        changes: Table = {
            key: located(written[key]) for key in ("files", "include", "exclude") if key in written
        }
        if "baseUrl" in own:
            changes["base_url"] = config.located(string(own["baseUrl"]), folder)
        if "paths" in own:
            changes |= {"paths": table(own, "paths"), "paths_folder": folder}
        if "rootDirs" in own:
            changes["root_dirs"] = located(own["rootDirs"])
        if suffixes := strings(own.get("moduleSuffixes")):
            changes["suffixes"] = tuple(suffixes)
        return replace(config, **changes)
