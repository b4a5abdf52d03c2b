"""PHP: a loop over an array gives its values."""

from whereat.graph.names.families.rules import Rules
from whereat.graph.names.model import Values


class FamilyRules(Rules):
    iterators = ("getIterator", "current")
    indexers = ("offsetGet",)
    initializers = ("__construct",)

    def entry(self, keys: Values, values: Values) -> Values:
        return values
