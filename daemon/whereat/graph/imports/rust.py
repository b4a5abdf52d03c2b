"""Rust's paths: `crate`, `self` and `super`, the files of modules, and the crates of a workspace."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from whereat.analysis.model import Import, Symbol
from whereat.graph.imports.cargo import Crates
from whereat.graph.imports.declarations import qualified_paths
from whereat.graph.imports.name_index import name_index
from whereat.graph.imports.resolver import Files, Resolver
from whereat.graph.imports.tree import Tree, folder_of, join
from whereat.store.view import View


def _moved_modules(view: View, file: int) -> tuple[str, ...]:
    """`name=path` for each module that a file declares with `#[path]`."""
    return tuple(f"{each.alias}={each.module}" for each in view.imports(file) if each.module.endswith(".rs"))


class FamilyResolver(Resolver):
    has_submodules = True
    reads = (_moved_modules,)

    def __init__(self, view: View, family: str) -> None:
        super().__init__(view, family)
        self._crates = Crates(self.tree, partial(self.read, view))

    def paths_used(self, view: View, file: int) -> Iterable[Import]:
        return (each for each in qualified_paths(view, file, self.separator) if each.module[:1].islower())

    def module(self, view: View, file: int, imported: Import) -> Files:
        path = view.path(file)
        if imported.module.endswith(".rs"):
            return self.tree.files(join(folder_of(path), imported.module))
        tree = ModuleTree(self.tree, self._crates.roots, view.cached(_moves, self.family))
        parts = [part.removeprefix("r#") for part in imported.module.split("::") if part]
        if not parts:
            return ()
        at: str | None = path
        inline = modules_around(view, file, imported)
        if parts[0] == "crate":
            at, inline, parts = tree.crate_root(path), [], parts[1:]
        elif parts[0] not in ("self", "super") and not tree.child(path, [*inline, parts[0]]):
            at, inline, parts = self._crates.library(parts[0], path), [], parts[1:]
        return self.tree.files(tree.follow(at, inline, parts))


def modules_around(view: View, file: int, imported: Import) -> list[str]:
    """Those written inside the file, from the outermost."""
    return [
        symbol.name
        for symbol in view.derived(file, _inline_modules, 0)
        if (symbol.line, symbol.column) < (imported.line, imported.column)
        and imported.line <= symbol.last_line
    ]


def _moves(view: View, family: str) -> Mapping[tuple[str, str], str]:
    """The file of each such module, by the file that declares it and its name."""
    found = {}
    for declaration, files in sorted(name_index(view, family, _moved_modules).items()):
        name, _, written = declaration.partition("=")
        for path in map(view.path, files):
            found[path, name] = join(folder_of(path), written)
    return found


class ModuleTree(NamedTuple):
    tree: Tree
    roots: Collection[str]
    moves: Mapping[tuple[str, str], str]

    def follow(self, at: str | None, inline: list[str], parts: list[str]) -> str | None:
        """The file that a path leads to, from within the modules `inline` of the file `at`."""
        for part in parts:
            if at is None:
                break
            if part == "super":
                at, inline = (at, inline[:-1]) if inline else (self.parent(at), [])
            elif part != "self":
                child = self.child(at, [*inline, part])
                at, inline = (child, []) if child else (at, [*inline, part])
        return None if inline else at

    def child(self, path: str, names: list[str]) -> str | None:
        if moved := self.moves.get((path, "/".join(names))):
            return self.tree.first([moved])
        owns_folder = path in self.roots or path.endswith("/mod.rs") or path in self.moves.values()
        stem = join(folder_of(path) if owns_folder else path.removesuffix(".rs"), *names)
        child = self.tree.first([stem + ".rs", stem + "/mod.rs"])
        return None if child == path else child

    def parent(self, path: str) -> str | None:
        if path in self.roots:
            return None
        if declaring := next((parent for (parent, _), moved in self.moves.items() if moved == path), None):
            return declaring
        folder = folder_of(path.removesuffix("/mod.rs"))
        candidates = [folder + ".rs", *(join(folder, name) for name in ("mod.rs", "lib.rs", "main.rs"))]
        candidates += [other for other in self.tree.folders.get(folder, ()) if other in self.roots]
        return self.tree.first(other for other in candidates if other != path)

    def crate_root(self, path: str) -> str:
        seen = set()
        while (parent := self.parent(path)) and parent not in seen:
            seen.add(path := parent)
        return path


def _inline_modules(view: View, file: int) -> Sequence[Symbol]:
    return [symbol for symbol in view.symbols(file) if symbol.kind == "module"]
