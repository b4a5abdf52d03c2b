"""`node_modules`, as npm, pnpm, Yarn and Bun lay it out, resolved as TypeScript does: types before code.

A link is followed only from one `node_modules` of the repository into another, which is how pnpm installs.
A link to one of the repository's own folders is a workspace, and one that leaves the repository is not read.
"""

import os
import posixpath
import re
from collections.abc import Iterator

from whereat.graph.documents import Table, json_table, string, strings, table
from whereat.graph.imports.javascript import NODE_MODULES, mapped, split_package
from whereat.graph.installed.disk import Disk, Entry
from whereat.graph.installed.ecosystem import Ecosystem, Importer, InstalledPackage, PackageFile

_MODULES = "node_modules"
# Where pnpm links the packages that a project has only through others.
_HOISTED = "node_modules/.pnpm"
_TYPES = "node_modules/@types"
_TYPED = (".ts", ".tsx", ".mts", ".cts")
_TYPES_OF = {".js": (".d.ts", ".ts", ".tsx"), ".mjs": (".d.mts", ".mts"), ".cjs": (".d.cts", ".cts")}
_CODE = (".js", ".mjs", ".cjs", ".jsx", ".vue")
_REFERENCE = re.compile(r'^/// *<reference path="([^"]+)"', re.M)
_GLOBAL_BLOCK = re.compile(r"^( *)(?:declare )?global \{\n(.*?)^\1\}", re.M | re.S)
# Interfaces are left out: at the top level they mostly add to the language's own, such as `Array`.
_VALUE = r"(?:var|let|const|function|class|namespace) (\w+)"


class Node(Ecosystem):
    name = "npm"
    manifests = ("package.json",)

    def __init__(self, disk: Disk, top: str) -> None:
        super().__init__(disk, top)
        self._globals: dict[str, dict[str, list[PackageFile]]] = {}

    def named(self, project: str, name: str) -> list[InstalledPackage]:
        folders = [*self.upwards(project)]
        folders += [f"{each}/{_HOISTED}" for each in folders if self.disk.is_folder(each, _HOISTED)]
        found = self._find(project, folders, name) or self._find(project, folders, _types_name(name))
        return [found] if found else []

    def required(self, project: str, name: str) -> InstalledPackage | None:
        return self._find(project, list(self.upwards(project)), name)

    def imported(self, importer: Importer, module: str) -> list[PackageFile]:
        # From a package's own JavaScript, a reader wants to go on in JavaScript.
        is_in_code = importer.source and not importer.absolute.endswith(_TYPED)
        for typed in (False, True) if is_in_code else (True, False):
            for package, path in self._candidates(importer, module.partition("?")[0], typed):
                if found := self._first_form(package, path, typed):
                    return [found]
        return []

    def lacking(self, importer: Importer, module: str) -> str:
        name = split_package(module)[0]
        if name.startswith((".", "#", "~", "$", "@/", "/")) or ":" in name or name in NODE_MODULES:
            return ""
        folders = self.upwards(os.path.dirname(importer.absolute))
        return "" if not name or any(self.disk.entry(at, f"{_MODULES}/{name}") for at in folders) else name

    def counterpart(self, project: str, path: str) -> PackageFile | None:
        folder, mark, inner = ("/" + path).rpartition(f"/{_MODULES}/")
        if not mark:
            return None
        name, inner = split_package(inner)
        folder = folder[1:]
        is_here = folder == self.top or self.disk.is_folder(self.top, folder.removeprefix(self.top + "/"))
        exact = self._find(project, [folder], name) if is_here and folder.startswith(self.top) else None
        packages = [exact] if exact else self.named(project, name)
        return self.file(packages[0], inner) if packages else None

    def declaring_globally(self, project: str, name: str) -> list[PackageFile]:
        """Among the packages of `@types`, which need no import: `process`, or a test runner's `describe`."""
        if project not in self._globals:
            found = self._globals.setdefault(project, {})
            folders = [each for each in self.upwards(project) if self.disk.is_folder(each, _TYPES)]
            names = dict.fromkeys(name for each in folders for name in self.disk.entries(f"{each}/{_TYPES}"))
            for package in filter(None, (self._find(project, folders, "@types/" + each) for each in names)):
                for file in self._referenced(package):
                    for declared in self.disk.parsed(file.absolute, _global_names):
                        found.setdefault(declared, []).append(file)
        return self._globals[project].get(name, [])

    def _referenced(self, package: InstalledPackage) -> list[PackageFile]:
        """A package's main file of types, and those that `/// <reference path>` adds to it."""
        entries = (self._first_form(package, path, True) for path in self._entries(package, "", True, False))
        files = list(filter(None, entries))[:1]
        for file in files:
            for written in self.disk.parsed(file.absolute, _REFERENCE.findall):
                path = posixpath.normpath(posixpath.join(posixpath.dirname(file.path), written))
                if (other := self.file(package, path)) and other not in files:
                    files.append(other)
        return files

    def _candidates(
        self, importer: Importer, module: str, typed: bool
    ) -> Iterator[tuple[InstalledPackage, str]]:
        source = importer.source
        if module.partition("/")[0] in (".", ".."):
            if source:
                yield source.package, posixpath.join(posixpath.dirname(source.path), module)
            return
        requires = self._requires(importer)
        if module.startswith("#"):
            if source:
                entries = table(self._manifest(source.package.root), "imports")
                yield from ((source.package, each) for each in _targets(entries, module, typed, requires))
            return
        name, inner = split_package(module)
        folders = list(self.upwards(os.path.dirname(importer.absolute)))
        if module.startswith("node:") or name in NODE_MODULES:
            if typed and (package := self._find(importer.project, folders, "@types/node")):
                yield package, module.removeprefix("node:")
            return
        for each in (name, _types_name(name)) if typed else (name,):
            if package := self._find(importer.project, folders, each):
                yield from ((package, path) for path in self._entries(package, inner, typed, requires))

    def _requires(self, importer: Importer) -> bool:
        """Whether a file's imports become calls of `require`, which picks other `exports` of a package."""
        if importer.absolute.endswith((".cjs", ".cts", ".mjs", ".mts")):
            return importer.absolute.endswith((".cjs", ".cts"))
        project = self.nearest_with(importer.project, "tsconfig.json")
        config = self.disk.parsed(f"{project}/tsconfig.json", json_table) if project else {}
        if (
            not string(table(config, "compilerOptions").get("module"))
            .lower()
            .startswith(("node", "commonjs"))
        ):
            return False
        home = self.nearest_with(os.path.dirname(importer.absolute), "package.json")
        return not home or self._manifest(home).get("type") != "module"

    def _entries(self, package: InstalledPackage, inner: str, typed: bool, requires: bool) -> Iterator[str]:
        manifest = self._manifest(package.root)
        if exports := manifest.get("exports"):
            entries = table(exports) if any(key[:1] == "." for key in table(exports)) else {".": exports}
            yield from _targets(entries, f"./{inner}" if inner else ".", typed, requires)
        if inner and self.disk.is_file(package.root, f"{inner}/package.json"):
            manifest = self._manifest(f"{package.root}/{inner}")
        elif inner:
            yield from _for_newest_typescript(manifest, inner) if typed else ()
            yield inner
            return
        fields = ("types", "typings", "main") if typed else ("main", "module")
        for entry in [*strings([manifest.get(field) for field in fields]), "index"]:
            yield from _for_newest_typescript(manifest, entry) if typed and not inner else ()
            yield posixpath.join(inner, entry)

    def _first_form(self, package: InstalledPackage, path: str, typed: bool) -> PackageFile | None:
        path = posixpath.normpath(path)
        stem, extension = posixpath.splitext(path)
        forms = [path] if extension in (_TYPED if typed else _CODE) else []
        forms += [stem + each for each in _TYPES_OF.get(extension, ())] if typed else []
        endings = _TYPES_OF[".js"] if typed else _CODE
        forms += [base + ending for base in (path, f"{path}/index".removeprefix("./")) for ending in endings]
        return next(filter(None, (self.file(package, form) for form in forms)), None)

    def _find(self, project: str, folders: list[str], name: str) -> InstalledPackage | None:
        for folder in folders:
            if not (entry := self.disk.entry(folder, f"{_MODULES}/{name}")):
                continue
            root = f"{folder}/{_MODULES}/{name}"
            if entry is Entry.LINK:
                root = os.path.realpath(root)
                if not root.startswith(self.top + "/") or f"/{_MODULES}/" not in root[len(self.top) :]:
                    return None
            if manifest := self._manifest(root):
                own_name, version = string(manifest.get("name")), string(manifest.get("version"))
                return InstalledPackage(self.name, own_name or name, version, root, project)
        return None

    def _manifest(self, folder: str) -> Table:
        return self.disk.parsed(folder + "/package.json", json_table)


def _global_names(text: str) -> frozenset[str]:
    is_module = re.search(r"^(?:import|export) ", text, re.M)
    names = [] if is_module else re.findall(f"^declare {_VALUE}", text, re.M)
    for _, block in _GLOBAL_BLOCK.findall(text):
        indent = min(re.findall(r"^ +(?=\w)", block, re.M), key=len, default="")
        names += re.findall(f"^{indent}{_VALUE}", block, re.M)
    return frozenset(names)


def _types_name(name: str) -> str:
    return "@types/" + name.removeprefix("@").replace("/", "__")


def _targets(entries: Table, key: str, typed: bool, requires: bool) -> Iterator[str]:
    """Under the conditions that hold for the importer, and then under those of the other kind of module."""
    for kind in ("require", "import") if requires else ("import", "require"):
        conditions = {kind, "node", "default", *(["types"] if typed else [])}
        fitting = {
            name: _under(value, conditions) for name, value in entries.items() if name == key or "*" in name
        }
        yield from mapped(fitting, key)


def _under(value: object, conditions: set[str]) -> list[str]:
    if isinstance(value, dict):
        value = [inner for condition, inner in value.items() if condition in conditions]
    if isinstance(value, list):
        return [target for inner in value for target in _under(inner, conditions)]
    return strings(value)


def _for_newest_typescript(manifest: Table, path: str) -> list[str]:
    ranges = table(manifest, "typesVersions")
    newest = next((table(ranges, each) for each in ranges if "<" not in each), {})
    return mapped(newest, path.removeprefix("./"))
