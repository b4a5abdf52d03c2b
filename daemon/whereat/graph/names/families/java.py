"""Java, Kotlin and Scala: one's accessors are another's properties, and a lambda has `it`."""

from collections.abc import Iterator

from whereat.analysis.facts import Link, ScopeKind
from whereat.graph.names.families.rules import Rules
from whereat.graph.names.scopes import Scopes


class FamilyRules(Rules):
    imports_can_mislead = False
    keys_can_be_values = True
    has_proxies = False
    converts_implicitly = False
    iterators = ("iterator", "next")
    indexers = ("get",)
    call_operators = ("invoke", "apply")
    implicit_parameters = ("it",)

    def has_sort(self, code: Scopes, definition: int, sort: str) -> bool:
        # The component of a record is a field and its accessor.
        return Link.PARAMETER in code.links_of(definition) or super().has_sort(code, definition, sort)

    def spellings(self, code: Scopes, use: int, name: str) -> tuple[str, ...]:
        if code.is_called(use, name):
            return _property(name) if code.language.name == "java" else ()
        if code.language.name != "kotlin":
            return ()
        capitalised = name[:1].upper() + name[1:]
        if code.is_assigned(use):
            return (f"set{capitalised}", f"set{name.removeprefix('is')}")
        return (f"get{capitalised}",)

    def other_names(self, code: Scopes) -> Iterator[tuple[int, str]]:
        if code.language.name == "java":
            yield from ((start, name) for start in code.headers for name in _property(code.name(start)))
        elif code.language.name == "kotlin":
            for (start, _), _ in (*code.rows(Link.VARIABLE), *code.rows(Link.FIELD)):
                name = code.name(start)
                if next(code.scopes_around(start))[1].kind <= ScopeKind.TYPE:
                    yield from ((start, verb + name[:1].upper() + name[1:]) for verb in ("get", "set"))


def _property(accessor: str) -> tuple[str, ...]:
    """`peakHeat` of `getPeakHeat`."""
    is_accessor = accessor.startswith(("get", "set")) and accessor[3:4].isupper()
    return (accessor[3].lower() + accessor[4:],) if is_accessor else ()
