"""Finds the packages of all a repository's projects: by name, or by the path of one of their files."""

import functools
import os
from collections.abc import Iterator, Sequence

from whereat.analysis.roles import Role, role_of
from whereat.graph.imports.tree import folder_of
from whereat.graph.installed.cargo import Cargo
from whereat.graph.installed.disk import Disk
from whereat.graph.installed.ecosystem import Ecosystem, InstalledPackage, PackageFile
from whereat.graph.installed.go import Go
from whereat.graph.installed.node import Node
from whereat.graph.installed.python import Python
from whereat.protocol.errors import WhereatError
from whereat.protocol.worktrees import real_path
from whereat.store.paths import PathTable
from whereat.store.view import View


class Finder:
    """For one request. Of several projects, that around the folder `asked_in` comes first."""

    def __init__(self, view: View, asked_in: str, configured: str = "", active: str = "") -> None:
        self.top, self._paths, self._asked_in, disk = view.about.root, view.paths, asked_in, Disk()
        self.python = Python(disk, self.top, configured, active)
        self.node = Node(disk, self.top)
        self.by_family: dict[str, Ecosystem] = {
            "python": self.python,
            "javascript": self.node,
            "go": Go(disk, self.top),
            "rust": Cargo(disk, self.top),
        }
        self.ecosystems = {each.name: each for each in self.by_family.values()}

    def folder_of(self, path: str) -> str:
        """Where one of the repository's files is."""
        return f"{self.top}/{path}".rpartition("/")[0]

    @functools.cached_property
    def _near(self) -> str:
        return real_path(self._asked_in)

    def projects(self, ecosystem: Ecosystem) -> list[str]:
        near = self._near
        others = (
            f"{self.top}/{each}".rstrip("/") for each in self._paths.cached(_projects, ecosystem.manifests)
        )
        return list(dict.fromkeys([near if near.startswith(self.top + "/") else self.top, *others]))

    def named(self, written: str) -> InstalledPackage:
        """`NAME`, or where that could be several, `NAME@VERSION` or `ECOSYSTEM:NAME`."""
        prefix, _, name = written.strip().rpartition(":")
        name, _, version = name.rpartition("@") if "@" in name[1:] else (name, "", "")
        asked = [each for each in self.ecosystems.values() if prefix in ("", each.name)]
        for projects in (slice(1), slice(1, None)):
            found = {
                (package.ecosystem, package.name, package.version): package
                for ecosystem in asked
                for project in self.projects(ecosystem)[projects]
                for package in ecosystem.named(project, name)
                if version.removeprefix("v") in ("", package.version.removeprefix("v"))
            }
            if len(found) > 1:
                choices = ", ".join("{}:{}@{}".format(*each) for each in sorted(found))
                raise WhereatError(
                    "bad_request", f"Several libraries are `{written}`.", f"Name one: {choices}."
                )
            if found:
                return found.popitem()[1]
        raise WhereatError(
            "not_found",
            f"No library `{written[:100]}` is installed for this repository.",
            "Install it. For a Python environment elsewhere, activate it or set `python_environment`.",
        )

    def at(self, path: str) -> PackageFile | None:
        """The package's file at a path, which is absolute or starts at the repository's top."""
        path = os.path.realpath(os.path.join(self.top, path))
        return next((file for file in self.counterparts(path) if file.absolute == path), None)

    def counterparts(self, path: str) -> Iterator[PackageFile]:
        """Each project's copy of a package's file, whose path may be that of another machine."""
        for ecosystem in self.ecosystems.values():
            # An environment may lie in a folder that no manifest marks.
            around = list(ecosystem.upwards(os.path.dirname(path)))
            for project in [*self.projects(ecosystem), *around[::-1]]:
                if file := ecosystem.counterpart(project, path):
                    yield file


def _projects(paths: PathTable, manifests: tuple[str, ...]) -> Sequence[str]:
    """The outermost first. Test fixtures and vendored code have manifests too, and are no projects."""
    folders = {folder_of(path) for path in paths.names if path.rpartition("/")[2] in manifests}
    own = (each for each in folders if role_of(f"{each}/_".lstrip("/")) not in (Role.TEST, Role.GENERATED))
    return sorted(own, key=lambda folder: (folder.count("/"), folder))
