"""Finds the definitions of one name that its uses may mean, besides those that they resolve to.

The matcher decides each pair of a group of uses and a definition. Where a name has many definitions it is
asked only about those that can match: the ones related to the use by inheritance, the ones whose type the
receiver is named after, and the ones that matched another use of the same form.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property

import numpy as np

from whereat.graph.edges import ids, records
from whereat.graph.edges.classes import Grouper, UseClass, container_of, gather
from whereat.graph.edges.recording import RecordingProject
from whereat.graph.edges.records import EDGE, GROUPING, ClassKind, FileEdges, NameEdges, rows_of
from whereat.graph.edges.resolving import call_shape, folder_for_guess
from whereat.graph.names import lookup, members, searching, structural
from whereat.graph.names.hierarchy import Hierarchy
from whereat.graph.names.matcher import ReferenceMatcher
from whereat.graph.names.model import Certainty, Definition, Resolution, TypeScope, type_of
from whereat.store.view import View

# With no more definitions than this, asking about all is quicker than choosing.
_FEW_DEFINITIONS = 8


def match_name(
    view: View, stored: Mapping[str, FileEdges], name: str, earlier: NameEdges | None
) -> NameEdges | None:
    """None where the uses can mean only what they resolve to. `earlier` holds, but may lack some uses."""
    project = RecordingProject(view)
    if not (symbols := project.symbols(name)):
        return None
    files = (file for file in view.files_naming(name) if view.path(file) in stored)
    classes = [each for each in gather(view, stored, name, files).classes if each.kind != ClassKind.SYMBOL]
    kinds = {each.kind for each in classes}
    if not classes or (len(symbols) == 1 and kinds == {ClassKind.MEMBER}):
        return None
    matcher = _NameMatcher(view, project, name)
    groups = {each.id: matcher.grouper.group_of(each) for each in classes}
    grouping = np.array(sorted(groups.items()), GROUPING).tobytes()
    examples = {groups[each.id]: each for each in reversed(classes)}
    if earlier and set(rows_of(earlier.groups, GROUPING)["group"].tolist()).issuperset(examples):
        return earlier._replace(untyped=matcher.untyped(examples, earlier.edges), groups=grouping)
    edges = np.array(matcher.edges(examples), EDGE).tobytes()
    untyped = matcher.untyped(examples, edges)
    return NameEdges(project.reads(), records.pack_lookups(project.lookups), untyped, grouping, edges)


class _NameMatcher:
    def __init__(self, view: View, project: RecordingProject, name: str) -> None:
        self._view, self._project, self._name = view, project, name
        self._symbols = project.symbols(name)
        self.grouper = Grouper(self._symbols)
        self._defining = {each.file for each in self._symbols}
        self._matchers: dict[Definition, ReferenceMatcher] = {}
        self._matched_by_form: dict[object, list[Definition]] = {}

    def edges(self, examples: Mapping[int, UseClass]) -> list[tuple[int, int, int]]:
        """`name_only` is kept only for a member that resolves, where it marks a relative."""
        edges = []
        for group, use in sorted(examples.items(), key=lambda pair: pair[1].file in self._defining):
            least = Certainty.NAME_ONLY if use.kind == ClassKind.MEMBER else Certainty.LIKELY
            edges += [
                (group, self._id_of(each), int(sure)) for each, sure in self._matches(use, least).items()
            ]
        return edges

    def untyped(self, examples: Mapping[int, UseClass], edges: bytes) -> bytes:
        """The ids of the symbols that an untyped receiver may be using, with no edge that says so."""
        family_of = self._project.family
        families = {
            group: family_of(use.file) for group, use in examples.items() if use.kind == ClassKind.UNTYPED
        }
        groups = Counter(families.values())
        linked = Counter(symbol for group, symbol, _ in rows_of(edges, EDGE).tolist() if group in families)
        own = ((ids.symbol_id(self._view, *each[:2]), family_of(each.file)) for each in self._symbols)
        return np.array([each for each, family in own if linked[each] < groups[family]], "<u8").tobytes()

    def _id_of(self, definition: Definition) -> int:
        return ids.symbol_id(self._view, definition.file, self._ordinals[definition])

    def _matches(self, use: UseClass, least: Certainty) -> dict[Definition, Certainty]:
        found = lookup.resolve(self._project, use.file, use.start)
        if len(self._ordinals) <= _FEW_DEFINITIONS:
            return self._asked(use, found, self._ordinals, least)
        if found.definitions:
            return self._asked(use, found, self._relatives(found), least)
        form = self._form(use, found)
        if form not in self._matched_by_form:
            matches = self._asked(use, found, self._ordinals, least)
            # A file's own definitions are rivals that other files do not have.
            if use.file not in self._defining:
                self._matched_by_form[form] = list(matches)
            return matches
        named = (each for name in self.grouper.types_named(use.receiver) for each in self._by_container[name])
        below = (each for value in found.receivers for each in self._by_ancestor.get(type_of(value), ()))
        return self._asked(use, found, {*self._matched_by_form[form], *named, *below}, least)

    def _asked(
        self, use: UseClass, found: Resolution, definitions: Iterable[Definition], least: Certainty
    ) -> dict[Definition, Certainty]:
        project, matches = self._project, {}
        for each in sorted(definitions):
            if each not in found.definitions and searching.can_name(
                project, use.file, {project.family(each.file)}
            ):
                if each not in self._matchers:
                    self._matchers[each] = ReferenceMatcher(
                        project, self._name, frozenset({each}), dispatch=True
                    )
                certainty = self._matchers[each].certainty(use.file, use.start, self._name)
                if certainty is not None and certainty >= least:
                    matches[each] = certainty
        return matches

    def _form(self, use: UseClass, found: Resolution) -> object:
        """All that a guess depends on, but for the receiver's name and which types it has."""
        project, code = self._project, self._project[use.file]
        types = list(filter(None, map(type_of, found.receivers)))
        return (
            code.facts.language,
            frozenset(code.links_of(use.start)),
            code.is_called(use.start, self._name),
            use.start in code.import_at,
            call_shape(code, use.start),
            folder_for_guess(project, use.file, found),
            found._replace(receivers=()),
            frozenset(map(type, found.receivers)),
            all(members.has_external_base(project, each) for each in types),
        )

    def _relatives(self, found: Resolution) -> set[Definition]:
        own = Hierarchy(self._project, self._name, frozenset(found.definitions))
        if self._are_structural(own):
            return set(self._ordinals)
        below = (each for holder in own.holders for each in self._by_ancestor.get(holder, ()))
        return {
            *self._required,
            *below,
            *(each for ancestor in own.above for each in self._by_holder.get(ancestor, ())),
        }

    def _are_structural(self, hierarchy: Hierarchy) -> bool:
        """Any type may satisfy a structural type without naming it."""
        return any(structural.requirements(self._project, holder) for holder in hierarchy.holders)

    @cached_property
    def _required(self) -> list[Definition]:
        return [each for each, hierarchy in self._hierarchies.items() if self._are_structural(hierarchy)]

    @cached_property
    def _ordinals(self) -> dict[Definition, int]:
        pairs = ((self._project.definition(each), each.ordinal) for each in self._symbols)
        return {definition: ordinal for definition, ordinal in pairs if definition}

    @cached_property
    def _hierarchies(self) -> dict[Definition, Hierarchy]:
        return {each: Hierarchy(self._project, self._name, frozenset({each})) for each in self._ordinals}

    @cached_property
    def _by_holder(self) -> Mapping[TypeScope | None, list[Definition]]:
        return _inverted({each: hierarchy.holders for each, hierarchy in self._hierarchies.items()})

    @cached_property
    def _by_ancestor(self) -> Mapping[TypeScope | None, list[Definition]]:
        return _inverted({each: hierarchy.above for each, hierarchy in self._hierarchies.items()})

    @cached_property
    def _by_container(self) -> Mapping[str, list[Definition]]:
        by_container = defaultdict(list)
        for located in self._symbols:
            if definition := self._project.definition(located):
                by_container[container_of(located)].append(definition)
        return by_container


def _inverted(types: Mapping[Definition, Iterable[TypeScope]]) -> Mapping[TypeScope | None, list[Definition]]:
    inverse: dict[TypeScope | None, list[Definition]] = {}
    for definition, some in types.items():
        for each in some:
            inverse.setdefault(each, []).append(definition)
    return inverse
