"""PowerShell: only a name after a `$` is a variable, so `$cart` does not hide the type `[Cart]`."""

from whereat.analysis.facts import Link
from whereat.graph.names.families.rules import Rules
from whereat.graph.names.scopes import Binding, Scope, Scopes


class FamilyRules(Rules):
    def fitting(self, code: Scopes, scope: Scope, bindings: list[Binding], use: int) -> list[Binding]:
        end = use + len(code.name(use))
        # The queries make `$cart` an expression that stands for the name at its end.
        has_sigil = any(link == Link.SAME and span[1] == end for span, link in code.around((use, end)))
        return [each for each in bindings if each.is_variable == has_sigil]
