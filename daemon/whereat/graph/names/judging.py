"""How certain it is that a name means one of some definitions, with guesses where types are not stated."""

from functools import cached_property

from whereat.analysis.facts import Link
from whereat.graph.names import lookup, members, modules
from whereat.graph.names.model import Body, Certainty, Meaning, Module, Outside, Site, This, type_of
from whereat.graph.names.project import Project


def origins(project: Project, found: Meaning) -> set[str]:
    """The dotted names of the things outside the repository that a name means."""
    named = (
        v.origin if isinstance(v, Outside) else v.imported.module
        for v in found.values
        if _is_outside(project, v)
    )  # type: ignore[union-attr]
    return set(filter(None, named))


def _is_outside(project: Project, value: object) -> bool:
    return isinstance(value, Outside) or (isinstance(value, Module) and not modules.files_of(project, *value))


class Judge:
    """Judges uses of `name` against definitions. `dispatch` counts all calls that may reach an override."""

    def __init__(self, project: Project, name: str, sites: frozenset[Site], dispatch: bool) -> None:
        self._project = project
        self._name = name
        self._sites = sites
        self._dispatch = dispatch
        self._related: dict[tuple[Site, ...], Certainty | None] = {}

    def certainty(self, file: int, start: int) -> Certainty | None:
        """None if the name at that place means something else."""
        found = lookup.meaning(self._project, file, start)
        if not self._sites.isdisjoint(found.sites):
            alone = not found.likely or self._sites.issuperset(found.sites)
            return Certainty.RESOLVED if alone and (found.complete or not found.likely) else Certainty.LIKELY
        if self._project[file].name(start) != self._name:
            return None
        if found.sites:
            if found.sites not in self._related:
                self._related[found.sites] = self._through_override(found.sites)
            related = self._related[found.sites]
            if not found.complete and not self._holders and Link.KEY in self._project[file].links_of(start):
                return None
            return related if related is not None or found.complete else Certainty.NAME_ONLY
        if found.values and found.complete:
            return None
        return self._guess(file, start, found)

    @cached_property
    def _holders(self) -> set[Body]:
        holders = (body for site in self._sites for body in members.holders(self._project, site))
        return {part for body in holders for part in members.parts(self._project, body)}

    @cached_property
    def _above(self) -> set[Body]:
        return {each for body in self._holders for each in members.ancestors(self._project, body)}

    def _through_override(self, sites: tuple[Site, ...]) -> Certainty | None:
        """The use means a member that overrides a definition, or that one of them overrides."""
        project, site = self._project, sites[0]
        holders = members.holders(project, site) if self._holders else ()
        overridden = not self._above.isdisjoint(holders)
        if not overridden and all(
            self._holders.isdisjoint(members.ancestors(project, body)) for body in holders
        ):
            return None
        code = project[site.file]
        # A field is one place in an object, whichever class assigns it.
        is_field = Link.DEFINITION not in code.links_of(site.start) and self._are_fields
        if not code.language.duck_typed or is_field or (overridden and self._dispatch):
            return Certainty.LIKELY
        return Certainty.NAME_ONLY

    @cached_property
    def _are_fields(self) -> bool:
        links = (self._project[site.file].links_of(site.start) for site in self._sites if site.start >= 0)
        return all(Link.DEFINITION not in each for each in links)

    @cached_property
    def _rivals(self) -> set[str]:
        """The containers of the other definitions of the name."""
        project = self._project
        places = {
            (site.file, *project[site.file].position(site.start)) for site in self._sites if site.start >= 0
        }
        others = (
            each for each in project.symbols(self._name) if (each.file, *each.symbol[3:5]) not in places
        )
        return {each.symbol.container for each in others}

    @cached_property
    def _containers(self) -> set[str]:
        project = self._project
        named = (project[site.file].container(site.start) for site in self._sites if site.start >= 0)
        return {_folded(container[-1]) if container else "" for container in named}

    def _guess(self, file: int, start: int, found: Meaning) -> Certainty | None:
        code = self._project[file]
        links = code.links_of(start)
        if Link.KEY in links:
            return Certainty.NAME_ONLY if self._are_fields else None
        if Link.MEMBER in links and start not in code.import_at:
            return Certainty.LIKELY if self._suits_receiver(file, start, found) else Certainty.NAME_ONLY
        if found.values:
            return Certainty.LIKELY if self._suits_module(found) else Certainty.NAME_ONLY
        is_member = "" not in self._containers
        if is_member and not code.language.implicit_self:
            return Certainty.NAME_ONLY
        rivals = self._rivals if code.language.implicit_self else self._rivals & {""}
        return Certainty.NAME_ONLY if rivals or self._is_private else Certainty.LIKELY

    @cached_property
    def _is_private(self) -> bool:
        links = (self._project[site.file].links_of(site.start) for site in self._sites)
        return all(Link.PRIVATE in each for each in links)

    def _suits_module(self, found: Meaning) -> bool:
        """An import that leads to no file may still name the module of a definition."""
        paths = [self._project.view.path(site.file).rpartition(".")[0] for site in self._sites]
        homes = {_folded(part) for path in paths for part in path.split("/")[-2:]} | self._containers
        words = (
            origin.replace("::", ".").replace("/", ".").split(".") for origin in origins(self._project, found)
        )
        if self._project[next(iter(self._sites)).file].language.explicit_imports:
            return False
        return any(len(parts) > 1 and _folded(parts[-2]) in homes - {""} for parts in words)

    def _suits_receiver(self, file: int, start: int, found: Meaning) -> bool:
        project, code = self._project, self._project[file]
        types = list(filter(None, map(type_of, found.receivers)))
        upwards = any(isinstance(value, This) and value.is_super for value in found.receivers)
        if not upwards and not self._above.isdisjoint(types):
            return True
        if found.values and None not in found.receivers:
            return self._suits_module(found)
        if (
            types
            and None not in found.receivers
            and all(members.has_outside_base(project, each) for each in types)
        ):
            return False
        heads = (code.head(span) for span in code.links_of(start)[Link.MEMBER])
        written = [_folded(code.name(head)) for head in heads if head is not None]
        if any(self._is_named_after(word) for word in written):
            return True
        if self._name in code.language.builtin_members or self._name.startswith("__"):
            return False
        if self._containers == {""}:
            return not self._rivals and not types and code.language.visibility != "file"
        return not self._rivals - {""}

    def _is_named_after(self, receiver: str) -> bool:
        """Whether a receiver's name, such as `old_queryset`, points at our type more than at a rival."""

        def fit(container: str) -> int:
            return len(container) if container and receiver.endswith(container) else 0

        ours = max(map(fit, self._containers), default=0)
        return ours > 2 and all(fit(_folded(rival.rpartition(".")[2])) <= ours for rival in self._rivals)


def _folded(name: str) -> str:
    return name.replace("_", "").lower()
