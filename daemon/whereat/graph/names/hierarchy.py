"""The definitions that a search is for, and how other members are related to them by inheritance."""

from functools import cached_property

from whereat.analysis.facts import Link
from whereat.graph.names import extensions, members
from whereat.graph.names.model import Definition, TypeScope
from whereat.graph.names.project import Project


class Hierarchy:
    def __init__(self, project: Project, name: str, definitions: frozenset[Definition]) -> None:
        self.project = project
        self.name = name
        self.definitions = definitions
        self.named_definitions = sorted(definition for definition in definitions if definition.start >= 0)

    @cached_property
    def holders(self) -> set[TypeScope]:
        """The types that have the definitions as members."""
        holders = (
            body
            for definition in self.named_definitions
            for body in members.declaring_types(self.project, definition)
        )
        return {part for body in holders for part in members.parts(self.project, body)}

    @cached_property
    def above(self) -> set[TypeScope]:
        blocks = (body for each in self.named_definitions for body in members.block_of(self.project, each))
        return {each for body in (*self.holders, *blocks) for each in members.ancestors(self.project, body)}

    @cached_property
    def overridden(self) -> set[TypeScope]:
        """The supertypes that have a member of this name too."""
        return {body for body in self.above if members.own(self.project, body, self.name).definitions}

    def all_have(self, *links: Link) -> bool:
        own = (self.project[file].links_of(start) for file, start in self.named_definitions)
        return bool(self.named_definitions) and all(not each.keys().isdisjoint(links) for each in own)

    @cached_property
    def are_fields(self) -> bool:
        return self.all_have(Link.FIELD, Link.VARIABLE)

    @cached_property
    def extend_external(self) -> bool:
        """Whether the definitions add to types that the repository does not define."""

        def has_owner(definition: Definition) -> bool:
            code = self.project[definition.file]
            return any(code.owner(scope) for _, scope in code.scopes_around(definition.start))

        if any(extensions.extended_type(self.project, each) for each in self.named_definitions):
            return True
        return not self.holders and any(map(has_owner, self.named_definitions))

    def is_in(self, definition: Definition, types: set[TypeScope]) -> bool:
        return bool(types) and not types.isdisjoint(members.declaring_types(self.project, definition))

    def is_below(self, definition: Definition, types: set[TypeScope]) -> bool:
        """Whether a member belongs to a subtype of one of some types."""
        if not types:
            return False
        holders = members.declaring_types(self.project, definition) + members.block_of(
            self.project, definition
        )
        return any(not types.isdisjoint(members.ancestors(self.project, body)) for body in holders)
