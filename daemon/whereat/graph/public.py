"""Which symbols are public API, for comparing releases.

It errs towards public: a change that is hidden costs more than one too many. So in Python, where few packages
list what they offer, all that no underscore and no `__all__` hides is public too.
"""

import re

from whereat.analysis.languages import LANGUAGES
from whereat.analysis.roles import Role
from whereat.graph.edits import api, exports, overriding
from whereat.graph.file_graph import Check
from whereat.graph.imports.declarations import qualified
from whereat.graph.nodes import is_function
from whereat.graph.references import Navigator
from whereat.graph.walk import Node
from whereat.store.hits import located_at
from whereat.store.view import Located, View

_IMPL = re.compile(r"\s*(?:unsafe )?impl\b")


class PublicApi:
    def __init__(self, view: View, check: Check) -> None:
        self._view, self._project = view, Navigator(view, check).project
        self._offered = api.Api(self._project)

    def has(self, node: Node) -> bool:
        view, project = self._view, self._project
        if view.language(node.file) not in LANGUAGES or project.role(node.file) != Role.SOURCE:
            return False
        located = located_at(view, *node)
        nesting = [*self._around(located), located]
        family, path = project.family(node.file), view.path(node.file)
        if family in ("python", "javascript"):
            definition = project.definition(located)
            if definition and self._offered.has(located, definition):
                return True
        if any(is_function(each.symbol) for each in nesting[:-1]) or any(map(self._is_private, nesting)):
            return False
        if family == "python":
            listed = exports.listed_names(project, node.file)
            is_hidden = any(
                part.startswith("_") and not part.startswith("__init__") for part in path.split("/")
            )
            return not is_hidden and (not listed or nesting[0].symbol.name in listed)
        if family == "javascript":
            definition = project.definition(nesting[0])
            return api.is_exported(project, nesting[0]) or bool(
                definition and self._offered.has(nesting[0], definition)
            )
        return not (
            family == "go" and ("/internal/" in f"/{path}" or project[node.file].facts.package == "main")
        )

    def _around(self, located: Located) -> list[Located]:
        """The symbols of its file that hold it, outermost first."""
        container = located.symbol.container + "."
        symbols = enumerate(self._view.symbols(located.file))
        holders = (n for n, symbol in symbols if container.startswith(qualified(symbol) + "."))
        return [located_at(self._view, located.file, ordinal) for ordinal in holders]

    def _is_private(self, located: Located) -> bool:
        symbol = located.symbol
        if (symbol.name.startswith("__") and symbol.name.endswith("__")) or symbol.kind in (
            "variant",
            "namespace",
        ):
            return False
        if self._is_promised(located):
            return "private" in overriding.preamble(self._view, located).split()
        return api.is_private(self._project, located)

    def _is_promised(self, located: Located) -> bool:
        """Whether it is a member of an interface or of Rust's `impl Trait for`, which need no modifier."""
        if any(each.symbol.kind in ("interface", "trait") for each in self._around(located)[-1:]):
            return self._project.family(located.file) != "go"
        above = reversed(
            self._view.lines(located.file)[: located.symbol.line] if located.symbol.container else ()
        )
        header = next(filter(_IMPL.match, above), "") if located.symbol.kind == "method" else ""
        return " for " in header
