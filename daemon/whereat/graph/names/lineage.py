"""The definitions that a search is for, and how other members are related to them by inheritance."""

from functools import cached_property

from whereat.analysis.facts import Link
from whereat.graph.names import members
from whereat.graph.names.model import Body, Site
from whereat.graph.names.project import Project


class Lineage:
    def __init__(self, project: Project, name: str, sites: frozenset[Site]) -> None:
        self.project = project
        self.name = name
        self.sites = sites
        self.named_sites = sorted(site for site in sites if site.start >= 0)

    @cached_property
    def holders(self) -> set[Body]:
        """The types that have the definitions as members."""
        holders = (body for site in self.named_sites for body in members.holders(self.project, site))
        return {part for body in holders for part in members.parts(self.project, body)}

    @cached_property
    def above(self) -> set[Body]:
        return {each for body in self.holders for each in members.ancestors(self.project, body)}

    @cached_property
    def overridden(self) -> set[Body]:
        """The supertypes that have a member of this name too."""
        return {body for body in self.above if members.own(self.project, body, self.name).sites}

    def all_have(self, *links: Link) -> bool:
        own = (self.project[file].links_of(start) for file, start in self.named_sites)
        return bool(self.named_sites) and all(not each.keys().isdisjoint(links) for each in own)

    @cached_property
    def are_fields(self) -> bool:
        return self.all_have(Link.FIELD, Link.VARIABLE)

    @cached_property
    def extend_outside(self) -> bool:
        """Whether the definitions add to types that the repository does not define."""

        def has_owner(site: Site) -> bool:
            code = self.project[site.file]
            return any(code.owner(scope) for _, scope in code.scopes_around(site.start))

        return not self.holders and any(map(has_owner, self.named_sites))

    def is_in(self, site: Site, types: set[Body]) -> bool:
        return bool(types) and not types.isdisjoint(members.holders(self.project, site))

    def is_below(self, site: Site, types: set[Body]) -> bool:
        """Whether a member belongs to a subtype of one of some types."""
        holders = members.holders(self.project, site) if types else ()
        return any(not types.isdisjoint(members.ancestors(self.project, body)) for body in holders)
