"""What every package manager's layout must answer. All folders here are absolute, and have no link."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from whereat.graph.installed.disk import Disk


class InstalledPackage(NamedTuple):
    ecosystem: str
    name: str
    version: str
    root: str  # Its files' paths start here. Python's packages share one.
    project: str  # The repository's folder that it was found for, whose packages it imports in turn.
    metadata: str = ""  # Python's `dist-info` folder, below the root.

    def __str__(self) -> str:
        return f"{self.name} {self.version}".rstrip()


class PackageFile(NamedTuple):
    package: InstalledPackage
    path: str

    @property
    def absolute(self) -> str:
        return f"{self.package.root}/{self.path}"


class Importer(NamedTuple):
    """A file with an import: one of the repository's, or with `source` a package's."""

    project: str  # The folder in the repository from which packages are looked for.
    absolute: str
    source: PackageFile | None = None
    inline_modules: Sequence[str] = ()  # Rust's, around the import.


class Ecosystem(ABC):
    name: str
    # The files that mark a folder as a project.
    manifests: tuple[str, ...]

    def __init__(self, disk: Disk, top: str) -> None:
        self.disk, self.top = disk, top

    @abstractmethod
    def named(self, project: str, name: str) -> list[InstalledPackage]:
        """The packages that a project has under a name."""

    @abstractmethod
    def imported(self, importer: Importer, module: str) -> list[PackageFile]:
        """The files of a module."""

    @abstractmethod
    def lacking(self, importer: Importer, module: str) -> str:
        """The package that a module is of, if that is not installed. Else nothing."""

    @abstractmethod
    def counterpart(self, project: str, path: str) -> PackageFile | None:
        """The project's own copy of a package's file, whose path may be that of another machine."""

    def required(self, project: str, name: str) -> InstalledPackage | None:
        """The package that a manifest's requirement stands for."""
        return next(iter(self.named(project, name)), None)

    def files(self, package: InstalledPackage) -> Iterable[str]:
        return self.disk.files_below(package.root, _NOT_ITS_OWN)

    def file(self, package: InstalledPackage, path: str) -> PackageFile | None:
        """None unless `files` has the path."""
        is_own = _NOT_ITS_OWN.isdisjoint(path.split("/")[:-1]) and self.disk.is_file(package.root, path)
        return PackageFile(package, path) if is_own else None

    def companions(self, file: PackageFile) -> list[PackageFile]:
        """The files whose names a file sees with no import."""
        return []

    def defining(self, package: InstalledPackage, name: str) -> list[PackageFile]:
        """The files that may add a member of some name to a type of another file."""
        return []

    def upwards(self, folder: str) -> Iterator[str]:
        """A folder and those around it, up to the repository's top."""
        while folder == self.top or folder.startswith(self.top + "/"):
            yield folder
            folder = folder.rpartition("/")[0]

    def nearest_with(self, folder: str, name: str) -> str | None:
        return next((each for each in self.upwards(folder) if self.disk.is_file(each, name)), None)


_NOT_ITS_OWN = frozenset({"node_modules", ".git"})
