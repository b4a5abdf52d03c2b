"""Decides between `likely` and `name_only` for a name that resolves to nothing in the repository.

A member of an unknown receiver is `likely` if the receiver is named after the target's type, or if no
unrelated type has such a member. It is not if the receiver is known to be external, or the call cannot fit
the target.
"""

from functools import cached_property

from whereat.analysis.captures import SCOPE_OF_KIND
from whereat.analysis.facts import Link
from whereat.analysis.roles import Role
from whereat.graph.imports.tree import ancestors, join
from whereat.graph.names import conventions, members, modules, signatures
from whereat.graph.names.code import Code
from whereat.graph.names.hierarchy import Hierarchy
from whereat.graph.names.model import Certainty, Resolution, This, type_of
from whereat.store.view import Located

_SHORTEST_TELLING_NAME = 3


class Heuristics:
    def __init__(self, target: Hierarchy, dispatch: bool) -> None:
        self._project = target.project
        self._target = target
        self._dispatch = dispatch
        self._unique: dict[tuple[int, bool], bool] = {}
        self._fitting: dict[str, bool] = {}

    def guess(self, file: int, start: int, found: Resolution) -> Certainty | None:
        code = self._project[file]
        links = code.links_of(start)
        if not conventions.allows_guess(code, start, links, found, self._families):
            return None
        if Link.KEY in links:
            return Certainty.NAME_ONLY if self._target.are_fields else None
        if code.language.overloads and self._fits_none(code, start):
            likely = False
        elif Link.MEMBER in links and start not in code.import_at:
            likely = self._suits_receiver(file, start, found)
        elif found.values:
            likely = self._suits_module(file, found)
        else:
            likely = self._suits_bare_name(file)
        return Certainty.LIKELY if likely else Certainty.NAME_ONLY

    def _fits_none(self, code: Code, start: int) -> bool:
        own = (
            signatures.parameters_of(self._project[file], at) for file, at in self._target.named_definitions
        )
        misfits = [each is not None and signatures.misfit(code, start, each) for each in own]
        return bool(misfits) and all(misfits)

    def _suits_bare_name(self, file: int) -> bool:
        if self._target.all_have(Link.PRIVATE):
            return False
        homes = ((self._project[home], start) for home, start in self._target.named_definitions)
        if not any(code.rules.is_global(code, start) for code, start in homes):
            return False
        if self._project[file].language.implicit_self:
            return not self._homonyms
        return "" in self._containers and all(homonym.symbol.container for homonym in self._homonyms)

    def _suits_module(self, file: int, found: Resolution) -> bool:
        """An import that leads to no file may still name the module of a definition."""
        project, rules = self._project, self._project[file].rules
        manifests = (
            join(folder, name) for name in rules.manifests for folder in ancestors(project.path(file))
        )
        if not rules.imports_can_mislead or any(project.file_at(path) is not None for path in manifests):
            return False
        origins = modules.origins(self._project, found)
        return any(len(parts) > 1 and _folded(parts[-2]) in self._homes for parts in origins)

    def _suits_receiver(self, file: int, start: int, found: Resolution) -> bool:
        project, code, name = self._project, self._project[file], self._target.name
        types = list(filter(None, map(type_of, found.receivers)))
        upwards = any(isinstance(value, This) and value.is_super for value in found.receivers)
        if not upwards and not self._target.above.isdisjoint(types):
            return True
        if None not in found.receivers and not self._target.extend_external:
            if found.values:
                return self._suits_module(file, found)
            if types and all(members.has_external_base(project, each) for each in types):
                return False
        heads = (code.head(span) for span in code.links_of(start)[Link.MEMBER])
        if any(self._is_named_after_target(code.name(head)) for head in heads if head is not None):
            return True
        if name in code.language.builtin_members or name.startswith("__"):
            return False
        if self._containers == {""}:
            if any(conventions.is_merged(project, each) for each in self._target.named_definitions):
                return not self._homonyms and not types
            # Extension functions, and modules that need no import.
            return not self._homonyms and not types and code.language.visibility != "file"
        return self._is_unique(file, code.is_called(start, name))

    def _is_named_after_target(self, receiver: str) -> bool:
        """Whether a name such as `old_queryset` points at our type at least as much as at a homonym's."""

        def fit(container: str) -> int:
            return len(container) if folded.endswith(container) else 0

        if receiver not in self._fitting:
            folded = _folded(receiver)
            best = max(map(fit, self._containers), default=0)
            theirs = (fit(_folded(homonym.symbol.container.rpartition(".")[2])) for homonym in self._homonyms)
            self._fitting[receiver] = best >= _SHORTEST_TELLING_NAME and all(each <= best for each in theirs)
        return self._fitting[receiver]

    def _is_unique(self, file: int, called: bool) -> bool:
        """Whether no unrelated type has a member that such a use could mean."""
        if (file, called) not in self._unique:
            self._unique[file, called] = all(
                (called and not SCOPE_OF_KIND.get(homonym.symbol.kind))
                or (homonym.file != file and self._is_outside_source(homonym))
                or self._is_related(homonym)
                for homonym in self._homonyms
                if homonym.symbol.container
            )
        return self._unique[file, called]

    def _is_outside_source(self, homonym: Located) -> bool:
        """What a test or an example defines rarely matters to other files as much as source does."""
        role = self._project.role
        return role(homonym.file) != Role.SOURCE and any(
            role(file) == Role.SOURCE for file, _ in self._target.definitions
        )

    def _is_related(self, homonym: Located) -> bool:
        target, definition = self._target, self._project.definition(homonym)
        if definition is None or target.is_below(definition, target.holders):
            return True
        if self._project[definition.file].language.duck_typed and not self._dispatch:
            return False
        return target.is_in(definition, target.overridden) or target.is_below(definition, target.overridden)

    @cached_property
    def _homonyms(self) -> list[Located]:
        """The other definitions of the name."""
        project, definitions = self._project, self._target.named_definitions
        places = {(file, *project[file].position(start)) for file, start in definitions}
        return [
            each
            for each in project.symbols(self._target.name)
            if (each.file, each.symbol.line, each.symbol.column) not in places
            and project.family(each.file) in self._families
        ]

    @cached_property
    def _families(self) -> set[str]:
        return {self._project.family(file) for file, _ in self._target.definitions}

    @cached_property
    def _containers(self) -> set[str]:
        """The name of the definition right around each of the target's, or empty at the top level."""
        around = (self._project[file].container(start) for file, start in self._target.named_definitions)
        return {_folded("".join(names[-1:])) for names in around}

    @cached_property
    def _homes(self) -> set[str]:
        paths = [self._project.path(file).rpartition(".")[0] for file, _ in self._target.definitions]
        return ({_folded(part) for path in paths for part in path.split("/")[-2:]} | self._containers) - {""}


def _folded(name: str) -> str:
    return name.replace("_", "").lower()
