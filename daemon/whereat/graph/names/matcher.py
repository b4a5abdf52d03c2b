"""How certain it is that a name means one of some definitions."""

from whereat.analysis.facts import Link
from whereat.graph.names import lookup, modules
from whereat.graph.names.heuristics import Heuristics
from whereat.graph.names.hierarchy import Hierarchy
from whereat.graph.names.model import Certainty, Definition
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
        self._related: dict[Definition, Certainty | None] = {}

    def certainty(self, file: int, start: int, written: str) -> Certainty | None:
        """None if the name at that place means something else."""
        project, target = self._project, self._target
        found = lookup.resolve(project, file, start)
        if not target.definitions.isdisjoint(found.definitions):
            sure = not found.likely or (found.complete and target.definitions.issuperset(found.definitions))
            return Certainty.RESOLVED if sure else Certainty.LIKELY
        if written != target.name and all(
            each[-1] != target.name for each in modules.origins(project, found)
        ):
            return None
        if not found.definitions:
            # Most languages let a repository add members to built-in types.
            built_in = found.values and found.complete and project[file].language.explicit_imports
            return None if built_in else self._heuristics.guess(file, start, found)
        if (other := found.definitions[0]) not in self._related:
            self._related[other] = self._through_override(other)
        if self._related[other] is not None or found.complete:
            return self._related[other]
        # A key, or a member of a type that is only partly known, can still be any type's member.
        return Certainty.NAME_ONLY if target.holders or not target.named_definitions else None

    def _through_override(self, other: Definition) -> Certainty | None:
        """For a use of a member that overrides the target, or that the target overrides."""
        target = self._target
        overridden = target.is_in(other, target.above)
        if not overridden and not target.is_below(other, target.holders):
            return None
        code = self._project[other.file]
        # A field is one place in an object, whichever class assigns it.
        one_field = target.are_fields and Link.DEFINITION not in code.links_of(other.start)
        if not code.language.duck_typed or one_field or (overridden and self._dispatch):
            return Certainty.LIKELY
        return Certainty.NAME_ONLY
