"""Finds what a question about one symbol is about: in the repository, and if asked for, in its libraries."""

from typing import NamedTuple

from whereat.graph.installed.ecosystem import PackageFile
from whereat.graph.installed.following import Followed, Follower, is_settled
from whereat.graph.names import targets
from whereat.graph.nodes import nodes_named
from whereat.graph.references import Navigator, Target
from whereat.protocol.errors import WhereatError
from whereat.protocol.requests.navigation import DefinitionRequest, TargetRequest
from whereat.protocol.results import HitT
from whereat.server.call import Call
from whereat.server.libraries import Libraries
from whereat.store.hits import located_at
from whereat.store.view import Located, View


class Subject(NamedTuple):
    own: View  # The repository's. The navigator's view may have libraries' files too.
    navigator: Navigator
    target: Target
    libraries: Libraries | None = None
    follower: Follower | None = None
    not_installed: str = ""

    @property
    def view(self) -> View:
        return self.libraries.view if self.libraries else self.own

    def definitions(self) -> list[Located]:
        found = self.navigator.definitions(self.target)
        return self.follower.in_source(found) if self.follower else found

    def placed(self, hit: HitT) -> HitT:
        return self.libraries.placed(hit) if self.libraries else hit


def subject_of(call: Call, request: TargetRequest) -> Subject:
    hint = "Give `name`, such as `QuerySet.filter`, or else all of `path`, `line` and `column`."
    if request.name and (request.path, request.line, request.column) != (None, None, None):
        raise WhereatError("bad_request", "Both a name and a place were given.", hint)
    if not (request.name or "").strip() and None in (request.path, request.line, request.column):
        raise WhereatError("bad_request", "Neither a name nor a whole place was given.", hint)
    view = call.view(request)
    navigator = Navigator(view, call.check)
    if in_a_file := _in_a_file(view, navigator, request.name or ""):
        return Subject(view, navigator, in_a_file)
    if isinstance(request, DefinitionRequest) and (request.libraries or request.library):
        return _with_libraries(call, request, view, navigator)
    if request.path is None or request.line is None or request.column is None:
        return Subject(view, navigator, navigator.named(request.name or ""))
    return Subject(view, navigator, navigator.at(view.require(request.path), request.line, request.column))


def _in_a_file(view: View, navigator: Navigator, name: str) -> Target | None:
    """What `PATH:NAME` or `PATH:LINE` means, which is how other answers write a symbol's id."""
    path = name.rpartition(":")[0]
    if not path or view.file(view.relative(path)) is None:
        return None
    nodes = [node for node in nodes_named(view, navigator, name) if not node.is_file]
    located = [located_at(view, node.file, node.ordinal) for node in nodes]
    return targets.of_definitions(navigator.project, located[0].symbol.name, located) if located else None


def _with_libraries(call: Call, request: DefinitionRequest, own: View, navigator: Navigator) -> Subject:
    if request.path is None or request.line is None or request.column is None:
        return _named(call, request, own, navigator)
    file = None if request.library else own.file(own.relative(request.path))
    if file is None:
        return _in_library(call, request, own, request.path, (request.line, request.column))
    start = targets.name_at(navigator.project, file, request.line, request.column)
    if start is None or is_settled(navigator.project, file, start):
        return Subject(own, navigator, navigator.at(file, request.line, request.column))
    libraries = Libraries(call, request, own)
    follower = Follower(libraries.view, libraries.finder, call.check)
    if (followed := follower.at(file, start)).target:
        return _subject(call, own, libraries, follower, followed)
    return Subject(
        own, navigator, targets.of_name(navigator.project, file, start), not_installed=followed.lacking
    )


def _named(call: Call, request: DefinitionRequest, own: View, navigator: Navigator) -> Subject:
    name, libraries = request.name or "", Libraries(call, request, own)
    follower = Follower(libraries.view, libraries.finder, call.check)
    if request.library:
        package, whole = libraries.whole(request.library)
        found = Navigator(whole, call.check).named(name)
        places = [(PackageFile(package, whole.path(each.file)), each) for each in found.definitions]
        pending = own.about.pending_files + whole.about.pending_files
        own = own.without((), pending) if whole.about.pending_files else own
        return _subject(call, own, libraries, follower, follower.defined(found.name, places))
    target = navigator.named(name)
    if target.bindings:
        return Subject(own, navigator, target)
    if (followed := follower.named(name)).target:
        return _subject(call, own, libraries, follower, followed)
    return Subject(own, navigator, target, not_installed=followed.lacking)


def _in_library(
    call: Call, request: DefinitionRequest, own: View, path: str, place: tuple[int, int]
) -> Subject:
    libraries = Libraries(call, request, own)
    follower = Follower(libraries.view, libraries.finder, call.check)
    found = libraries.file(request.library, path)
    file = follower.enter(found) if found else None
    if file is None:
        # This raises, with the reason why the file has no text.
        file = libraries.alone(found).require(found.path) if found else own.require(path)
    return _subject(call, own, libraries, follower, follower.at_place(file, *place))


def _subject(call: Call, own: View, libraries: Libraries, follower: Follower, followed: Followed) -> Subject:
    navigator = Navigator(libraries.view, call.check, followed.project)
    return Subject(own, navigator, followed.target or Target("", []), libraries, follower, followed.lacking)
