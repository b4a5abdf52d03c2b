"""The calls that a changed signature no longer fits, and the overrides that lost their parent.

Each use of a function whose signature changed is judged by `fitting`. An override is broken if it overrode
something in the old view and overrides nothing in the new, or if it took all that its parent takes and no
longer does.
"""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from whereat.analysis.languages import LANGUAGES
from whereat.graph.changes import Change, Version
from whereat.graph.edits import fitting, overriding
from whereat.graph.edits.constructors import constructions
from whereat.graph.edits.fitting import Signature, Verdict
from whereat.graph.file_graph import Check
from whereat.graph.names import lookup, members, targets
from whereat.graph.names.model import Definition, TypeScope
from whereat.graph.names.project import Project
from whereat.graph.nodes import is_function, is_type
from whereat.graph.references import Certainty, Navigator, Reference, Target
from whereat.graph.walk import Site
from whereat.store.hits import located_at
from whereat.store.view import Located, View

# How many files the search may read in all, the same file for two functions counting twice.
_BUDGET = 3000
# The kinds of function that a use which is no call hands to somebody else to call.
_PASSED = ("function", "method")


class Broken(NamedTuple):
    site: Site  # In the new view.
    changed: Version
    certainty: Certainty
    verdict: Verdict


class BrokenSearch:
    def __init__(self, old: View, new: View, check: Check) -> None:
        self.unfollowed = 0
        self.less_certain = 0  # The calls that do not fit, but share only the function's name.
        self._old, self._new, self._check = old, new, check
        self._before, self._after = Navigator(old, check), Navigator(new, check)

    def run(self, changes: list[Change]) -> list[Broken]:
        """What is surely broken comes before what could not be checked."""
        found: list[Broken] = []
        added = {(c.latest.path, c.latest.symbol.name) for c in changes if c.how == "added"}
        suspects = [change for change in changes if self._may_break(change, added)]
        costs = [len(self._new.files_naming(_called(change.latest))) for change in suspects]
        budget = _BUDGET
        for cost, change in sorted(zip(costs, suspects, strict=True), key=lambda pair: pair[0]):
            self._check()
            if cost > budget and budget < _BUDGET:
                self.unfollowed += 1
                continue
            budget -= cost
            found += chain(self._calls(change), self._overrides(change))
        found.sort(key=lambda each: (each.verdict.problem == "unchecked", each.site))
        first: dict[Site, Broken] = {}
        return [each for each in found if first.setdefault(each.site, each) is each]

    def _may_break(self, change: Change, added: set[tuple[str, str]]) -> bool:
        old, new, symbol = change.old, change.new, change.latest.symbol
        view = self._new if new else self._old
        if view.language(change.latest.node.file) not in LANGUAGES:
            return False
        if not (is_function(symbol) or is_type(symbol)):
            return False
        if old and new:
            before, after = _signature(self._before, old), _signature(self._after, new)
            is_reshaped = before and after and before.shape != after.shape
            return bool(is_reshaped) or "".join(old.symbol.signature.split()) != "".join(
                symbol.signature.split()
            )
        if new:
            # The first constructor of a type takes the place of one that was not written.
            return _is_constructor(self._after.project, new) and (new.path, _called(new)) not in added
        return is_function(symbol)

    # Calls.

    def _calls(self, change: Change) -> Iterator[Broken]:
        project = self._after.project
        old = _signature(self._before, change.old) if change.old else None
        # The calls of an overload that is gone fall to the others.
        for located in (
            [located_at(self._new, *change.new.node)] if change.new else self._namesakes(change.latest)
        ):
            definition = project.definition(located)
            new = definition and fitting.signature_of(project, definition, located.symbol.signature)
            if not definition or not (new or is_function(located.symbol)):
                continue
            target = self._target(definition)
            for use, certainty in self._uses(change, target, definition):
                verdict = self._judge(use, target, old, new)
                if not verdict or (verdict.problem == "unchecked" and not change.new):
                    continue
                if certainty >= Certainty.LIKELY:
                    yield Broken(use.site, change.latest, certainty, verdict)
                elif verdict.problem == "call":
                    self.less_certain += 1

    def _namesakes(self, gone: Version) -> list[Located]:
        place = gone.path, gone.symbol.container
        named = self._after.project.symbols(gone.symbol.name)
        return [each for each in named if (self._new.path(each.file), each.symbol.container) == place]

    def _target(self, definition: Definition) -> Target:
        """With its prototypes, and the other definitions of its name in its scope."""
        target = targets.of_name(self._after.project, *definition)
        return (
            target if definition in target.bindings else overriding.target_of(self._after.project, definition)
        )

    def _uses(self, change: Change, target: Target, own: Definition) -> Iterator[tuple[Reference, Certainty]]:
        project = self._after.project
        uses = self._after.references(target, Certainty.NAME_ONLY, dispatch=True)
        if is_constructor := _is_constructor(project, change.latest, own.file):
            uses += constructions(self._after, own)
        # Where there are overloads, a guess is not `likely` unless the arguments fit, as they did before.
        earlier: dict[tuple[str, str], Certainty] = {}
        if change.old and project[own.file].language.overloads:
            was = self._before.of(located_at(self._old, *change.old.node))
            earlier = {
                _place(self._old, use): use.certainty for use in self._before.references(was, dispatch=True)
            }
        for use in dict.fromkeys(uses):
            is_header = use.start in project[use.file].headers
            is_passed = use.role == "use" and not is_constructor and change.latest.symbol.kind in _PASSED
            if not is_header and (use.role == "call" or is_passed):
                yield use, max(use.certainty, earlier.get(_place(self._new, use), use.certainty))

    def _judge(
        self, use: Reference, target: Target, old: Signature | None, new: Signature | None
    ) -> Verdict | None:
        project, call = self._after.project, Definition(use.file, use.start)
        if use.role != "call":
            return Verdict("unchecked", "is not called here")
        if new is None:
            return Verdict("unchecked", "the parameters are not known")
        verdict = fitting.judge(project, call, old, new, self._is_edited(use))
        if verdict and verdict.problem == "call" and not isinstance(fitting.match(project, call, new), list):
            others = set(target.bindings)
            if project[use.file].language.overloads:
                found = lookup.resolve(project, *call)
                others.update(found.definitions, found.candidates)
            if any(self._fits(call, other, new) for other in others if other.start >= 0):
                return None
        return verdict

    def _fits(self, call: Definition, other: Definition, new: Signature) -> bool:
        """A prototype may have the defaults. One that was left behind by the change excuses nothing."""
        project = self._after.project
        signature = fitting.signature_of(project, other)
        if signature is None or (project[other.file].language.name == "c" and signature.shape != new.shape):
            return False
        return isinstance(fitting.match(project, call, signature), list)

    def _is_edited(self, use: Reference) -> bool:
        code, before = self._after.project[use.file], self._old.file(self._new.path(use.file))
        start, end = code.call_of(use.start + len(use.name)) or (use.start, use.start)
        return before is None or self._new.text(use.file)[start:end] not in self._old.text(before)

    # Overrides.

    def _overrides(self, change: Change) -> Iterator[Broken]:
        before, after = self._before.project, self._after.project
        was = change.old and before.definition(located_at(self._old, *change.old.node))
        if not was or _is_constructor(before, change.latest, was.file):
            return
        if is_type(change.latest.symbol):
            scope = before[was.file].scope_named(was.start)
            suspects = list(members.methods(before, TypeScope(was.file, scope))) if scope else []
        else:
            suspects = [was, *overriding.children(before, was)]
        for old in suspects:
            successor = change.new or change.renamed if old == was else None
            now = located_at(self._new, *successor.node) if successor else self._now(old)
            if not now or not (new := after.definition(now)):
                continue
            site = Site(now.file, now.symbol.line, now.symbol.column)
            if reason := self._lost(old, new, now):
                is_sure = overriding.says_override(self._new, now)
                certainty = Certainty.RESOLVED if is_sure else Certainty.LIKELY
                yield Broken(site, change.latest, certainty, Verdict("override", reason))
            elif successor and overriding.overrides_unknown(after, new):
                verdict = Verdict("unchecked", "overrides a member that the repository does not define")
                yield Broken(site, change.latest, Certainty.RESOLVED, verdict)

    def _now(self, old: Definition) -> Located | None:
        """A member of the old view in the new. Of overloads, only one that is as it was."""
        then = targets.definitions_of(self._before.project, (old,))[0].symbol
        place = self._old.path(old.file), then.container
        named = self._after.project.symbols(then.name)
        found = [each for each in named if (self._new.path(each.file), each.symbol.container) == place]
        same = [each for each in found if each.symbol.signature == then.signature]
        return next(iter(same or (found if len(found) == 1 else ())), None)

    def _lost(self, old: Definition, new: Definition, now: Located) -> str:
        before, after = self._before.project, self._after.project
        had, has = overriding.parents(before, old), overriding.parents(after, new)
        if (
            not had
            or now.symbol.name in after[new.file].language.constructors
            or now.symbol.kind == "constructor"
        ):
            return ""
        if not has:
            then = targets.definitions_of(before, (old,))[0]
            if overriding.says_override(self._old, then) > overriding.says_override(self._new, now):
                return ""
            parent = ".".join([*before[had[0].file].container(had[0].start), then.symbol.name])
            return f"no longer overrides {parent}"
        return "" if _refusal(before, old, had[0]) else _refusal(after, new, has[0])


def _refusal(project: Project, override: Definition, parent: Definition) -> str:
    mine, theirs = fitting.signature_of(project, override), fitting.signature_of(project, parent)
    return fitting.refusal(mine, theirs) if mine and theirs else ""


def _signature(navigator: Navigator, version: Version) -> Signature | None:
    project = navigator.project
    definition = project.definition(located_at(project.view, *version.node))
    return definition and fitting.signature_of(project, definition, version.symbol.signature)


def _is_constructor(project: Project, version: Version, file: int | None = None) -> bool:
    code = project.parsed(version.node.file if file is None else file)
    return version.symbol.kind == "constructor" or bool(
        code and version.symbol.name in code.rules.initializers
    )


def _called(version: Version) -> str:
    """The name that its calls have."""
    symbol = version.symbol
    is_unnamed = symbol.kind == "constructor" or symbol.name in ("__init__", "__construct", "initialize")
    return symbol.container.rpartition(".")[2] if is_unnamed else symbol.name


def _place(view: View, use: Reference) -> tuple[str, str]:
    return view.path(use.file), view.lines(use.file)[use.line - 1].strip()
