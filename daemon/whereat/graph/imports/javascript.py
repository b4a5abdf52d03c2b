"""The imports of JavaScript and TypeScript: files, tsconfig paths, and the repository's own packages."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from whereat.analysis.model import Import
from whereat.analysis.roles import Role, role_of
from whereat.graph.documents import Table, items, json_table, string, strings, table
from whereat.graph.imports.resolver import Files, Resolver
from whereat.graph.imports.tree import ancestors, folder_of, is_inside, join, nearest
from whereat.store.view import View

_EXTENSIONS = (".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".d.ts", ".vue", ".json")
_SOURCES_OF = {".js": (".ts", ".tsx", ".jsx"), ".jsx": (".tsx",), ".mjs": (".mts",), ".cjs": (".cts",)}
_TYPES_OF = {".js": ".d.ts", ".mjs": ".d.mts", ".cjs": ".d.cts"}
_ENTRY_FIELDS = ("source", "module", "main", "types", "typings")
_BUILT = re.compile(r"^(?:\./)?(?:(?:dist|build|lib|out|esm?|cjs|types)/)*(.*?)(?:\.d)?(?:\.[cm]?[jt]s)?$")


def split_package(module: str) -> tuple[str, str]:
    """`@scope/name/a/b` as the package and the path inside it."""
    parts = module.split("/")
    count = 2 if module.startswith("@") else 1
    return "/".join(parts[:count]), "/".join(parts[count:])


@dataclass(frozen=True)
class _Options:
    """What a tsconfig.json says of modules. Folders are from the repository's root."""

    base_url: str | None = None
    paths: Table = field(default_factory=dict)
    paths_folder: str = ""

    def candidates(self, module: str) -> Iterator[str]:
        base = self.paths_folder if self.base_url is None else self.base_url
        yield from (join(base, target) for target in _mapped(self.paths, module))
        if self.base_url is not None:
            yield join(self.base_url, module)


class FamilyResolver(Resolver):
    def __init__(self, view: View, family: str) -> None:
        super().__init__(view, family)
        self._manifests = {
            folder_of(path): json_table(self.read(view, path))
            for path in self.tree.files_ending("package.json")
        }
        self._packages: dict[str, list[str]] = {}
        for folder, manifest in self._manifests.items():
            self._packages.setdefault(string(manifest.get("name")), []).append(folder)
        self._options = {
            folder_of(path): self._project(view, path)
            for name in ("jsconfig.json", "tsconfig.json")
            for path in self.tree.files_ending(name)
        }

    def module(self, view: View, file: int, imported: Import) -> Files:
        for candidate in self._candidates(view.path(file), imported.module.partition("?")[0]):
            if (found := self._file(candidate)) and found != view.path(file):
                stem, extension = posixpath.splitext(found)
                return self.tree.files(found, stem + _TYPES_OF[extension] if extension in _TYPES_OF else None)
        return ()

    def _candidates(self, importer: str, module: str) -> Iterator[str]:
        if module.partition("/")[0] in (".", ".."):
            path = join(folder_of(importer), module)
            if not module.endswith(("/", ".")):
                yield path
            yield from self._entries(path, "")
            return
        for options in next((self._options[at] for at in ancestors(importer) if at in self._options), ()):
            for path in options.candidates(module):
                yield path
                yield from self._entries(path, "")
        own = next((folder for folder in ancestors(importer) if folder in self._manifests), "")
        for target in _mapped(table(self._manifests, own, "imports"), module):
            yield from _with_sources(own, target)
        name, inner = split_package(module)
        if name == "$lib":  # SvelteKit declares it in a generated file, which is not committed.
            yield join(own, "src/lib", inner)
        if (folder := self._package(name, importer)) is not None:
            yield from self._entries(folder, inner)

    def _package(self, name: str, importer: str) -> str | None:
        """A fixture or a vendored copy that has a package's name counts only from inside."""
        folders = [
            folder
            for folder in self._packages.get(name, ())
            if is_inside(importer, folder) or role_of(join(folder, "_.js")) not in (Role.TEST, Role.GENERATED)
        ]
        return nearest(folders, importer) if name else None

    def _entries(self, folder: str, inner: str) -> Iterator[str]:
        """Where the path `inner` of the package, or plain folder, may be."""
        manifest = self._manifests.get(folder, {})
        exports = manifest.get("exports")
        if not any(key.startswith(".") for key in table(exports)):
            exports = {".": exports}
        targets = _mapped(table(exports), f"./{inner}" if inner else ".")
        targets += [inner] if inner else [*strings([manifest.get(key) for key in _ENTRY_FIELDS]), "index"]
        for target in targets:
            yield from _with_sources(folder, target) if manifest else [join(folder, target)]

    def _file(self, path: str) -> str | None:
        stem, extension = posixpath.splitext(path)
        return self.tree.first(
            [
                *(stem + source for source in _SOURCES_OF.get(extension, ())),
                path,
                stem + _TYPES_OF.get(extension, extension),
                *(path + added for added in _EXTENSIONS),
            ]
        ) or self.tree.first(f"{path}/index{added}" for added in _EXTENSIONS)

    def _project(self, view: View, path: str) -> list[_Options]:
        """The options of a tsconfig.json, and of the files beside it that it refers to."""
        references = items(json_table(self.read(view, path)).get("references"))
        beside = [join(folder_of(path), string(table(reference).get("path"))) for reference in references]
        paths = [path, *(other for other in beside if folder_of(other) == folder_of(path))]
        return [self._extended(view, config, _Options(), set()) for config in paths]

    def _extended(self, view: View, path: str, options: _Options, seen: set[str]) -> _Options:
        seen.add(path)
        config, folder = json_table(self.read(view, path)), folder_of(path)
        for base in strings(config.get("extends")):
            name, inner = split_package(base)
            package = self._package(name, path)
            stem = join(folder, base) if package is None else join(package, inner)
            parent = self.tree.first([stem, stem + ".json", join(stem, "tsconfig.json")])
            if parent and parent not in seen:
                options = self._extended(view, parent, options, seen)
        own = table(config, "compilerOptions")
        if "baseUrl" in own:
            options = replace(options, base_url=join(folder, string(own["baseUrl"])))
        return replace(options, paths=table(own, "paths"), paths_folder=folder) if "paths" in own else options


def _with_sources(package: str, target: str) -> tuple[str, ...]:
    """A manifest names built files, which are seldom committed: `dist/a.js` is made from `src/a.ts`."""
    stem = _BUILT.sub(r"\1", target)
    return join(package, "src", stem), join(package, target), join(package, stem)


def _mapped(patterns: Table, module: str) -> list[str]:
    """The targets of the pattern that fits best: an exact one, else that with most text before its `*`."""
    if module in patterns:
        return _targets(patterns[module])
    for pattern in sorted(patterns, key=lambda pattern: -pattern.find("*")):
        before, star, after = pattern.partition("*")
        if star and module.startswith(before) and module[len(before) :].endswith(after):
            middle = module[len(before) :].removesuffix(after)
            return [target.replace("*", middle) for target in _targets(patterns[pattern])]
    return []


def _targets(value: object) -> list[str]:
    """The paths under all conditions of an entry."""
    if isinstance(value, dict | list):
        inner = value.values() if isinstance(value, dict) else value
        return [target for item in inner for target in _targets(item)]
    return strings(value)
