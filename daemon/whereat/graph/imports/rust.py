"""Rust's paths: `crate`, `self` and `super`, the files of modules, and the crates of a workspace."""

from collections.abc import Sequence

from whereat.analysis.model import Import, Symbol
from whereat.graph.documents import items, string, table, toml_table
from whereat.graph.imports.resolver import Files, Resolver
from whereat.graph.imports.tree import folder_of, join, nearest
from whereat.store.view import View

_TARGET_FOLDERS = ("src/bin", "tests", "examples", "benches")
_TARGET_TABLES = ("lib", "bin", "test", "example", "bench")


class FamilyResolver(Resolver):
    has_submodules = True

    def __init__(self, view: View, family: str) -> None:
        super().__init__(view, family)
        self._libraries: dict[str, list[str]] = {}
        self._roots = {*self.tree.files_ending("lib.rs"), *self.tree.files_ending("main.rs")}
        renamed: dict[str, str] = {}
        for path in self.tree.files_ending("Cargo.toml"):
            manifest, folder = toml_table(self.read(view, path)), folder_of(path)
            library = table(manifest, "lib")
            if name := string(library.get("name") or table(manifest, "package").get("name")):
                root = join(folder, string(library.get("path")) or "src/lib.rs")
                self._libraries.setdefault(name.replace("-", "_"), []).append(root)
            targets = [table(target) for key in _TARGET_TABLES for target in items(manifest.get(key))]
            self._roots.update(join(folder, string(target.get("path"))) for target in targets)
            self._roots.add(join(folder, "build.rs"))
            for inner in _TARGET_FOLDERS:
                self._roots.update(self.tree.folders.get(join(folder, inner), ()))
            required = table(manifest, "dependencies") | table(manifest, "workspace", "dependencies")
            for alias, entry in required.items():
                if "path" in table(entry) and (package := string(entry.get("package"))):
                    renamed[alias.replace("-", "_")] = package.replace("-", "_")
        self._libraries |= {alias: self._libraries.get(name, []) for alias, name in renamed.items()}

    def module(self, view: View, file: int, imported: Import) -> Files:
        path = view.path(file)
        parts = [part.removeprefix("r#") for part in imported.module.split("::") if part]
        if not parts:
            return ()
        at: str | None = path
        # The modules written inside the file `at`, down to the one that the path has come to.
        inline = [
            symbol.name
            for symbol in view.derived(file, _inline_modules, 0)
            if symbol.first_line < imported.line <= symbol.last_line
        ]
        if parts[0] == "crate":
            at, inline, parts = self._crate_root(path), [], parts[1:]
        elif parts[0] not in ("self", "super") and not self._child(path, [*inline, parts[0]]):
            at, inline, parts = nearest(self._libraries.get(parts[0], ()), path), [], parts[1:]
        for part in parts:
            if at is None:
                break
            if part == "super":
                at, inline = (at, inline[:-1]) if inline else (self._parent(at), [])
            elif part != "self":
                child = self._child(at, [*inline, part])
                at, inline = (child, []) if child else (at, [*inline, part])
        return () if inline else self.tree.files(at)

    def _child(self, path: str, names: list[str]) -> str | None:
        owns_folder = path in self._roots or path.endswith("/mod.rs")
        stem = join(folder_of(path) if owns_folder else path.removesuffix(".rs"), *names)
        child = self.tree.first([stem + ".rs", stem + "/mod.rs"])
        return None if child == path else child

    def _parent(self, path: str) -> str | None:
        if path in self._roots:
            return None
        folder = folder_of(path.removesuffix("/mod.rs"))
        candidates = [folder + ".rs", *(join(folder, name) for name in ("mod.rs", "lib.rs", "main.rs"))]
        candidates += [other for other in self.tree.folders.get(folder, ()) if other in self._roots]
        return self.tree.first(other for other in candidates if other != path)

    def _crate_root(self, path: str) -> str:
        while parent := self._parent(path):
            path = parent
        return path


def _inline_modules(view: View, file: int) -> Sequence[Symbol]:
    return [symbol for symbol in view.symbols(file) if symbol.kind == "module"]
