"""C#: an attribute is used without the end of its name."""

from collections.abc import Iterator

from whereat.analysis.facts import Link
from whereat.graph.names.families.rules import Rules
from whereat.graph.names.scopes import Scopes

_SUFFIX = "Attribute"


class FamilyRules(Rules):
    has_global_imports = True
    has_proxies = False
    iterators = ("GetEnumerator",)

    def spellings(self, code: Scopes, use: int, name: str) -> tuple[str, ...]:
        return (name + _SUFFIX,) if Link.ANNOTATION in code.links_of(use) else ()

    def other_names(self, code: Scopes) -> Iterator[tuple[int, str]]:
        names = ((start, code.name(start)) for start in code.headers)
        return ((at, name.removesuffix(_SUFFIX)) for at, name in names if name[1:].endswith(_SUFFIX))
