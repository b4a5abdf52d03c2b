"""C and C++: a method hides all of its name in the bases, and templates bind outside their scopes."""

from whereat.analysis.facts import Link
from whereat.graph.names.families.rules import Rules
from whereat.graph.names.scopes import Scopes


class FamilyRules(Rules):
    arrays_are_declarators = True
    constructs_implicitly = True
    inherits_overloads = False
    iterators = ("begin",)
    indexers = ("operator[]",)
    dereferencers = ("operator->",)

    def unscoped_binding(self, code: Scopes, use: int, name: str) -> int | None:
        templates = reversed(code.rows(Link.TYPE_PARAMETER))
        return next((at for (at, _), (a, b) in templates if a <= use < b and code.name(at) == name), None)
