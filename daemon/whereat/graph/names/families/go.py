"""Go: interfaces are satisfied without being named, and embedding a type overrides nothing."""

from whereat.graph.names.families.rules import Rules
from whereat.graph.names.model import ARRAY, UNKNOWN, External, Parts, Values


class FamilyRules(Rules):
    manifests = ("go.mod",)
    has_proxies = False
    has_overriding = False
    keys_can_be_values = True
    embeds_bases = True

    def is_structural(self, kind: str, external_bases: list[str]) -> bool:
        return kind == "interface"

    def item(self, collection: External) -> Values:
        # `range` numbers the items of a slice, and not those of a channel or an iterator.
        is_slice = collection.origin == ARRAY and not collection.is_member
        return (Parts((UNKNOWN, collection.arguments[0]) if is_slice else collection.arguments[:1]),)
