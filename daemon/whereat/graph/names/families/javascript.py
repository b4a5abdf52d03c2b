"""JavaScript and TypeScript: modules share nothing, and a class has static members beside its own."""

from whereat.analysis.facts import Link
from whereat.graph.names.families.rules import Rules
from whereat.graph.names.model import External, Values
from whereat.graph.names.scopes import Scopes


class FamilyRules(Rules):
    labels_are_fields = True
    has_object_literals = True
    functions_construct = True
    initializers = ("constructor",)

    def is_global(self, code: Scopes, start: int) -> bool:
        return not code.has(Link.MODULAR) or Link.DECLARATION in code.links_of(start)

    def separates_members(self, code: Scopes) -> bool:
        return True

    def sort_of(self, code: Scopes, definition: int) -> str:
        return "static" if Link.STATIC in code.links_of(definition) else "instance"

    def sorts_used(self, code: Scopes, use: int, on_type: bool) -> tuple[str, ...]:
        # A variable can hold a class, and `A.prototype` is an instance.
        return ("static", "instance") if on_type else ("instance", "static")

    def spread(self, collections: Values, items: Values, count: int) -> tuple[Values, ...]:
        # A map passes its value and then its key, and a tuple stays whole.
        maps = (
            each.arguments for each in collections if isinstance(each, External) and len(each.arguments) == 2
        )
        return next(maps, (items,))[::-1]
