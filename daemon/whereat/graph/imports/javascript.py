"""The imports of JavaScript and TypeScript: files, aliases, and the repository's own packages."""

import posixpath
import re
from collections.abc import Iterator
from functools import partial

from whereat.analysis.model import Import
from whereat.analysis.roles import Role
from whereat.graph.documents import Table, json_table, string, strings, table
from whereat.graph.imports.bundlers import aliases_by_folder
from whereat.graph.imports.resolver import Files, Resolver
from whereat.graph.imports.submodules import SubmoduleFolders
from whereat.graph.imports.tree import ancestors, folder_of, is_inside, join, nearest
from whereat.graph.imports.tsconfig import Config, Configs
from whereat.store.view import View

_EXTENSIONS = (".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".d.ts", ".vue", ".json")
_SOURCES_OF = {".js": (".ts", ".tsx", ".jsx"), ".jsx": (".tsx",), ".mjs": (".mts",), ".cjs": (".cts",)}
_TYPES_OF = {".js": ".d.ts", ".mjs": ".d.mts", ".cjs": ".d.cts"}
_ENTRY_FIELDS = ("source", "module", "main", "types", "typings")
_DEPENDENCY_TABLES = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")
_IMPORT_MAPS = ("import_map.json", "deno.jsonc", "deno.json")
# React Native takes `./dial` for the file of the platform that it builds for.
_PLATFORMS = (".native", ".ios", ".android", ".web")
_RENAMED = re.compile(r"@?[A-Za-z][^@]*")
# Node's own come before any package of the same name.
NODE_MODULES = frozenset(
    {
        *("assert", "async_hooks", "buffer", "child_process", "cluster", "console", "constants", "crypto"),
        *(
            "dgram",
            "dns",
            "domain",
            "events",
            "fs",
            "http",
            "http2",
            "https",
            "inspector",
            "module",
            "net",
            "os",
        ),
        *("path", "perf_hooks", "process", "punycode", "querystring", "readline", "repl", "stream"),
        *("string_decoder", "timers", "tls", "tty", "url", "util", "v8", "vm", "worker_threads", "zlib"),
    }
)
_BUILT = re.compile(r"^(?:\./)?(?:(?:dist|build|lib|out|esm?|cjs|types)/)*(.*?)(?:\.d)?(?:\.[cm]?[jt]s)?$")


def split_package(module: str) -> tuple[str, str]:
    """`@scope/name/a/b` as the package and the path inside it."""
    parts = module.split("/")
    count = 2 if module.startswith("@") else 1
    return "/".join(parts[:count]), "/".join(parts[count:])


class FamilyResolver(Resolver):
    def __init__(self, view: View, family: str) -> None:
        super().__init__(view, family)
        self._submodules = SubmoduleFolders(self.tree, lambda path: self.read(view, path))
        self._manifests = {
            folder_of(path): json_table(self.read(view, path))
            for path in self.tree.files_ending("package.json")
        }
        self._import_maps = {
            folder_of(path): table(json_table(self.read(view, path)), "imports")
            for name in _IMPORT_MAPS
            for path in self.tree.files_ending(name)
        }
        self._packages: dict[str, list[str]] = {}
        for folder, manifest in self._manifests.items():
            self._packages.setdefault(string(manifest.get("name")), []).append(folder)
        self._configs = Configs(self.tree, partial(self.read, view), self._extended_path)
        self._aliases = aliases_by_folder(self.tree, partial(self.read, view))
        # Filled on use, from the paths and the manifests alone.
        self._configs_of: dict[str, list[Config]] = {}

    def module(self, view: View, file: int, imported: Import) -> Files:
        importer = view.path(file)
        if importer not in self._configs_of:
            self._configs_of[importer] = self._configs.of(importer)
        configs = self._configs_of[importer]
        suffixes = configs[0].suffixes if configs else ("",)
        for candidate in self._candidates(importer, imported.module.partition("?")[0], configs):
            if (found := self._file(candidate, suffixes)) and found != importer:
                stem, extension = posixpath.splitext(found)
                return self.tree.files(found, stem + _TYPES_OF[extension] if extension in _TYPES_OF else None)
        is_own = imported.module.startswith((".", "@/", "~/"))
        candidates = self._candidates(importer, imported.module, configs) if is_own else ()
        variants = ([self._file(each + platform, ("",)) for platform in _PLATFORMS] for each in candidates)
        return next((self.tree.files(*files) for files in variants if any(files)), ())

    def _candidates(self, importer: str, module: str, configs: list[Config]) -> Iterator[str]:
        if module.partition("/")[0] in (".", ".."):
            for path in _in_root_dirs(join(folder_of(importer), module), configs):
                if not module.endswith(("/", ".")):
                    yield path
                yield from self._entries(path, "")
            return
        for path in self._aliased(importer, module, configs):
            yield path
            yield from self._entries(path, "")
        own = next((folder for folder in ancestors(importer) if folder in self._manifests), "")
        for target in mapped(table(self._manifests, own, "imports"), module):
            yield from _with_sources(own, target)
        name, inner = split_package(module)
        if name == "$lib":  # SvelteKit declares it in a generated file, which is not committed.
            yield join(own, "src/lib", inner)
        if name not in NODE_MODULES and (folder := self._dependency(name, own, importer)) is not None:
            yield from self._entries(folder, inner)

    def _aliased(self, importer: str, module: str, configs: list[Config]) -> Iterator[str]:
        for config in configs:
            base = config.paths_folder if config.base_url is None else config.base_url
            yield from (config.located(target, base) for target in mapped(config.paths, module))
            if config.base_url is not None:
                yield join(config.base_url, module)
        for folder in (each for each in ancestors(importer) if each in self._import_maps):
            entries = self._import_maps[folder].items()
            patterns: Table = {_as_pattern(key): _as_pattern(string(target)) for key, target in entries}
            yield from (join(folder, target) for target in mapped(patterns, module) if target[:1] == ".")
        aliases = next(
            (self._aliases[folder] for folder in ancestors(importer) if folder in self._aliases), {}
        )
        for alias in sorted(aliases, key=len, reverse=True):
            if module == alias or module.startswith(alias + "/"):
                yield from (join(target, module[len(alias) + 1 :]) for target in aliases[alias])

    def _dependency(self, name: str, own: str, importer: str) -> str | None:
        """The folder of a package, which the manifest in `own` may know by another name, or by a path."""
        versions = (table(self._manifests, own, key).get(name) for key in _DEPENDENCY_TABLES)
        protocol, _, target = string(next(filter(None, versions), "")).partition(":")
        if protocol in ("file", "link", "portal") or (protocol == "workspace" and target.startswith(".")):
            return join(own, target)
        if protocol in ("workspace", "npm") and (renamed := _RENAMED.match(target)):
            name = renamed[0]
        return self._package(name, importer)

    def _package(self, name: str, importer: str) -> str | None:
        """A fixture or a vendored copy that has a package's name counts only from inside."""
        folders = [
            folder
            for folder in self._packages.get(name, ())
            if is_inside(importer, folder)
            or self._submodules.role(join(folder, "_.js"), folder) not in (Role.TEST, Role.GENERATED)
        ]
        return nearest(folders, importer) if name else None

    def _entries(self, folder: str, inner: str) -> Iterator[str]:
        """Where the path `inner` of the package, or plain folder, may be."""
        manifest = self._manifests.get(folder, {})
        exports = manifest.get("exports")
        if not any(key.startswith(".") for key in table(exports)):
            exports = {".": exports}
        targets = mapped(table(exports), f"./{inner}" if inner else ".")
        targets += [inner] if inner else [*strings([manifest.get(key) for key in _ENTRY_FIELDS]), "index"]
        for target in targets:
            yield from _with_sources(folder, target) if manifest else [join(folder, target)]

    def _file(self, path: str, suffixes: tuple[str, ...]) -> str | None:
        stem, extension = posixpath.splitext(path)
        endings = [suffix + added for added in _EXTENSIONS for suffix in suffixes]
        return self.tree.first(
            [
                *(stem + suffix + source for source in _SOURCES_OF.get(extension, ()) for suffix in suffixes),
                path,
                stem + _TYPES_OF.get(extension, extension),
                *(path + added for added in endings),
            ]
        ) or self.tree.first(f"{path}/index{added}" for added in endings)

    def _extended_path(self, written: str, path: str) -> str:
        name, inner = split_package(written)
        package = self._package(name, path)
        return join(folder_of(path), written) if package is None else join(package, inner)


def _in_root_dirs(path: str, configs: list[Config]) -> Iterator[str]:
    """`rootDirs` are merged into one folder."""
    yield path
    for roots in (config.root_dirs for config in configs):
        for root in (each for each in roots if is_inside(path, each)):
            yield from (join(other, path[len(root) :].lstrip("/")) for other in roots)


def _with_sources(package: str, target: str) -> tuple[str, ...]:
    """A manifest names built files, which are seldom committed: `dist/a.js` is made from `src/a.ts`."""
    stem = _BUILT.sub(r"\1", target)
    return join(package, "src", stem), join(package, target), join(package, stem)


def _as_pattern(entry: str) -> str:
    """In an import map, a final slash stands for all that is below."""
    return entry + "*" if entry.endswith("/") else entry


def mapped(patterns: Table, module: str) -> list[str]:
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
