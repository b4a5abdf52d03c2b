"""Rust: paths need no import, and fields are apart from methods."""

from whereat.analysis.facts import Link
from whereat.graph.names.families.rules import Rules
from whereat.graph.names.scopes import Scopes


class FamilyRules(Rules):
    has_absolute_paths = True
    conforms_elsewhere = True
    has_transparent_optionals = True
    iterators = ("into_iter", "next")
    indexers = ("index",)
    dereferencers = ("deref",)

    def separates_members(self, code: Scopes) -> bool:
        return True

    def sorts_used(self, code: Scopes, use: int, on_type: bool) -> tuple[str, ...]:
        links = code.links_of(use)
        if Link.STATIC in links or Link.MEMBER not in links:
            return ("method", "field")
        return ("method",) if code.is_called(use, code.name(use)) else ("field", "method")
