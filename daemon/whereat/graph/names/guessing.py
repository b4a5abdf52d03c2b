"""Decides between `likely` and `name_only` for a name that resolves to nothing in the repository."""

from functools import cached_property

from whereat.analysis.captures import SCOPE_OF_KIND
from whereat.analysis.facts import Link
from whereat.analysis.roles import Role
from whereat.graph.names import members, modules
from whereat.graph.names.lineage import Lineage
from whereat.graph.names.model import Certainty, Meaning, This, type_of
from whereat.store import roles
from whereat.store.view import Located

_SHORTEST_TELLING_NAME = 3


class Guesser:
    def __init__(self, ours: Lineage, dispatch: bool) -> None:
        self._project = ours.project
        self._ours = ours
        self._dispatch = dispatch
        self._unrivalled: dict[tuple[int, bool], bool] = {}
        self._fitting: dict[str, bool] = {}

    def guess(self, file: int, start: int, found: Meaning) -> Certainty | None:
        code = self._project[file]
        links = code.links_of(start)
        if Link.KEY in links:
            return Certainty.NAME_ONLY if self._ours.are_fields else None
        if Link.MEMBER in links and start not in code.import_at:
            likely = self._suits_receiver(file, start, found)
        elif found.values:
            likely = self._suits_module(file, found)
        else:
            likely = self._suits_bare_name(file)
        return Certainty.LIKELY if likely else Certainty.NAME_ONLY

    def _suits_bare_name(self, file: int) -> bool:
        if self._ours.all_have(Link.PRIVATE):
            return False
        if self._project[file].language.implicit_self:
            return not self._rivals
        return "" in self._containers and all(rival.symbol.container for rival in self._rivals)

    def _suits_module(self, file: int, found: Meaning) -> bool:
        """An import that leads to no file may still name the module of a definition."""
        if self._project[file].language.explicit_imports:
            return False
        origins = modules.origins(self._project, found)
        return any(len(parts) > 1 and _folded(parts[-2]) in self._homes for parts in origins)

    def _suits_receiver(self, file: int, start: int, found: Meaning) -> bool:
        project, code, name = self._project, self._project[file], self._ours.name
        types = list(filter(None, map(type_of, found.receivers)))
        upwards = any(isinstance(value, This) and value.is_super for value in found.receivers)
        if not upwards and not self._ours.above.isdisjoint(types):
            return True
        if None not in found.receivers and not self._ours.extend_outside:
            if found.values:
                return self._suits_module(file, found)
            if types and all(members.has_outside_base(project, each) for each in types):
                return False
        heads = (code.head(span) for span in code.links_of(start)[Link.MEMBER])
        if any(self._is_named_after_ours(code.name(head)) for head in heads if head is not None):
            return True
        if name in code.language.builtin_members or name.startswith("__"):
            return False
        if self._containers == {""}:
            # Extension functions, and modules that need no import.
            return not self._rivals and not types and code.language.visibility != "file"
        return self._is_unrivalled(file, code.is_called(start, name))

    def _is_named_after_ours(self, receiver: str) -> bool:
        """Whether a name such as `old_queryset` points at our type at least as much as at a rival's."""

        def fit(container: str) -> int:
            return len(container) if folded.endswith(container) else 0

        if receiver not in self._fitting:
            folded = _folded(receiver)
            best = max(map(fit, self._containers), default=0)
            theirs = (fit(_folded(rival.symbol.container.rpartition(".")[2])) for rival in self._rivals)
            self._fitting[receiver] = best >= _SHORTEST_TELLING_NAME and all(each <= best for each in theirs)
        return self._fitting[receiver]

    def _is_unrivalled(self, file: int, called: bool) -> bool:
        """Whether no unrelated type has a member that such a use could mean."""
        if (file, called) not in self._unrivalled:
            self._unrivalled[file, called] = all(
                (called and not SCOPE_OF_KIND.get(rival.symbol.kind))
                or (rival.file != file and self._is_outside_source(rival))
                or self._is_related(rival)
                for rival in self._rivals
                if rival.symbol.container
            )
        return self._unrivalled[file, called]

    def _is_outside_source(self, rival: Located) -> bool:
        """What a test or an example defines rarely matters to other files as much as source does."""
        role = roles.of_files(self._project.view)
        return role[rival.file] != Role.SOURCE and any(
            role[file] == Role.SOURCE for file, _ in self._ours.sites
        )

    def _is_related(self, rival: Located) -> bool:
        ours, site = self._ours, self._project.site(rival)
        if site is None or ours.is_below(site, ours.holders):
            return True
        if self._project[site.file].language.duck_typed and not self._dispatch:
            return False
        return ours.is_in(site, ours.overridden) or ours.is_below(site, ours.overridden)

    @cached_property
    def _rivals(self) -> list[Located]:
        """The other definitions of the name."""
        project, sites = self._project, self._ours.named_sites
        places = {(file, *project[file].position(start)) for file, start in sites}
        families = {project.family(file) for file, _ in sites}
        return [
            each
            for each in project.symbols(self._ours.name)
            if (each.file, each.symbol.line, each.symbol.column) not in places
            and project.family(each.file) in families
        ]

    @cached_property
    def _containers(self) -> set[str]:
        """The name of the definition right around each of ours, which is empty at the top level."""
        around = (self._project[file].container(start) for file, start in self._ours.named_sites)
        return {_folded("".join(names[-1:])) for names in around}

    @cached_property
    def _homes(self) -> set[str]:
        paths = [self._project.view.path(file).rpartition(".")[0] for file, _ in self._ours.sites]
        return ({_folded(part) for path in paths for part in path.split("/")[-2:]} | self._containers) - {""}


def _folded(name: str) -> str:
    return name.replace("_", "").lower()
