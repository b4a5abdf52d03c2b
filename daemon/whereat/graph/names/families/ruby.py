"""Ruby: constants, class methods and instance methods are apart, and modules are mixed in."""

from whereat.analysis.facts import Link, ScopeKind
from whereat.graph.names.families.rules import Rules
from whereat.graph.names.scopes import Binding, Scope, Scopes


class FamilyRules(Rules):
    modules_are_types = True
    names_are_calls = True
    passes_trailing_function = False
    initializers = ("initialize",)
    implicit_parameters = ("_1", "_2")

    def fitting(self, code: Scopes, scope: Scope, bindings: list[Binding], use: int) -> list[Binding]:
        # The methods of a module are found as its members.
        is_module = scope.kind == ScopeKind.NAMESPACE
        return [each for each in bindings if not is_module or self.sort_of(code, each.start) == "value"]

    def separates_members(self, code: Scopes) -> bool:
        return True

    def sort_of(self, code: Scopes, definition: int) -> str:
        scope = code.scope_named(definition)
        if code.defines_variable(definition) or (scope and not code.scope(scope).is_function):
            return "value"
        return "static" if Link.STATIC in code.links_of(definition) else "instance"

    def sorts_used(self, code: Scopes, use: int, on_type: bool) -> tuple[str, ...]:
        name = code.name(use)
        if name[:1] == "@" or (name[:1].isupper() and not code.is_called(use, name)):
            return ("value",)
        # `extend` and `module_function` make class methods of instance methods.
        return ("static", "instance") if on_type else ("instance", "static")
