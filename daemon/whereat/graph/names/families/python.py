"""Python: bodies run in order, every name is bound or imported, and `self` is a parameter."""

from whereat.analysis.facts import Link, ScopeKind
from whereat.graph.names.families.rules import Rules
from whereat.graph.names.model import Values, union
from whereat.graph.names.scopes import Binding, Scope, Scopes


class FamilyRules(Rules):
    is_open_world = False
    imports_can_mislead = False
    subscripts_are_generics = True
    iterators = ("__iter__", "__aiter__", "__next__", "__anext__")
    indexers = ("__getitem__",)
    enterers = ("__enter__", "__aenter__")
    initializers = ("__init__",)

    def sees_scope(self, scope: Scope, use: int) -> bool:
        # Defaults, annotations and bases are evaluated outside.
        return scope.body <= use

    def visible_in_type(self, code: Scopes, bindings: list[Binding], direct: bool) -> list[Binding]:
        # The body of a class runs like a function's, and its methods do not see it.
        return [each for each in bindings if direct and each.link != Link.FIELD]

    def fitting(self, code: Scopes, scope: Scope, bindings: list[Binding], use: int) -> list[Binding]:
        return bindings

    def in_force(self, code: Scopes, scope: Scope, binding: Binding, use: int) -> bool:
        if scope.is_function:
            return super().in_force(code, scope, binding, use)
        return code.end_of(binding) <= use

    def unscoped_binding(self, code: Scopes, use: int, name: str) -> int | None:
        # The `T` of `class Shelf[T]` is seen by headers and methods alike.
        if not code.has(Link.TYPE_PARAMETER):
            return None
        around = (each for index, _ in code.scopes_around(use) for each in code.bindings(name).get(index, ()))
        return next(
            (at for at, link in around if link == Link.LOCAL and Link.TYPE_PARAMETER in code.links_of(at)),
            None,
        )

    def takes_receiver(self, code: Scopes, function: Scope) -> bool:
        in_class = function.name >= 0 and code.scope(function.parent).kind == ScopeKind.TYPE
        return in_class and Link.STATIC not in code.links_of(function.name)

    def is_structural(self, kind: str, external_bases: list[str]) -> bool:
        return "Protocol" in external_bases

    def wrapped(self, wrapper: str, arguments: tuple[Values, ...]) -> Values:
        return union(
            arguments if wrapper == "Union" else arguments[-1:] if wrapper == "Coroutine" else arguments[:1]
        )

    def entry(self, keys: Values, values: Values) -> Values:
        return keys
