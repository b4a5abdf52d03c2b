"""Reads the packages that a manifest requires, and the name that it gives its own."""

import contextlib
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple
from xml.etree import ElementTree

from whereat.graph.documents import items, json_table, string, strings, table, toml_table
from whereat.graph.go_mod import read_go_mod

# What pip allows after a requirement: a comment, an option, or a continued line.
_PIP_TAIL = re.compile(r"[#\\]|\s--")
_VERSION_START = re.compile(r"[<>=!~@(]|$")
_REQUIREMENTS_FILE = re.compile(r"(?:^|/)(?:[\w.-]*requirements[\w.-]*|requirements/[^/]+)\.(?:txt|in)$")
_NPM_GROUPS = {"dependencies": "runtime"} | {f"{g}Dependencies": g for g in ("dev", "peer", "optional")}
_CARGO_GROUPS = {"dependencies": "runtime", "dev-dependencies": "dev", "build-dependencies": "build"}


class Requirement(NamedTuple):
    name: str
    version: str
    group: str  # `runtime`, `dev`, `build`, or the manifest's own word, such as the name of an extra.


class Manifest(NamedTuple):
    ecosystem: str
    name: str
    requirements: list[Requirement]


def reader_of(path: str) -> Callable[[str], Manifest] | None:
    reader = _READERS.get(path.rpartition("/")[2])
    return reader or (_requirements_file if _REQUIREMENTS_FILE.search(path) else None)


def _pyproject(text: str) -> Manifest:
    document = toml_table(text)
    project, poetry = table(document, "project"), table(document, "tool", "poetry")
    lists = [
        ("runtime", project.get("dependencies")),
        *table(project, "optional-dependencies").items(),
        *table(document, "dependency-groups").items(),
        ("build", table(document, "build-system").get("requires")),
    ]
    found = [each for group, lines in lists for each in _specifiers(strings(lines), group)]
    tables = [("runtime", table(poetry, "dependencies")), ("dev", table(poetry, "dev-dependencies"))]
    tables += [(group, table(value, "dependencies")) for group, value in table(poetry, "group").items()]
    found += [each for group, entries in tables for each in _entries(entries, group) if each.name != "python"]
    return Manifest("pypi", string(project.get("name") or poetry.get("name")), found)


def _requirements_file(text: str) -> Manifest:
    return Manifest("pypi", "", list(_specifiers(text.split("\n"), "runtime")))


def _specifiers(lines: list[str], group: str) -> Iterator[Requirement]:
    """A version is given as written, so one that today's pip refuses, such as `>=1.*`, still counts."""
    from packaging import requirements

    for line in lines:
        written = _PIP_TAIL.split(line)[0].partition(";")[0]
        named = _VERSION_START.split(written)[0]
        with contextlib.suppress(ValueError):
            name = requirements.Requirement(named.strip()).name
            yield Requirement(name, written.removeprefix(named).strip("() \t"), group)


def _entries(entries: dict[str, object], group: str) -> Iterator[Requirement]:
    """From a table of names, each with a version or with a table that may hold one."""
    for name, entry in entries.items():
        if "path" not in table(entry):
            first = next(iter(items(entry)), "")
            yield Requirement(name, string(first) or string(table(first).get("version")), group)


def _package_json(text: str) -> Manifest:
    document = json_table(text)
    found = [each for key, group in _NPM_GROUPS.items() for each in _entries(table(document, key), group)]
    outside = [each for each in found if not each.version.startswith(("workspace:", "file:", "link:"))]
    return Manifest("npm", string(document.get("name")), outside)


def _go_mod(text: str) -> Manifest:
    go_mod = read_go_mod(text)
    required = [
        Requirement(module, version, "indirect" if is_indirect else "runtime")
        for module, version, is_indirect in go_mod.required
    ]
    return Manifest("go", go_mod.module, required)


def _cargo(text: str) -> Manifest:
    document = toml_table(text)
    sections = [document, table(document, "workspace"), *table(document, "target").values()]
    found = [
        each
        for section in sections
        for key, group in _CARGO_GROUPS.items()
        for each in _entries(table(section, key), group)
    ]
    return Manifest("cargo", string(table(document, "package").get("name")), found)


def _pom(text: str) -> Manifest:
    try:
        project = ElementTree.fromstring(text)
    except ElementTree.ParseError:
        return Manifest("maven", "", [])
    properties = {
        each.tag.rpartition("}")[2]: each.text or "" for each in project.iterfind("{*}properties/*")
    }

    def value(element: ElementTree.Element, path: str) -> str:
        written = element.findtext("{*}" + path, "").strip()
        return re.sub(r"\$\{([^}]*)\}", lambda match: properties.get(match[1], match[0]), written)

    group = properties["project.groupId"] = value(project, "groupId") or value(project, "parent/{*}groupId")
    found = [
        Requirement(
            f"{value(each, 'groupId')}:{value(each, 'artifactId')}",
            value(each, "version"),
            value(each, "scope").replace("compile", "") or "runtime",
        )
        for section in (".", "{*}dependencyManagement", "{*}profiles/{*}profile")
        for each in project.iterfind(section + "/{*}dependencies/{*}dependency")
    ]
    return Manifest("maven", f"{group}:{value(project, 'artifactId')}", found)


_READERS: dict[str, Callable[[str], Manifest]] = {
    "pyproject.toml": _pyproject,
    "package.json": _package_json,
    "go.mod": _go_mod,
    "Cargo.toml": _cargo,
    "pom.xml": _pom,
}
