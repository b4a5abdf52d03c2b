"""One file as resolution sees it: its scopes, its family's rules, and what it exports."""

from collections.abc import Callable
from typing import Any, TypeVar

from whereat.analysis.facts import Facts, Link, Span
from whereat.graph.names.families import rules_of
from whereat.graph.names.scopes import Scopes
from whereat.store.memo import derived_property
from whereat.store.view import View

T = TypeVar("T")


def code_of(view: View, file: int) -> "Code | None":
    """None for a file that no grammar has read."""
    return view.derived(file, _read, 4)


def _read(view: View, file: int) -> "Code | None":
    packed = view.facts(file)
    return Code(Facts.unpack(packed)) if packed else None


class Code(Scopes):
    def __init__(self, facts: Facts) -> None:
        super().__init__(facts)
        self._by_scope: dict[tuple[object, int], Any] = {}
        self.rules = rules_of(self.language.family)
        self.subscripts_are_generics = self.rules.subscripts_are_generics

    def of_scope(self, read: Callable[["Code", int], T], scope: int) -> T:
        """`read(self, scope)`, computed once."""
        if (read, scope) not in self._by_scope:
            self._by_scope[read, scope] = read(self, scope)
        value: T = self._by_scope[read, scope]
        return value

    @derived_property
    def exports(self) -> dict[str, list[Span]]:
        """The expressions that other files import under a name that is not their own."""
        found: dict[str, list[Span]] = {}
        for (start, _), value in self.rows(Link.EXPORT):
            found.setdefault(self.name(start), []).append(value)
        if defaults := [value for _, value in self.rows(Link.DEFAULT_EXPORT)]:
            found["default"] = defaults
        return found

    @derived_property
    def is_one_value(self) -> bool:
        """Whether the module is the value that it exports, as after `module.exports = f`."""
        return bool(self.rows(Link.DEFAULT_EXPORT))

    @derived_property
    def export_names(self) -> dict[int | None, list[str]]:
        """The other names by which files may know a name here: those in `exports`, and the family's own."""
        found: dict[int | None, list[str]] = {}
        for name, values in self.exports.items():
            for value in values:
                found.setdefault(self.exported_name(self.wrapped(value)), []).append(name)
        for (start, end), value in (*self.rows(Link.REGISTERED), *self.rows(Link.INJECTABLE)):
            if (start, end) != value:
                found.setdefault(self.exported_name(self.wrapped(value)), []).append(self.name(start))
        for start, name in self.rules.other_names(self):
            found.setdefault(start, []).append(name)
        return found

    def wrapped(self, span: Span) -> Span:
        """`A` of `memo(A)` or `connect(f)(A)`: what calls around an exported name most likely stand for."""
        while passed := self.links(*span).get(Link.PASSED):
            span = min(passed)
        return span

    def exported_name(self, span: Span) -> int | None:
        """The name that an exported expression is, or that it defines, as `class A {}` does."""
        around = self.scopes_around(span[0])
        named = (scope.name for _, scope in around if (scope.start, scope.end) == span and scope.name >= 0)
        return next(named, self.last_name(span))

    @derived_property
    def narrowings(self) -> dict[str, list[tuple[Span, Span, Span]]]:
        """By the last name of what is tested: that expression, the type, and code that its outcome guards."""
        found: dict[str, list[tuple[Span, Span, Span]]] = {}
        for tested, region in (*self.rows(Link.EXCLUDED), *self.rows(Link.NARROWED)):
            for subject in self.links(*tested)[Link.TESTED][:1]:
                if (last := self.last_name(subject)) is not None:
                    found.setdefault(self.name(last), []).append((subject, tested, region))
        return found

    def spelling(self, span: Span) -> list[str]:
        return [self.name(start) for start in self.names_between(*span)]
