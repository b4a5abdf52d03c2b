"""How certain it is that a name means one of some definitions."""

from whereat.analysis.facts import Link
from whereat.graph.names import lookup, modules
from whereat.graph.names.guessing import Guesser
from whereat.graph.names.lineage import Lineage
from whereat.graph.names.model import Certainty, Site
from whereat.graph.names.project import Project


class Judge:
    """With `dispatch`, a use of a method is `likely` for its overrides in every language."""

    def __init__(self, project: Project, name: str, sites: frozenset[Site], dispatch: bool) -> None:
        self._project = project
        self._ours = Lineage(project, name, sites)
        self._dispatch = dispatch
        self._guesser = Guesser(self._ours, dispatch)
        self._related: dict[Site, Certainty | None] = {}

    def certainty(self, file: int, start: int, written: str) -> Certainty | None:
        """None if the name at that place means something else."""
        project, ours = self._project, self._ours
        found = lookup.meaning(project, file, start)
        if not ours.sites.isdisjoint(found.sites):
            sure = not found.likely or (found.complete and ours.sites.issuperset(found.sites))
            return Certainty.RESOLVED if sure else Certainty.LIKELY
        if written != ours.name and all(each[-1] != ours.name for each in modules.origins(project, found)):
            return None
        if not found.sites:
            # Most languages let a repository add members to built-in types.
            built_in = found.values and found.complete and project[file].language.explicit_imports
            return None if built_in else self._guesser.guess(file, start, found)
        if (other := found.sites[0]) not in self._related:
            self._related[other] = self._through_override(other)
        if self._related[other] is not None or found.complete:
            return self._related[other]
        # A key, or a member of a type that is only partly known, can still be any type's member.
        return Certainty.NAME_ONLY if ours.holders or not ours.named_sites else None

    def _through_override(self, other: Site) -> Certainty | None:
        """For a use of a member that overrides one of ours, or that one of ours overrides."""
        ours = self._ours
        overridden = ours.is_in(other, ours.above)
        if not overridden and not ours.is_below(other, ours.holders):
            return None
        code = self._project[other.file]
        # A field is one place in an object, whichever class assigns it.
        one_field = ours.are_fields and Link.DEFINITION not in code.links_of(other.start)
        if not code.language.duck_typed or one_field or (overridden and self._dispatch):
            return Certainty.LIKELY
        return Certainty.NAME_ONLY
