"""One request for a page about code: asks the methods about its place, and puts their failures to people."""

import functools
from collections.abc import Callable, Iterator
from typing import TypeVar, cast

from starlette.responses import Response

from whereat.agents.access import Repository
from whereat.gateway.http import rendering
from whereat.gateway.http.endpoints import HttpRequest
from whereat.gateway.http.pages import Site, Visitor
from whereat.gateway.http.place import EVERY_REPOSITORY, Place, path_of
from whereat.gateway.listing import REPOSITORIES
from whereat.protocol import gaps, methods
from whereat.protocol.errors import WhereatError
from whereat.protocol.methods import Method
from whereat.protocol.reasons import Reason
from whereat.protocol.requests.indexes import BranchesAnswer, Status
from whereat.protocol.results import Origin

AnswerT = TypeVar("AnswerT")

# A revision that nobody has read yet is indexed while its first reader waits.
_WAIT_MS = 15_000
# If that was not enough, the page's other questions do not each wait as long again.
_LATER_WAIT_MS = 500
# The hints of these name parameters and commands, unless they offer near names.
_HINTS_FOR_PROGRAMS = ("bad_request", "not_found", "too_large", "unknown_branch")
# These answer in full or fail, whatever else the index lacks.
_NEVER_SHORT = (methods.GET, methods.OUTLINE)


class Reading:
    def __init__(self, request: HttpRequest, visitor: Visitor, place: Place) -> None:
        self.request, self.visitor, self.place = request, visitor, place
        self.repository: Repository | None = None
        self.branches: BranchesAnswer | None = None
        self.notices: list[str] = []  # Where the page is short, stale or in doubt.
        self.pending_files = 0  # As the last answer that had any counted them.
        self.wait_ms = _WAIT_MS

    def open(self) -> None:
        """Find the repository and its branches. There is none if the place does not single one out."""
        if self.place.repository == EVERY_REPOSITORY:
            return
        try:
            repository = self.visitor.access.resolve(self.place.repository or None)
        except WhereatError as error:
            if self.place.repository or error.code not in ("bad_request", "not_found"):
                raise
            return
        self.repository, self.place = repository, self.place._replace(repository=repository.name)
        self.branches = self.visitor.access.call(methods.BRANCHES, {"root": repository.root})
        self.notices += self.staleness(repository.name)

    @property
    def offset(self) -> int:
        return self.request.number("offset") or 0

    @property
    def has_working_tree(self) -> bool:
        return self.repository is not None and self.repository.branch is None

    @property
    def in_working_tree(self) -> bool:
        return self.has_working_tree and not self.place.revision

    @property
    def has_history(self) -> bool:
        return bool(self.branches and self.branches["results"] and not self.place.library)

    @property
    def branch_title(self) -> str:
        default = self.branches and self.branches["branch"]
        return self.place.branch or ("working tree" if self.has_working_tree else default or "HEAD")

    @property
    def is_behind(self) -> bool:
        """Whether the place is pinned to other than what its branch, or the working tree, holds now."""
        tips = {each["name"]: each["commit"] for each in self.branches["results"]} if self.branches else {}
        unknown = None if self.has_working_tree and not self.place.branch else self.place.commit
        return bool(self.place.commit) and tips.get(self.branch_title, unknown) != self.place.commit

    def ask(self, method: Method[object, AnswerT], **params: object) -> AnswerT:
        """About this place's repository and revision, unless `params` name others."""
        where = {"root": self.repository and self.repository.root, "branch": self.place.revision}
        wait_ms = _LATER_WAIT_MS if self.pending_files else self.wait_ms
        answer = self.visitor.access.call(method, {**where, "wait_ms": wait_ms, **params})
        origin = cast(Origin, answer)
        self.pending_files = origin["pending"]["files"] or self.pending_files
        if method not in _NEVER_SHORT:
            self.notices += gaps.of_any(origin)
        return answer

    def found_in(self, answer: Origin) -> Place:
        """Where an answer's lines are: in its commit, unless they were read from the disk."""
        return self.place if self.in_working_tree else self.place.pinned(answer["commit"])

    def submodules(self) -> dict[str, str | None]:
        """By path, with the reason if its files are absent."""
        return {path_of(each): each["reason"] for each in self.status.get("submodules", ())}

    @functools.cached_property
    def status(self) -> Status:
        """It would wait for references too, which no page needs of it."""
        where = {"root": self.repository and self.repository.root, "branch": self.place.revision}
        return self.visitor.access.call(methods.STATUS, {**where, "wait_ms": 0})

    def within_submodule(self) -> Place | None:
        """The same path on disk, with the submodule that it is in as the repository."""
        place = self.place
        if not self.in_working_tree or not place.path or place.library:
            return None
        holders = [path for path in self.submodules() if f"{place.path}/".startswith(f"{path}/")]
        if not holders:
            return None
        top = max(holders, key=len)
        inner = Place(f"{place.repository}/{top}", path=place.path.removeprefix(top).lstrip("/"))
        # One that is absent, or out of reach, resolves to its parent.
        return inner if self.visitor.access.resolve(inner.repository).root == inner.repository else None

    def staleness(self, name: str) -> Iterator[str]:
        if any(each.name == name and each.about == "failed" for each in self.visitor.frame.offered):
            for listed in self.visitor.access.call(REPOSITORIES, {})["results"]:
                if listed["name"] == name and listed["fetched_at"]:
                    fetched = rendering.ago(listed["fetched_at"])
                    yield f"The last sync of {name} failed, so this is as it was fetched {fetched}."

    def page(self, template: str, tab: str, **values: object) -> Response:
        """`tab` is the path of the repository's tab that the page belongs to."""
        frame = self.visitor.frame
        if self.repository:
            # A form that offered a wrong branch again could only fail again.
            branch = "" if values.get("wrong_branch") else self.place.branch
            offered = {each.name: each for each in (self.repository, *frame.offered)}
            frame = frame._replace(
                place=Place(self.repository.name, branch), offered=[offered[name] for name in sorted(offered)]
            )
        shared = {"reading": self, "place": self.place, "fields": self.request.fields, "tab": tab}
        return rendering.page(f"browser/{template}", frame, "/tree", **shared | values)

    def failure(self, error: WhereatError) -> Response:
        message, hint = error.message, error.hint
        if error.code in _HINTS_FOR_PROGRAMS and not hint.startswith("Did you mean"):
            hint = ""
        if wrong_branch := error.code == "unknown_branch" and self.branches is not None:
            if self.branches and not (self.branches["results"] or self.has_working_tree):
                message, hint = "This repository is empty.", "Its files will be here after the first push."
            elif self.has_history:
                hint = "Choose one of these, or type a tag or a commit."
        elif error.code == "bad_request" and self.request.fields.get("q", "").count("/") > 1:
            hint = "Between slashes is a regular expression. To find text as it is, put it in double quotes."
        elif message.endswith(f"{Reason.BINARY}."):
            hint = "Only text can be shown here. A clone of the repository has the file."
        page = self.page("failure", "", message=message, hint=hint, wrong_branch=wrong_branch)
        return rendering.failed(page, error)


def handler(site: Site, show: Callable[[Reading], Response], spend: str) -> Callable[[HttpRequest], Response]:
    """A page counts as one request of the method `spend`."""

    def handle(request: HttpRequest) -> Response:
        is_only_a_form = spend == methods.SEARCH and not request.fields.get("q", "").strip()
        visitor = site.visit(request, "code", "" if is_only_a_form else str(spend))
        reading = Reading(request, visitor, Place.named_by(request.fields))
        try:
            reading.open()
            if reading.repository or (spend == methods.SEARCH and visitor.frame.offered):
                return show(reading)
            return rendering.redirect("/repositories")
        except WhereatError as error:
            return reading.failure(error)

    return handle
