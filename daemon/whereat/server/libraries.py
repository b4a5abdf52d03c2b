"""What a request may read of the libraries that are installed for its repository."""

import os
from collections.abc import Sequence
from typing import cast

from whereat import settings
from whereat.graph.installed.ecosystem import InstalledPackage, PackageFile
from whereat.graph.installed.extended_view import ExtendedView
from whereat.graph.installed.finder import Finder
from whereat.protocol.errors import WhereatError
from whereat.protocol.exact_names import exact_bytes, set_root
from whereat.protocol.requests.base import EnvironmentRequest, FilteredRequest, LibraryRequest
from whereat.protocol.requests.lookup import GetRequest, OutlineRequest
from whereat.protocol.results import Hit, HitT
from whereat.server.call import Call
from whereat.store.layer import Layer
from whereat.store.view import View


class Libraries:
    """`view` is the repository's, with the libraries' files that the request has reached."""

    def __init__(self, call: Call, request: EnvironmentRequest, own: View) -> None:
        self._call, self._deadline = call, call.deadline(request)
        call.reads_libraries = True
        configured = settings.load(own.about.root).python_environment
        self.finder = Finder(own, request.root or "", configured, request.python_environment or "")
        self.view = ExtendedView(own.whole, self._analysed)

    def whole(self, name: str) -> tuple[InstalledPackage, View]:
        """One package with all its files, as far as they are analysed by the request's deadline."""
        package = self.finder.named(name)
        paths = list(self.finder.ecosystems[package.ecosystem].files(package))
        return package, self._call.library.packages.view(package, paths, self._call.check, self._deadline)

    def file(self, name: str | None, path: str) -> PackageFile | None:
        """With a package's name, the path may start at its root, and it is an error if it leads nowhere."""
        if not name:
            return self.finder.at(path)
        package = self.finder.named(name)
        ecosystem = self.finder.ecosystems[package.ecosystem]
        whole = os.path.realpath(os.path.join(self.finder.top, path))
        for inner in (os.path.normpath(path), whole.removeprefix(package.root + "/")):
            if file := ecosystem.file(package, inner):
                return file
        hint = f"`whereat files --library {package.name}` lists its files."
        raise WhereatError("not_found", f"{path} is not a file of {package}.", hint)

    def alone(self, file: PackageFile) -> View:
        return self._call.library.packages.view(file.package, [file.path], self._call.check, None)

    def placed(self, hit: HitT) -> HitT:
        """A hit that was made in `view`, with its library's root and name if it is in one."""
        if hit["path"].startswith("/"):
            package, path = next(each for each in self.view.added.values() if each.absolute == hit["path"])
            if hit.get("name") == hit["path"]:
                hit["name"] = path
            hit["path"], hit["library"] = path, {"name": package.name, "version": package.version}
            cast(Hit, hit).pop("path_bytes", None)
            if exact := exact_bytes(path):
                hit["path_bytes"] = exact
            set_root(hit, package.root)
        return hit

    def _analysed(self, files: Sequence[PackageFile]) -> Layer:
        return self._call.library.packages.analysed(files, self._call.check).layer


def views(call: Call, request: FilteredRequest) -> list[View]:
    """As `call.views`, or with `library` the one view of that package."""
    if not (isinstance(request, LibraryRequest) and request.library):
        return call.views(request)
    if request.in_ or request.everywhere:
        hint = "Ask in that repository, without `in` and `everywhere`."
        raise WhereatError("bad_request", "A library is one repository's.", hint)
    _, view = Libraries(call, request, call.view(request)).whole(request.library)
    return [view.filtered(request.path, *call.languages(request))]


def holding(call: Call, request: GetRequest | OutlineRequest) -> tuple[View, str]:
    """The view that has the request's file, be it the repository's or a library's, and its path there."""
    own = call.view_for_one_file(request)
    if request.library or (request.libraries and own.file(own.relative(request.path)) is None):
        libraries = Libraries(call, request, own)
        if file := libraries.file(request.library, request.path):
            return libraries.alone(file), file.path
    return own, request.path
