"""Tries a rename out in memory, and finds a name that would then mean something else.

Every name that is spelled as the new one is resolved in the edited view. One that was there before must not
reach the subject: that is a second definition, a new override, or a use that the subject captures. One that
was renamed must not reach anything else: there the subject is shadowed.
"""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from whereat.analysis.facts import Link
from whereat.graph.edits import overriding
from whereat.graph.edits.places import Place
from whereat.graph.edits.subject import is_two_names
from whereat.graph.file_graph import Check
from whereat.graph.names import lookup, members, overloads
from whereat.graph.names.model import Certainty, Definition
from whereat.graph.names.project import Project
from whereat.graph.references import Navigator
from whereat.store.view import View


class Clash(NamedTuple):
    file: int
    line: int
    reason: str  # Words that follow the place.


def edited_text(text: str, places: Sequence[Place], name: str) -> str:
    """`places` are those of one file, in order."""
    starts = [0, *(place.end for place in places)]
    pieces = (text[at : p.start] + p.before + name + p.after for at, p in zip(starts, places, strict=False))
    return "".join(pieces) + text[starts[-1] :]


class Trial:
    """`edited` is the view with all of `places` changed. Its files have the slots that they had."""

    def __init__(self, edited: View, places: Mapping[int, Sequence[Place]], name: str, check: Check) -> None:
        self._navigator, self._name, self._check = Navigator(edited, check), name, check
        self._project = self._navigator.project
        self._renamed: dict[Definition, Place] = {}
        self._moved: dict[Definition, Definition] = {}
        for file, own in places.items():
            growth = (len(p.before) + len(name) + len(p.after) - (p.end - p.start) for p in own)
            for place, shift in zip(own, accumulate(growth, initial=0), strict=False):
                now = Definition(file, place.start + shift + len(place.before))
                self._renamed[now] = place
                self._moved[Definition(file, place.end)] = now

    def clash(self, before: Project, definitions: frozenset[Definition], is_alias: bool) -> Clash | None:
        ends = (Definition(file, start + len(before[file].name(start))) for file, start in definitions)
        ours = {self._moved[end] for end in ends if end in self._moved}
        project = self._project
        for file in {file for file, _ in self._renamed}:
            code = project.parsed(file)
            if code is None or code.has(Link.SYNTAX_ERROR) > before[file].has(Link.SYNTAX_ERROR):
                return Clash(file, 1, "would no longer parse")
        for file in filter(project.parsed, project.view.files_naming(self._name)):
            self._check()
            if reason := self._rebinding(file) or (None if is_alias else self._changed_meaning(file, ours)):
                return reason
        for definition in sorted(ours):
            for other in self._rivals(definition):
                if other not in self._renamed and other.start >= 0:
                    return self._at(other, "defines it already")
        return None

    def _rebinding(self, file: int) -> Clash | None:
        """A scope that would bind the name twice, such as by an import and by a definition."""
        code = self._project[file]
        for bindings in code.bindings(self._name).values():
            names = [Definition(file, self._name_of(file, start)) for start, _ in bindings]
            renamed = [each for each in names if each in self._renamed]
            for other in (each for each in names if each not in self._renamed):
                if any(not self._can_share(each, other) for each in renamed):
                    return self._at(other, "defines it already")
        return None

    def _name_of(self, file: int, binding: int) -> int:
        """An import binds at its start, which may be before its alias."""
        starts = self._project[file].occurrences(self._name)
        return starts[min(bisect_left(starts, binding), len(starts) - 1)] if starts else binding

    def _can_share(self, one: Definition, other: Definition) -> bool:
        """Overloads can have one name, and in some languages a field and a method."""
        project, code = self._project, self._project[one.file]
        sorts = {code.rules.sort_of(project[each.file], each.start) for each in (one, other)}
        if len(sorts) > 1 and code.rules.separates_members(code) and code.language.family != "go":
            return bool(members.declaring_types(project, one))
        return code.language.overloads and not overloads.same_signature(project, one, other)

    def _changed_meaning(self, file: int, ours: set[Definition]) -> Clash | None:
        project, code = self._project, self._project[file]
        for start in code.occurrences(self._name):
            here, found = Definition(file, start), lookup.resolve(project, file, start)
            place, reaches = self._renamed.get(here), not ours.isdisjoint(found.definitions)
            if place is None:
                is_label = Link.KEY in code.links_of(start) and not is_two_names(code, start)
                if reaches and not is_label and not (found.likely and start in code.import_at):
                    is_binder = max(code.links_of(start), default=0) >= Link.OUTER
                    return self._at(
                        here, "defines it already" if is_binder else "has a use of it that would be captured"
                    )
            elif (
                place.certainty is Certainty.RESOLVED and not reaches and Link.KEY not in code.links_of(start)
            ):
                others = [each for each in found.definitions if each not in self._renamed and each.start >= 0]
                if others:
                    where = f"{project.path(file)}:{code.position(start)[0]}"
                    return self._at(others[0], f"defines it too, and would shadow it at {where}")
        return None

    def _rivals(self, definition: Definition) -> list[Definition]:
        """The definitions elsewhere that this one would override, or be defined twice with."""
        project = self._project
        peers = overriding.twins(project, definition)
        for body in members.declaring_types(project, definition):
            peers += members.own(project, body, self._name).definitions
        is_shared = Link.LOCAL not in project[definition.file].links_of(definition.start)
        peers = [
            each for each in peers if is_shared and each.start >= 0 and not self._can_share(definition, each)
        ]
        return peers + overriding.relatives(self._navigator, definition)

    def _at(self, name: Definition, reason: str) -> Clash:
        return Clash(name.file, self._project[name.file].position(name.start)[0], reason)
