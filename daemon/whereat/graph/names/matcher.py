"""Says how certain it is that the name at a place is a reference to a target.

If the name resolves to the target, it is `resolved`, or `likely` where it may mean other things too. If it
resolves to a method that is related to the target by overriding, a call may still end there. If it resolves
to nothing, `heuristics` decides. A name that resolves to something else is no reference, unless no grammar
has read its file: there each use of the name is at least `name_only`.
"""

from whereat.analysis.facts import Link
from whereat.graph.names import lookup, modules, overloads, structural
from whereat.graph.names.heuristics import Heuristics
from whereat.graph.names.hierarchy import Hierarchy
from whereat.graph.names.model import Certainty, Definition, Resolution, This, type_of
from whereat.graph.names.project import Project


class ReferenceMatcher:
    """With `dispatch`, a use of a method is `likely` for its overrides in every language."""

    def __init__(
        self, project: Project, name: str, definitions: frozenset[Definition], dispatch: bool
    ) -> None:
        self._project = project
        self._target = Hierarchy(project, name, definitions)
        self._dispatch = dispatch
        self._heuristics = Heuristics(self._target, dispatch)
        self._related: dict[tuple[Definition, bool], Certainty | None] = {}

    def certainty(self, file: int, start: int, written: str) -> Certainty | None:
        """None if the name at that place means something else."""
        project, name = self._project, self._target.name
        language, found = project[file].language, lookup.resolve(project, file, start)
        if language.ignores_case and written.lower() == name.lower():
            written = name
        certainty = self._of_resolution(file, start, written, found)
        is_open = not language.grammar and not found.complete and written == name
        return Certainty.NAME_ONLY if certainty is None and is_open else certainty

    def _of_resolution(self, file: int, start: int, written: str, found: Resolution) -> Certainty | None:
        project, target = self._project, self._target
        if not target.definitions.isdisjoint(found.definitions):
            sure = not found.likely or (found.complete and target.definitions.issuperset(found.definitions))
            return Certainty.RESOLVED if sure else Certainty.LIKELY
        if not target.definitions.isdisjoint(found.candidates):
            return Certainty.LIKELY
        if written != target.name and all(
            each[-1] != target.name for each in modules.origins(project, found)
        ):
            return None
        if not found.definitions and project[file].language.addresses:
            return None if found.values else Certainty.NAME_ONLY
        if not found.definitions:
            # Most languages let a repository add members to built-in types.
            built_in = found.values and found.complete and not project[file].rules.is_open_world
            return None if built_in else self._heuristics.guess(file, start, found)
        is_header = start in project[file].headers
        others = found.definitions if project[file].language.overloads else found.definitions[:1]
        related = [each for other in others if (each := self._through(other, found, is_header)) is not None]
        if related or found.complete:
            return max(related, default=None)
        # A key, or a member of a type that is only partly known, can still be any type's member.
        return Certainty.NAME_ONLY if target.holders or not target.named_definitions else None

    def _through(self, other: Definition, found: Resolution, is_header: bool) -> Certainty | None:
        if (other, is_header) not in self._related:
            related = self._through_override(other), self._through_interface(other, is_header)
            self._related[other, is_header] = max(
                (each for each in related if each is not None), default=None
            )
        certainty = self._related[other, is_header]
        if certainty == Certainty.LIKELY and self._cannot_dispatch(other, found):
            return Certainty.NAME_ONLY
        return certainty

    def _through_override(self, other: Definition) -> Certainty | None:
        """For a use of a member that overrides the target, or that the target overrides."""
        project, target = self._project, self._target
        overridden = target.is_in(other, target.above)
        code = project[other.file]
        if not code.rules.has_overriding or not (overridden or target.is_below(other, target.holders)):
            return None
        if not any(overloads.can_override(project, each, other) for each in target.named_definitions):
            return None
        # A field is one place in an object, whichever class assigns it.
        one_field = target.are_fields and Link.DEFINITION not in code.links_of(other.start)
        if not code.language.duck_typed or one_field or (overridden and self._dispatch):
            return Certainty.LIKELY
        return Certainty.NAME_ONLY

    def _through_interface(self, other: Definition, is_header: bool) -> Certainty | None:
        """For a use of a method that a structural type requires of the target, or the other way round."""
        project, methods = self._project, self._target.named_definitions
        if other.start >= 0 and any(structural.implements(project, each, other) for each in methods):
            return Certainty.LIKELY
        if other.start >= 0 and any(structural.implements(project, other, each) for each in methods):
            return Certainty.LIKELY if is_header else Certainty.NAME_ONLY
        return None

    def _cannot_dispatch(self, other: Definition, found: Resolution) -> bool:
        """Whether the receiver of a method that the target overrides cannot be of the target's type."""
        target = self._target
        # With mixins, a type that is unrelated to the target's may still share a subtype with it.
        has_mixins = not self._project[other.file].language.overloads
        if has_mixins or not found.receivers or not target.is_in(other, target.above):
            return False
        return all(
            (isinstance(value, This) and value.is_super)
            or ((body := type_of(value)) is not None and body not in target.above)
            for value in found.receivers
        )
