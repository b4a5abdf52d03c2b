"""The folders that a Python project's manifests put on `sys.path`, or install under a package's name."""

import configparser
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from whereat.graph.documents import items, string, strings, table, toml_table
from whereat.graph.imports.tree import Tree, folder_of, join
from whereat.logs import tolerating

_PACKAGE_DIR = re.compile(r"package_dir\s*=\s*\{([^}]*)\}")
_PAIR = re.compile(r"""['"]([\w.]*)['"]\s*:\s*['"]([^'"]*)['"]""")


class Mount(NamedTuple):
    project: str
    package: str  # As a path. Empty if the folder holds top-level modules.
    folder: str
    is_installed: bool  # Other projects see it too.


def mounts(tree: Tree, read: Callable[[str], str]) -> list[Mount]:
    readers = {"pyproject.toml": _of_pyproject, "setup.py": _of_setup}
    readers |= dict.fromkeys(("setup.cfg", "pytest.ini", "tox.ini"), _of_ini)
    return [
        Mount(folder_of(path), package.replace(".", "/"), join(folder_of(path), folder), is_installed)
        for name, reader in readers.items()
        for path in tree.files_ending(name)
        for package, folder, is_installed in reader(read(path))
    ]


def _of_pyproject(text: str) -> Iterator[tuple[str, str, bool]]:
    tools = table(toml_table(text), "tool")
    for package, folder in table(tools, "setuptools", "package-dir").items():
        yield package, string(folder), True
    wheel = table(tools, "hatch", "build", "targets", "wheel")
    roots = [
        *strings(table(tools, "setuptools", "packages", "find").get("where")),
        *strings([table(each).get("from") for each in items(table(tools, "poetry").get("packages"))]),
        *map(folder_of, strings(wheel.get("packages"))),
        *strings(wheel.get("sources")),
        *strings(table(tools, "pdm", "build").get("package-dir")),
        *strings(table(tools, "maturin").get("python-source")),
        *strings(table(tools, "uv", "build-backend").get("module-root")),
    ]
    yield from (("", root, True) for root in roots)
    for options in (table(tools, "pytest"), table(tools, "pytest", "ini_options")):
        yield from (("", root, False) for each in strings(options.get("pythonpath")) for root in each.split())


def _of_setup(text: str) -> Iterator[tuple[str, str, bool]]:
    for written in _PACKAGE_DIR.findall(text):
        yield from ((package, folder, True) for package, folder in _PAIR.findall(written))


def _of_ini(text: str) -> Iterator[tuple[str, str, bool]]:
    parser = configparser.ConfigParser(interpolation=None, strict=False)
    with tolerating(configparser.Error):
        parser.read_string(text)
        for line in parser.get("options", "package_dir", fallback="").splitlines():
            package, equals, folder = line.partition("=")
            if equals:
                yield package.strip(), folder.strip(), True
        for section in ("pytest", "tool:pytest"):
            yield from (("", root, False) for root in parser.get(section, "pythonpath", fallback="").split())
