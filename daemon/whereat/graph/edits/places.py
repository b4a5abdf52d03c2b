"""Finds every name that a rename must change, and says what to write there.

Only names that are spelled as the subject's are looked at, so an alias keeps its own. A name that stands for
two things, as in `{ size }`, is written out as both.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from whereat.analysis.facts import Link
from whereat.graph.edits import exports, overriding
from whereat.graph.edits import subject as subjects
from whereat.graph.edits.subject import Subject, is_two_names
from whereat.graph.file_graph import Check
from whereat.graph.names import lookup, members, signatures
from whereat.graph.names.code import Code
from whereat.graph.names.matcher import ReferenceMatcher
from whereat.graph.names.model import Certainty, Definition, Resolution, type_of
from whereat.graph.names.project import Project
from whereat.graph.names.searching import can_name
from whereat.graph.references import Navigator, Target

# What a Rust pattern may have before a field's name.
_BINDING_MODE = re.compile(r"(?:\bref\s+)?(?:\bmut\s+)?\Z")
_LONGEST_MODE = 20


class Place(NamedTuple):
    """The text from `start` to `end` becomes the new name, between `before` and `after`."""

    file: int
    start: int
    end: int
    certainty: Certainty
    before: str = ""
    after: str = ""


class PlaceSearch:
    def __init__(self, project: Project, subject: Subject, check: Check) -> None:
        self._project, self._subject, self._check = project, subject, check
        self._name = subject.name
        families = {project.family(file) for file, _ in subject.definitions}
        files = project.view.files_naming(self._name)
        if subject.is_local:
            files = sorted({file for file, _ in subject.definitions})
        self._files = [file for file in files if can_name(project, file, families) and project.parsed(file)]
        self.definitions = self._with_literals(subject.definitions)
        own = project[min(self.definitions).file].name(min(self.definitions).start)
        self._matcher = ReferenceMatcher(project, own, self.definitions, dispatch=True)
        self._functions = frozenset(
            filter(None, (subjects.function_of(project, d) for d in self.definitions))
        )

    def _with_literals(self, definitions: frozenset[Definition]) -> frozenset[Definition]:
        """A key of an object literal defines a member of its own, and names that of the expected type."""
        found = set(definitions)
        for file in self._files:
            self._check()
            code = self._project[file]
            for start in code.occurrences(self._name) if code.rules.labels_are_fields else ():
                if max(code.links_of(start), default=0) >= Link.LOCAL and not is_two_names(code, start):
                    meant = lookup.resolve(self._project, file, start).definitions
                    if Definition(file, start) in meant and not definitions.isdisjoint(meant):
                        found.add(Definition(file, start))
        return frozenset(found)

    def run(self) -> list[Place]:
        found: dict[tuple[int, int], Place] = {}
        for file in self._files:
            self._check()
            code, home = self._project[file], self._subject.alias_in
            if home not in (None, file) and subjects.binds_alias(code, self._name):
                continue
            places = (self._place(file, code, start) for start in code.occurrences(self._name))
            found |= {place[:2]: place for place in places if place}
        for file in () if self._subject.is_local else self._listing_files():
            for start, meant in exports.listed(self._project, file, self._name):
                if self._is_ours(meant):
                    found[file, start] = Place(file, start, start + len(self._name), Certainty.RESOLVED)
        return sorted(found.values())

    def _listing_files(self) -> list[int]:
        return [file for file in self._project.view.files_naming("__all__") if self._project.parsed(file)]

    def _is_ours(self, meant: Resolution) -> bool:
        return not self.definitions.isdisjoint(meant.definitions)

    def _place(self, file: int, code: Code, start: int) -> Place | None:
        if is_two_names(code, start):
            return self._two_names(file, code, start)
        links = code.links_of(start)
        is_label = Link.KEY in links and not links[Link.KEY] and max(links) < Link.OUTER
        certainty = self._label(file, code, start) if is_label else self._use(file, code, start)
        return None if certainty is None else Place(file, start, start + len(self._name), certainty)

    def _use(self, file: int, code: Code, start: int) -> Certainty | None:
        if Definition(file, start) in self.definitions:
            return Certainty.RESOLVED
        found = lookup.resolve(self._project, file, start)
        if self._is_ours(found):
            if self._keeps_its_name(found):
                return None
        elif self._functions or self._subject.is_local or self._subject.alias_in is not None:
            return None
        certainty = self._matcher.certainty(file, start, self._name)
        is_rival = certainty is None and start in code.headers and self._are_members()
        if is_rival and overriding.overrides_unknown(self._project, Definition(file, start)):
            return Certainty.NAME_ONLY
        return certainty

    def _keeps_its_name(self, found: Resolution) -> bool:
        """Whether a use reaches the subject through `{ a }` or `const { a }`, which will be written out."""
        project = self._project
        others = (each for each in found.definitions if each not in self.definitions and each.start >= 0)
        if any(is_two_names(project[file], start) for file, start in others):
            return True
        for body in filter(None, map(type_of, found.receivers)):
            code = project[body.file]
            starts = code.spans_in(body.scope, Link.SHORTHAND) if code.scope(body.scope).name < 0 else ()
            if any(code.name(at) == self._name and not _is_export(code, at) for at, _ in starts):
                return True
        return False

    def _label(self, file: int, code: Code, start: int) -> Certainty | None:
        project = self._project
        if parameters := subjects.labelled(project, file, start):
            if self.definitions.isdisjoint(parameters):
                return None
            return Certainty.RESOLVED if self.definitions.issuperset(parameters) else Certainty.LIKELY
        found = lookup.resolve(project, file, start)
        if found.definitions or not self._functions:
            return self._use(file, code, start)
        # The callee is not known, or it hands its labels on, as `partial` and `**kwargs` do.
        head = subjects.callee_of(code, start)
        names = {self._called(each) for each in self._functions}
        if head is not None and code.name(head) in names:
            matcher = ReferenceMatcher(project, code.name(head), self._functions, dispatch=True)
            certainty = matcher.certainty(file, head, code.name(head))
            if certainty is not None:
                return certainty
        callees = lookup.resolve(project, file, head).definitions if head is not None else ()
        kinds = (each.kind for f, at in callees for each in signatures.parameters_of(project[f], at) or ())
        passes_on = signatures.Kind.KEYWORDS in kinds
        return Certainty.NAME_ONLY if passes_on or any(map(code.occurrences, names)) else None

    def _called(self, function: Definition) -> str:
        code = self._project[function.file]
        name = code.name(function.start)
        return "".join(code.container(function.start)[-1:]) if name in code.rules.initializers else name

    def _two_names(self, file: int, code: Code, start: int) -> Place | None:
        project, name, end = self._project, self._name, start + len(self._name)
        links = code.links_of(start)
        if Link.SHORTHAND in links:
            variable = lookup.in_scope(project, file, start, name)
            is_variable = self._is_ours(variable) and not self._keeps_its_name(variable)
            meant = lookup.resolve(project, file, start).definitions
            fields = [each for each in meant if each not in variable.definitions]
            is_field = not self.definitions.isdisjoint(fields)
            if _is_export(code, start):
                # Importers know the export by this key, and are renamed with it.
                is_field = self._is_ours(variable)
            is_unknown = not fields
        else:
            is_variable = Definition(file, start) in self.definitions
            field = lookup.of_member(project, file, start)
            is_field = self._is_ours(field) and not self._keeps_its_name(field)
            is_unknown = not field.definitions
        if is_variable:
            if is_field:
                return Place(file, start, end, Certainty.RESOLVED)
        elif not is_field and not (is_unknown and self._are_members()):
            return None
        lead = project.view.text(file)[max(0, start - _LONGEST_MODE) : start]
        found = _BINDING_MODE.search(lead) if code.language.family == "rust" else None
        mode = found[0] if found else ""
        if is_variable:
            return Place(file, start - len(mode), end, Certainty.RESOLVED, before=f"{name}: {mode}")
        certainty = Certainty.RESOLVED if is_field else Certainty.NAME_ONLY
        return Place(file, start - len(mode), end, certainty, after=f": {mode}{name}")

    def _are_members(self) -> bool:
        return any(members.declaring_types(self._project, each) for each in self.definitions)

    def other_spellings(self, navigator: Navigator) -> Iterator[Place]:
        """Uses under a name that follows from the subject's, as a Kotlin property's does from a getter's."""
        project, subject = self._project, self._subject
        if subject.is_local or subject.alias_in is not None or self._functions:
            return
        target = Target(self._name, [subject.shown], subject.definitions)
        uses = [use for use in navigator.references(target) if use.name != self._name]
        files = {use.file for use in uses}.union(self._files)
        for name in {use.name for use in uses}:
            is_keyword = any(
                name in project[f].language.self_names | project[f].language.super_names for f in files
            )
            if not is_keyword and not any(subjects.binds_alias(project[file], name) for file in files):
                named = (use for use in uses if use.name == name)
                yield from (Place(use.file, use.start, use.start + len(name), use.certainty) for use in named)


def _is_export(code: Code, start: int) -> bool:
    """Whether a key is one of `module.exports = { … }`."""
    scope = next(code.scopes_around(start))[1]
    return any(value == (scope.start, scope.end) for _, value in code.rows(Link.DEFAULT_EXPORT))
