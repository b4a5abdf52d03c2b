"""What the Cargo manifests say: the roots of the crates, and by which name each package knows the others."""

from collections.abc import Callable, Iterator

from whereat.graph.documents import Table, items, string, table, toml_table
from whereat.graph.imports.tree import Tree, ancestors, folder_of, join, nearest

_TARGET_FOLDERS = ("src/bin", "tests", "examples", "benches")
_TARGET_TABLES = ("lib", "bin", "test", "example", "bench")
_DEPENDENCY_TABLES = ("dependencies", "dev-dependencies", "build-dependencies")


class Crates:
    def __init__(self, tree: Tree, read: Callable[[str], str]) -> None:
        self._manifests = {
            folder_of(path): toml_table(read(path)) for path in tree.files_ending("Cargo.toml")
        }
        self._libraries: dict[str, list[str]] = {}
        self.roots = {*tree.files_ending("lib.rs"), *tree.files_ending("main.rs")}
        for folder, manifest in self._manifests.items():
            names = table(manifest, "lib").get("name"), table(manifest, "package").get("name")
            for name in {_crate_name(string(each)) for each in names} - {""}:
                self._libraries.setdefault(name, []).append(self._library_in(folder))
            targets = [table(target) for key in _TARGET_TABLES for target in items(manifest.get(key))]
            self.roots.update(join(folder, string(target.get("path"))) for target in targets)
            self.roots.add(join(folder, "build.rs"))
            for inner in _TARGET_FOLDERS:
                self.roots.update(tree.folders.get(join(folder, inner), ()))
        self._dependencies = {folder: dict(self._declared(folder)) for folder in self._manifests}

    def library(self, name: str, importer: str) -> str | None:
        """The root of the crate that a file knows by a name."""
        own = next((self._dependencies[at] for at in ancestors(importer) if at in self._manifests), {})
        return own[name] if name in own else nearest(self._libraries.get(name, ()), importer)

    def _library_in(self, folder: str) -> str:
        return join(folder, string(table(self._manifests, folder, "lib").get("path")) or "src/lib.rs")

    def _declared(self, folder: str) -> Iterator[tuple[str, str | None]]:
        """Each dependency, with its root, or None if it comes from a registry."""
        manifest = self._manifests[folder]
        above = (at for at in ancestors(join(folder, "_")) if "workspace" in self._manifests.get(at, ()))
        top = next(above, folder)
        shared = table(self._manifests[top], "workspace", "dependencies")
        patched = {name for source in table(self._manifests[top], "patch").values() for name in table(source)}
        sections = (manifest, *table(manifest, "target").values())
        entries: Table = {
            alias: entry
            for each in sections
            for key in _DEPENDENCY_TABLES
            for alias, entry in table(each, key).items()
        }
        for alias, written in entries.items():
            base, entry = (
                (top, table(shared, alias)) if table(written).get("workspace") else (folder, table(written))
            )
            package = string(entry.get("package")) or alias
            if path := string(entry.get("path")):
                yield _crate_name(alias), self._library_in(join(base, path))
            elif package in patched:
                yield _crate_name(alias), nearest(self._libraries.get(_crate_name(package), ()), folder)
            else:
                yield _crate_name(alias), None


def _crate_name(package: str) -> str:
    return package.replace("-", "_")
