"""Go: interfaces are satisfied without being named, and embedding a type overrides nothing."""

from whereat.graph.names.families.rules import Rules
from whereat.graph.names.model import Values


class FamilyRules(Rules):
    manifests = ("go.mod",)
    has_proxies = False
    has_overriding = False
    keys_can_be_values = True
    embeds_bases = True

    def is_structural(self, kind: str, external_bases: list[str]) -> bool:
        return kind == "interface"

    def entry(self, keys: Values, values: Values) -> Values:
        return values
