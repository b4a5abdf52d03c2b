"""The outside packages that manifests require, and the files that import each.

Each requirement's name gives the module paths that its package may provide, by its ecosystem's conventions
and a short table of exceptions. An import that leads to no file of the repository belongs to the package with
the longest such path that it starts with.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from whereat.analysis.languages import LANGUAGES
from whereat.analysis.model import MENTIONED
from whereat.analysis.roles import Role, role_of
from whereat.graph.file_graph import Check
from whereat.graph.imports import resolver_for
from whereat.graph.imports.declarations import mentions
from whereat.graph.imports.javascript import split_package
from whereat.graph.imports.tree import ancestors, folder_of, is_inside, join
from whereat.graph.manifests import Requirement, reader_of
from whereat.graph.walk import Site
from whereat.store.view import View

_ECOSYSTEMS = {
    "python": "pypi",
    "javascript": "npm",
    "go": "go",
    "rust": "cargo",
    "java": "maven",
    "kotlin": "maven",
    "scala": "maven",
}
# Well-known packages whose modules cannot be told from their names.
_MODULES = {
    "attrs": "attr",
    "beautifulsoup4": "bs4",
    "djangorestframework": "rest_framework",
    "grpcio": "grpc",
    "opencv-python": "cv2",
    "opencv-python-headless": "cv2",
    "pillow": "PIL",
    "protobuf": "google.protobuf",
    "pycryptodome": "Crypto",
    "scikit-image": "skimage",
    "scikit-learn": "sklearn",
    "mysqlclient": "MySQLdb",
    "com.google.guava:guava": "com.google.common",
    "com.google.truth:truth": "com.google.common.truth",
    "junit:junit": "org.junit",
}
_PYTHON_AFFIXES = re.compile(r"^(?:python-|py-?|django-|google-)|-(?:python|py|binary|cffi)$")

Parts = tuple[str, ...]


@dataclass(frozen=True)
class Package:
    """One requirement, where its manifest names it."""

    ecosystem: str
    requirement: Requirement
    manifest: int
    line: int
    column: int
    end_column: int
    uses: list[Site]  # The first in each file.


def packages(view: View, check: Check) -> list[Package]:
    """Each package once for each project that requires it, most used first."""
    manifests = {
        file: reader(view.text(file))
        for file, path in enumerate(view.paths.names)
        if (reader := reader_of(path))
        and view.present[file]
        and role_of(join(folder_of(path), "_")) != Role.GENERATED
    }
    own = {(manifest.ecosystem, _parts(manifest.name)) for manifest in manifests.values()}
    required: dict[str, set[str]] = {}
    for manifest in manifests.values():
        outside = (each.name for each in manifest.requirements)
        required.setdefault(manifest.ecosystem, set()).update(
            name for name in outside if (manifest.ecosystem, _parts(name)) not in own
        )
    users = {ecosystem: _users(view, ecosystem, names, check) for ecosystem, names in required.items()}
    found: dict[tuple[str, str, Parts], Package] = {}
    for file in sorted(manifests, key=lambda file: (_is_list(view.path(file)), view.path(file).count("/"))):
        check()
        ecosystem, project = manifests[file].ecosystem, _project(view, view.path(file))
        for requirement in manifests[file].requirements:
            key = ecosystem, project, _parts(requirement.name)
            if key not in found and requirement.name in users[ecosystem]:
                uses = users[ecosystem][requirement.name].values()
                inside = sorted(use for use in uses if is_inside(view.path(use.file), project))
                found[key] = Package(
                    ecosystem, requirement, file, *_place(view.text(file), requirement), inside
                )
    return sorted(found.values(), key=lambda package: (-len(package.uses), package.manifest, package.line))


def is_called(package: Package, name: str) -> bool:
    """By its whole name or the last part, whatever the case and punctuation."""
    whole = package.requirement.name
    return _parts(name) in (_parts(whole), _parts(re.split("[:/]", whole)[-1]))


def _is_list(manifest: str) -> bool:
    return manifest.endswith((".txt", ".in"))


def _project(view: View, manifest: str) -> str:
    """The folder whose files a manifest speaks for. A requirements file serves the project around it."""
    if not _is_list(manifest):
        return folder_of(manifest)
    return next((at for at in ancestors(manifest) if join(at, "pyproject.toml") in view.paths.slots), "")


def _place(text: str, requirement: Requirement) -> tuple[int, int, int]:
    """The parsers keep no positions. The line that also has the version is the likeliest."""
    word = re.escape(requirement.name.rpartition(":")[2])
    version = re.escape(requirement.version)
    for pattern in (
        rf"<artifactId>\s*({word})\s*<",
        rf"""(?:^[ \t]*|["'.]|require )({word})(?![\w./-])[^\n]*{version}""",
        rf"(?<![\w-])({word})(?![\w-])",
    ):
        if match := re.search(pattern, text, re.M):
            start = text.rfind("\n", 0, match.start(1))
            return text.count("\n", 0, match.start(1)) + 1, match.start(1) - start, match.end(1) - start
    return 1, 1, 1


def _users(view: View, ecosystem: str, names: set[str], check: Check) -> dict[str, dict[int, Site]]:
    """The files that import each package. A module belongs to those that fit most of its path."""
    found: dict[str, dict[int, Site]] = {name: {} for name in names}
    providers: dict[Parts, list[str]] = {}
    for name in names:
        for module in _MODULES_OF[ecosystem](name):
            providers.setdefault(_key(ecosystem, module), []).append(name)
    languages = [name for name, row in LANGUAGES.items() if _ECOSYSTEMS.get(row.family) == ecosystem]
    files = np.flatnonzero(view.in_language(*languages) & view.present).tolist() if names else []
    imports = view.imports_of(files)
    for file in files:
        check()
        resolver = resolver_for(view, view.language(file))
        for imported in imports.get(file, ()):
            if imported.module.startswith(".") or imported.name == MENTIONED:
                continue
            dotted = ecosystem in ("pypi", "maven")
            key = _key(ecosystem, f"{imported.module}.{imported.name}" if dotted else imported.module)
            best = next((providers[key[:n]] for n in range(len(key), 0, -1) if key[:n] in providers), [])
            if best and not resolver.needs(view, file, imported):
                for name in best:
                    found[name].setdefault(file, Site(file, imported.line, imported.column))
        if ecosystem == "cargo":  # `serde_json::to_string(x)` needs no `use`.
            for word, mention in mentions(view, file).items():
                if (word,) in providers and re.search(rf"(?<![\w:]){word}::", view.text(file)):
                    found[providers[word,][0]].setdefault(file, Site(file, mention.line, mention.column))
    return found


def _parts(name: str) -> Parts:
    return tuple(re.split(r"[-_.]+", name.lower()))


def _key(ecosystem: str, module: str) -> Parts:
    if ecosystem == "npm":
        return split_package(module)[:1]
    separator = {"go": "/", "cargo": "::"}.get(ecosystem)
    return tuple(filter(None, module.split(separator) if separator else module.lower().split(".")))


def _python_modules(name: str) -> set[str]:
    name = "-".join(_parts(name))
    spellings = {name, _PYTHON_AFFIXES.sub("", name), name.removesuffix("-binary")}
    return {each.replace("-", joint) for each in spellings for joint in ("_", ".", "")} | {
        _MODULES.get(name, name)
    }


def _java_packages(name: str) -> set[str]:
    """By convention a package starts with the group, whose last word the artifact may repeat or replace."""
    group, _, artifact = name.partition(":")
    words = [word for word in artifact.split("-") if word not in group.split(".")]
    shorter = group.split(".")[:-1]
    found = {group, ".".join([group, *words[:1]]), _MODULES.get(name, group)}
    if len(shorter) > 1:
        found.add(".".join([*shorter[:2], artifact.partition("-")[0]]))
        found.add(".".join([*shorter, artifact.rpartition("-")[2]]))
    return found


_MODULES_OF: dict[str, Callable[[str], set[str]]] = {
    "pypi": _python_modules,
    "npm": lambda name: {name, re.sub(r"^(.*)__", r"@\1/", name.removeprefix("@types/"))},
    "go": lambda name: {name},
    "cargo": lambda name: {name.replace("-", "_")},
    "maven": _java_packages,
}
