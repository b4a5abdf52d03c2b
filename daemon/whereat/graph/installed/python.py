"""Python's environments: the distributions in `site-packages`, their stubs, and the standard library.

A file belongs to the distribution whose `RECORD` lists it, and a file that none lists is not read. So an
editable install, which leaves only a pointer there, is no library.
"""

import csv
import functools
import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from whereat.graph.documents import json_table, table
from whereat.graph.installed.disk import Disk, Entry
from whereat.graph.installed.ecosystem import Ecosystem, Importer, InstalledPackage, PackageFile

STANDARD_LIBRARY = "python"
_ENVIRONMENTS = (".venv", "venv", "env", ".env", ".conda", ".pixi/envs/default")
_METADATA = (".dist-info", ".egg-info")
_NOT_STANDARD = frozenset({"site-packages", "dist-packages", "test", "idle_test", "__pycache__"})
_INSTALLED = re.compile(r".*(?:site|dist)-packages/(.+)")
_STANDARD = re.compile(r".*/(?:lib(?:64)?/(?:python|pypy)[\d.]+t?|Lib)/(.+)")
_CONDA_PYTHON = re.compile(r"python-(\d[^-]*)-.*\.json")


class _Environment(NamedTuple):
    sites: tuple[str, ...]
    standard: str  # The standard library's folder, if it was found.
    version: str


class Python(Ecosystem):
    name = "pypi"
    manifests = ("pyproject.toml", "setup.py", "setup.cfg", "requirements.txt", "environment.yml")

    def __init__(self, disk: Disk, top: str, configured: str, active: str) -> None:
        """The user's `configured` environment comes before a project's own, and the `active` one after."""
        super().__init__(disk, top)
        self._configured, self._active = configured, active
        self._environments: dict[str, _Environment | None] = {}

    def named(self, project: str, name: str) -> list[InstalledPackage]:
        """By a distribution's name, or else by that of a module of it."""
        if name == STANDARD_LIBRARY:
            return list(filter(None, [self._standard(project)]))
        if not (environment := self._environment(project)):
            return []
        for site in environment.sites:
            for metadata in self._distributions(site).get(_normal(name), ()):
                origin = self.disk.parsed(f"{site}/{metadata}/direct_url.json", json_table)
                if not table(origin, "dir_info").get("editable"):
                    return [self._package(project, site, metadata)]
        module = self.module(project, name) if name.isidentifier() else None
        return [module.package] if module and module.package.metadata else []

    def imported(self, importer: Importer, module: str) -> list[PackageFile]:
        return list(filter(None, [self.module(importer.project, self.absolute_name(importer, module))]))

    def absolute_name(self, importer: Importer, module: str) -> str:
        """Nothing for a relative import of the repository's own."""
        name = module.lstrip(".")
        if not (dots := len(module) - len(name)):
            is_for_windows = name == "ntpath" and importer.source and importer.source.path == "os.py"
            return "" if is_for_windows else name
        around = module_name(importer.source.path.rpartition("/")[0]).split(".") if importer.source else []
        return ".".join(filter(None, [*around[: len(around) - dots + 1], name])) if around[dots - 1 :] else ""

    def module(self, project: str, name: str, stubs_first: bool = False) -> PackageFile | None:
        stem = "posixpath" if name == "os.path" else name.replace(".", "/")
        if not (stem and (environment := self._environment(project))):
            return None
        top, slash, inner = stem.partition("/")
        sources = stem + "/__init__.py", stem + ".py"
        if (standard := self._standard(project)) and (
            found := next(filter(None, (self.file(standard, path) for path in sources)), None)
        ):
            return found
        apart = f"{top}-stubs{slash}{inner}"
        stubs = apart + "/__init__.pyi", apart + ".pyi", stem + "/__init__.pyi", stem + ".pyi"
        paths = (*stubs, *sources) if stubs_first else (*sources, *stubs)
        files = (self._owned(project, site, path) for site in environment.sites for path in paths)
        return next(filter(None, files), None)

    def lacking(self, importer: Importer, module: str) -> str:
        top, environment = module.partition(".")[0], self._environment(importer.project)
        if not top or top in sys.stdlib_module_names:
            return ""
        names = (
            name for site in (environment.sites if environment else ()) for name in self.disk.entries(site)
        )
        return "" if any(name.partition(".")[0] == top for name in names) else top

    def counterpart(self, project: str, path: str) -> PackageFile | None:
        if not (environment := self._environment(project)):
            return None
        if installed := _INSTALLED.fullmatch(path):
            files = (self._owned(project, site, installed[1]) for site in environment.sites)
            return next(filter(None, files), None)
        inner, standard = _STANDARD.fullmatch(path), self._standard(project)
        return self.file(standard, inner[1]) if inner and standard else None

    def files(self, package: InstalledPackage) -> Iterable[str]:
        if not package.metadata:
            paths: Iterable[str] = self.disk.files_below(package.root, _NOT_STANDARD)
        elif package.metadata.endswith(".dist-info"):
            paths = self.disk.parsed(f"{package.root}/{package.metadata}/RECORD", _recorded)
        else:
            paths = [f"{package.metadata}/PKG-INFO"]
            for top in self._tops(package.root, package.metadata):
                below = self.disk.files_below(f"{package.root}/{top}", frozenset({"__pycache__"}))
                paths = [*paths, top + ".py", *(f"{top}/{path}" for path in below)]
        return [path for path in paths if self.file(package, path)]

    def file(self, package: InstalledPackage, path: str) -> PackageFile | None:
        if package.metadata:
            is_own = self._lists(package.root, package.metadata, path)
        else:
            is_own = path.endswith(".py") and _NOT_STANDARD.isdisjoint(path.split("/"))
        return PackageFile(package, path) if is_own and self.disk.is_file(package.root, path) else None

    def _owned(self, project: str, site: str, path: str) -> PackageFile | None:
        if not self.disk.is_file(site, path):
            return None
        distributions = self._distributions(site)
        # Most have the name of their module, which spares reading the lists of all the others.
        likeliest = distributions.get(_normal(path.partition("/")[0].removesuffix(".py")), ())
        for candidates in (likeliest, *distributions.values()):
            for metadata in candidates:
                if self._lists(site, metadata, path):
                    return PackageFile(self._package(project, site, metadata), path)
        return None

    def _lists(self, site: str, metadata: str, path: str) -> bool:
        if metadata.endswith(".dist-info"):
            return path in self.disk.parsed(f"{site}/{metadata}/RECORD", _recorded)
        top = path.partition("/")[0].removesuffix(".py")
        return path == f"{metadata}/PKG-INFO" or top in self._tops(site, metadata)

    def _tops(self, site: str, metadata: str) -> list[str]:
        listed = self.disk.parsed(f"{site}/{metadata}/top_level.txt", str.split)
        return [name for name in listed if name.isidentifier()]

    def _distributions(self, site: str) -> Mapping[str, Sequence[str]]:
        entries = self.disk.entries(site)
        return _by_name(tuple(n for n in entries if n.endswith(_METADATA) and entries[n] is Entry.FOLDER))

    def _package(self, project: str, site: str, metadata: str) -> InstalledPackage:
        file = "METADATA" if metadata.endswith(".dist-info") else "PKG-INFO"
        name, version = self.disk.parsed(f"{site}/{metadata}/{file}", _name_and_version)
        return InstalledPackage(
            self.name, name or metadata.partition("-")[0], version, site, project, metadata
        )

    def _standard(self, project: str) -> InstalledPackage | None:
        environment = self._environment(project)
        if not (environment and environment.standard):
            return None
        return InstalledPackage(
            self.name, STANDARD_LIBRARY, environment.version, environment.standard, project
        )

    def _environment(self, project: str) -> _Environment | None:
        if project not in self._environments:
            self._environments[project] = next(filter(None, map(self._read, self._prefixes(project))), None)
        return self._environments[project]

    def _prefixes(self, project: str) -> Iterator[str]:
        if self._configured:
            yield os.path.realpath(os.path.join(self.top, os.path.expanduser(self._configured)))
            return
        for folder in self.upwards(project):
            yield from (f"{folder}/{name}" for name in _ENVIRONMENTS if self.disk.is_folder(folder, name))
        if self._active:
            yield os.path.realpath(self._active)

    def _read(self, prefix: str) -> _Environment | None:
        disk = self.disk
        if disk.is_file(prefix, "pyvenv.cfg"):
            base, version, shares_site = disk.parsed(prefix + "/pyvenv.cfg", _base_interpreter)
        elif disk.is_folder(prefix, "conda-meta"):
            found = filter(None, map(_CONDA_PYTHON.fullmatch, disk.entries(prefix + "/conda-meta")))
            base, version, shares_site = prefix, next((each[1] for each in found), ""), False
        else:
            return None
        minor = ".".join(version.split(".")[:2])
        names = [name for name in disk.entries(prefix + "/lib") if disk.is_folder(prefix, f"lib/{name}")]
        names = [name for name in names if name.startswith(("python" + minor, "pypy" + minor))]
        if not (inner := next((n for n in names if disk.is_folder(prefix, f"lib/{n}/site-packages")), None)):
            return None
        # A repository can commit a `pyvenv.cfg`, so only what is a standard library is taken for one.
        standard = f"{base}/lib/{inner}" if disk.is_file(f"{base}/lib/{inner}", "os.py") else ""
        shared = [standard + "/site-packages"] if standard and shares_site else []
        return _Environment((f"{prefix}/lib/{inner}/site-packages", *shared), standard, version)


def module_name(path: str) -> str:
    """The dotted name of a file or a folder of `site-packages`."""
    top, slash, inner = path.removesuffix(".pyi").removesuffix(".py").partition("/")
    return (top.removesuffix("-stubs") + slash + inner).removesuffix("/__init__").replace("/", ".")


def _normal(name: str) -> str:
    return re.sub(r"[-_.]+", "_", name).lower()


@functools.lru_cache(16)
def _by_name(folders: tuple[str, ...]) -> Mapping[str, Sequence[str]]:
    found: dict[str, list[str]] = {}
    for folder in folders:
        found.setdefault(_normal(folder.rpartition(".")[0].partition("-")[0]), []).append(folder)
    return found


def _recorded(text: str) -> frozenset[str]:
    """The files of a `RECORD`. Of its own folder only `METADATA` is worth reading: it holds the README."""
    try:
        paths = [row[0] for row in csv.reader(text.splitlines()) if row]
    except csv.Error:
        return frozenset()
    return frozenset(
        path
        for path in paths
        if not path.endswith(".pyc") and (".dist-info/" not in path or path.endswith("/METADATA"))
    )


def _name_and_version(text: str) -> tuple[str, str]:
    name, version = (re.search(rf"^{key}: *(\S+)", text, re.M) for key in ("Name", "Version"))
    return name[1] if name else "", version[1] if version else ""


def _base_interpreter(text: str) -> tuple[str, str, bool]:
    """Its prefix, its version, and whether its packages are seen too."""
    values = {
        key.strip(): value.strip() for key, _, value in (each.partition("=") for each in text.split("\n"))
    }
    version = ".".join((values.get("version") or values.get("version_info", "")).split(".")[:3])
    home = values.get("home", "").replace("\0", "")
    program = os.path.realpath(f"{home}/python{'.'.join(version.split('.')[:2])}")
    shares_site = values.get("include-system-site-packages", "").lower() == "true"
    return os.path.dirname(os.path.dirname(program)), version, shares_site
