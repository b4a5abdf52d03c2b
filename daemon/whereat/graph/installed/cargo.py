"""Rust's crates: the versions that a `Cargo.lock` pins, as Cargo has unpacked them in its registry."""

import os
import re
from collections.abc import Mapping
from typing import NamedTuple

from whereat.graph.documents import items, string, strings, table, toml_table
from whereat.graph.imports.rust import ModuleTree
from whereat.graph.imports.tree import Tree, join
from whereat.graph.installed.disk import Disk
from whereat.graph.installed.ecosystem import Ecosystem, Importer, InstalledPackage, PackageFile
from whereat.store.paths import PathTable

_UNPACKED = re.compile(r".*registry/src/[^/]+/([^/]+?)-(\d+\.\d+\.\d[^/]*)/(.+)")
_DEPENDENCY_TABLES = ("dependencies", "dev-dependencies", "build-dependencies")


class _Locked(NamedTuple):
    name: str
    version: str
    is_from_registry: bool
    dependencies: list[str]  # Each is a name, with its version if the lock has several.


class Cargo(Ecosystem):
    name = "cargo"
    manifests = ("Cargo.toml",)

    def __init__(self, disk: Disk, top: str) -> None:
        super().__init__(disk, top)
        self._trees: dict[str, Tree] = {}

    def named(self, project: str, name: str) -> list[InstalledPackage]:
        """The version that the project itself depends on, or else all that the lock has."""
        direct = self._dependency(Importer(project, ""), _crate_name(name))
        pinned = [direct] if direct else self._lock(project).get(_crate_name(name), [])
        return list(filter(None, (self._unpacked(project, each) for each in pinned)))

    def imported(self, importer: Importer, module: str) -> list[PackageFile]:
        parts = [part.removeprefix("r#") for part in module.split("::") if part]
        if not parts:
            return []
        inline, package = list(importer.inline_modules), None
        if source := importer.source:
            tree = self._modules(source.package)
            if parts[0] == "crate":
                package, path = source.package, tree.follow(self._library(source.package), [], parts[1:])
            elif parts[0] in ("self", "super") or tree.child(source.path, [*inline, parts[0]]):
                package, path = source.package, tree.follow(source.path, inline, parts)
        if package is None:
            locked = self._dependency(importer, parts[0])
            if not (package := self._unpacked(importer.project, locked) if locked else None):
                return []
            path = self._modules(package).follow(self._library(package), [], parts[1:])
        return list(filter(None, [self.file(package, path or "")]))

    def lacking(self, importer: Importer, module: str) -> str:
        locked = self._dependency(importer, module.partition("::")[0])
        is_lacking = locked and locked.is_from_registry and not self._unpacked(importer.project, locked)
        return locked.name if locked and is_lacking else ""

    def counterpart(self, project: str, path: str) -> PackageFile | None:
        if not (unpacked := _UNPACKED.fullmatch(path)):
            return None
        name, version, inner = unpacked.groups()
        pinned = sorted(
            self._lock(project).get(_crate_name(name), []), key=lambda each: each.version != version
        )
        package = self._unpacked(project, pinned[0]) if pinned else None
        return self.file(package, inner) if package else None

    def defining(self, package: InstalledPackage, name: str) -> list[PackageFile]:
        folder = self._library(package).rpartition("/")[0]
        paths = (path for path in self._tree(package).names if path.startswith(folder))
        return [
            PackageFile(package, p) for p in paths if name in self.disk.parsed(f"{package.root}/{p}", _items)
        ]

    def _tree(self, package: InstalledPackage) -> Tree:
        if package.root not in self._trees:
            self._trees[package.root] = Tree(PathTable(p for p in self.files(package) if p.endswith(".rs")))
        return self._trees[package.root]

    def _modules(self, package: InstalledPackage) -> ModuleTree:
        return ModuleTree(self._tree(package), {self._library(package)}, {})

    def _library(self, package: InstalledPackage) -> str:
        manifest = self.disk.parsed(package.root + "/Cargo.toml", toml_table)
        return join(string(table(manifest, "lib").get("path")) or "src/lib.rs")

    def _lock(self, project: str) -> Mapping[str, list[_Locked]]:
        home = self.nearest_with(project, "Cargo.lock")
        return self.disk.parsed(home + "/Cargo.lock", _locked) if home else {}

    def _dependency(self, importer: Importer, crate: str) -> _Locked | None:
        """What the importer's package knows by a name."""
        source, lock = importer.source, self._lock(importer.project)
        home = source.package.root if source else self.nearest_with(importer.project, "Cargo.toml")
        if not (home and lock):
            return None
        manifest = self.disk.parsed(home + "/Cargo.toml", toml_table)
        workspace = self.disk.parsed(
            f"{self.nearest_with(importer.project, 'Cargo.lock')}/Cargo.toml", toml_table
        )
        sections = [
            manifest,
            *table(manifest, "target").values(),
            *([] if source else [workspace.get("workspace")]),
        ]
        renamed = {
            _crate_name(alias): _crate_name(package)
            for section in sections
            for key in _DEPENDENCY_TABLES
            for alias, entry in table(section, key).items()
            if (package := string(table(entry).get("package")))
        }
        wanted = renamed.get(crate, crate)
        for own in lock.get(_crate_name(string(table(manifest, "package").get("name"))), []):
            is_importer = own.version == source.package.version if source else not own.is_from_registry
            for name, *version in map(str.split, own.dependencies if is_importer else ()):
                if _crate_name(name) == wanted:
                    return next(
                        (each for each in lock.get(wanted, []) if version[:1] in ([], [each.version])), None
                    )
        return None

    def _unpacked(self, project: str, locked: _Locked) -> InstalledPackage | None:
        home = os.environ.get("CARGO_HOME") or os.path.expanduser("~/.cargo")
        registries = os.path.realpath(home + "/registry/src")
        for registry in self.disk.entries(registries) if locked.is_from_registry else ():
            if self.disk.is_folder(registries, folder := f"{registry}/{locked.name}-{locked.version}"):
                return InstalledPackage(
                    self.name, locked.name, locked.version, f"{registries}/{folder}", project
                )
        return None


def _crate_name(package: str) -> str:
    return package.replace("-", "_")


def _locked(text: str) -> Mapping[str, list[_Locked]]:
    found: dict[str, list[_Locked]] = {}
    for entry in map(table, items(toml_table(text).get("package"))):
        name, version = string(entry.get("name")), string(entry.get("version"))
        is_from_registry = string(entry.get("source")).startswith(("registry+", "sparse+"))
        dependencies = [each for each in strings(entry.get("dependencies")) if each.strip()]
        found.setdefault(_crate_name(name), []).append(_Locked(name, version, is_from_registry, dependencies))
    return found


def _items(text: str) -> frozenset[str]:
    """The names that an `impl` block in a file may define."""
    return frozenset(re.findall(r"\b(?:fn|const)\s+(?!fn\b)(\w+)", text) if "impl" in text else ())
