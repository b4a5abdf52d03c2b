"""Go's modules: those that a `go.mod` requires, in `vendor` or the module cache, and the standard library."""

import os
import re
import shutil
from collections.abc import Mapping

from whereat.graph.go_mod import read_go_mod
from whereat.graph.installed.disk import Entry
from whereat.graph.installed.ecosystem import Ecosystem, Importer, InstalledPackage, PackageFile

STANDARD_LIBRARY = "go"
_REPLACED = re.compile(
    r"^[ \t]*(?:replace[ \t]+)?(\S+)(?:[ \t]+(v\S+))?[ \t]+=>[ \t]+(\S+)[ \t]*(v\S+)?", re.M
)
_MAJOR = re.compile(r"[/.]v\d+$")
_VERSIONED = re.compile(r"(.+?)@v[^/]+/(.+)")

# By the path that code imports: the module that stands for it, and its version. A folder has no version.
_Required = Mapping[str, tuple[str, str]]


class Go(Ecosystem):
    name = "go"
    manifests = ("go.mod",)

    def named(self, project: str, name: str) -> list[InstalledPackage]:
        """By a module's path, or by its last part."""
        if name == STANDARD_LIBRARY:
            return list(filter(None, [self._standard(project)]))
        required = self._required(project)
        short = [each for each in required if _MAJOR.sub("", each).endswith("/" + name)]
        return list(
            filter(None, (self._module(project, each) for each in ([name] if name in required else short)))
        )

    def imported(self, importer: Importer, module: str) -> list[PackageFile]:
        owner = self._owner(importer.project, module)
        package = self._module(importer.project, owner) if owner else self._standard(importer.project)
        return self._sources(package, module.removeprefix(owner).lstrip("/")) if package else []

    def lacking(self, importer: Importer, module: str) -> str:
        owner = self._owner(importer.project, module)
        is_fetched = owner and self._required(importer.project)[owner][1]
        return owner if is_fetched and not self._module(importer.project, owner) else ""

    def counterpart(self, project: str, path: str) -> PackageFile | None:
        if (standard := self._standard(project)) and path.startswith(standard.root + "/"):
            return self.file(standard, path.removeprefix(standard.root + "/"))
        if versioned := _VERSIONED.fullmatch(path):
            for module, (fetched, _) in self._required(project).items():
                # A trace is read only from the last `!` of a path.
                is_cut = _escaped(fetched).endswith("!" + versioned[1])
                if is_cut or ("/" + versioned[1]).endswith(("/" + fetched, "/" + _escaped(fetched))):
                    package = self._module(project, module)
                    return self.file(package, versioned[2]) if package else None
        inner = ("/" + path).rpartition("/vendor/")[2]
        package = self._module(project, owner) if (owner := self._owner(project, inner)) else None
        return self.file(package, inner.removeprefix(owner + "/")) if package else None

    def companions(self, file: PackageFile) -> list[PackageFile]:
        return self._sources(file.package, file.path.rpartition("/")[0])

    def _sources(self, package: InstalledPackage, folder: str) -> list[PackageFile]:
        if folder and not self.disk.is_folder(package.root, folder):
            return []
        return [
            PackageFile(package, f"{folder}/{name}".lstrip("/"))
            for name, entry in self.disk.entries(f"{package.root}/{folder}".rstrip("/")).items()
            if entry is Entry.FILE and name.endswith(".go") and not name.endswith("_test.go")
        ]

    def _required(self, project: str) -> _Required:
        home = self.nearest_with(project, "go.mod")
        return self.disk.parsed(home + "/go.mod", _requirements) if home else {}

    def _owner(self, project: str, path: str) -> str:
        owners = (module for module in self._required(project) if (path + "/").startswith(module + "/"))
        return max(owners, key=len, default="")

    def _module(self, project: str, module: str) -> InstalledPackage | None:
        fetched, version = self._required(project)[module]
        home = self.nearest_with(project, "go.mod")
        if not (home and version):
            return None
        if self.disk.is_file(home, "vendor/modules.txt") and self.disk.is_folder(home, f"vendor/{module}"):
            vendored = self.disk.parsed(home + "/vendor/modules.txt", _vendored).get(module, version)
            return InstalledPackage(self.name, module, vendored, f"{home}/vendor/{module}", project)
        cache, folder = _module_cache(), _escaped(f"{fetched}@{version}")
        if not self.disk.is_folder(cache, folder):
            return None
        return InstalledPackage(self.name, module, version, f"{cache}/{folder}", project)

    def _standard(self, project: str) -> InstalledPackage | None:
        if not self.nearest_with(project, "go.mod"):
            return None
        program = shutil.which("go")
        home = os.environ.get("GOROOT") or (
            program and os.path.dirname(os.path.dirname(os.path.realpath(program)))
        )
        if not (home and (version := self.disk.parsed(home + "/VERSION", str.split))):
            return None
        root = os.path.realpath(home + "/src")
        return InstalledPackage(self.name, STANDARD_LIBRARY, version[0].removeprefix("go"), root, project)


def _module_cache() -> str:
    workspace = os.environ.get("GOPATH", "").partition(os.pathsep)[0] or os.path.expanduser("~/go")
    return os.path.realpath(os.environ.get("GOMODCACHE") or workspace + "/pkg/mod")


def _escaped(path: str) -> str:
    """As the cache spells it, for file systems that ignore case."""
    return re.sub("[A-Z]", lambda letter: "!" + letter[0].lower(), path)


def _requirements(text: str) -> _Required:
    required = {each.module: (each.module, each.version) for each in read_go_mod(text).required}
    versions = {module: version for module, (_, version) in required.items()}
    for module, only, other, version in _REPLACED.findall(text):
        if module in required and only in ("", versions[module]):
            required[module] = other, version
    return required


def _vendored(text: str) -> Mapping[str, str]:
    return dict(re.findall(r"^# (\S+) .*?(v\S+)$", text, re.M))
