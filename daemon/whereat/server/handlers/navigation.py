"""`definition`, `references` and `hierarchy`."""

from collections.abc import Iterable
from typing import Generic, cast

from whereat.graph.nodes import is_type
from whereat.graph.references import Calls, Certainty, Navigator, Reference
from whereat.protocol import methods
from whereat.protocol.requests.navigation import (
    DefinitionAnswer,
    DefinitionRequest,
    HierarchyAnswer,
    HierarchyHit,
    HierarchyRequest,
    NavigationAnswer,
    ReferenceHit,
    ReferencesAnswer,
    ReferencesRequest,
    TargetRequest,
)
from whereat.protocol.results import HitT, SymbolHit
from whereat.search.suggestions import near_names
from whereat.server.answers import answer
from whereat.server.call import Call
from whereat.server.dispatch import handles
from whereat.server.targets import Subject, subject_of
from whereat.store.hits import hit_at, symbol_hit
from whereat.store.view import Located, View


class _WithSuggestions(NavigationAnswer, Generic[HitT]):
    results: list[HitT]


@handles(methods.DEFINITION)
def definition(call: Call, request: DefinitionRequest) -> DefinitionAnswer:
    subject = subject_of(call, request)
    hits = _symbol_hits(subject.view, subject.definitions(), subject.target.certainty)
    return _answer(call, subject, request, hits)


@handles(methods.REFERENCES)
def references(call: Call, request: ReferencesRequest) -> ReferencesAnswer:
    subject = subject_of(call, request)
    view, navigator, target = subject.view, subject.navigator, subject.target
    every = navigator.references(target, Certainty.NAME_ONLY)
    if subject.libraries:
        every = _with_headers(subject, every)
    asked_for = [each for each in every if request.include_definition or each.role != "definition"]
    certain_enough = [
        each for each in asked_for if each.certainty >= Certainty[request.min_certainty.upper()]
    ]
    hits = (_reference_hit(view, navigator, each) for each in certain_enough)
    page = _answer(call, subject, request, hits)
    return {**page, "total": len(certain_enough), "less_certain": len(asked_for) - len(certain_enough)}


@handles(methods.HIERARCHY)
def hierarchy(call: Call, request: HierarchyRequest) -> HierarchyAnswer:
    subject = subject_of(call, request)
    view, navigator, target = subject.view, subject.navigator, subject.target
    at_least = Certainty[request.min_certainty.upper()]
    if request.direction in ("callers", "callees"):
        find = navigator.callers if request.direction == "callers" else navigator.callees
        every = find(target, Certainty.NAME_ONLY)
        kept = (
            Calls(other, [each for each in sites if each.certainty >= at_least]) for other, sites in every
        )
        hits = (_calls_hit(view, navigator, each) for each in kept if each.sites)
        left_out = len({site for each in every for site in each.sites if site.certainty < at_least})
        return {**_answer(call, subject, request, hits), "less_certain": left_out}
    graded: dict[Located, Certainty] = {}
    if request.direction == "supertypes":
        related = navigator.supertypes(target)
    elif request.direction == "overrides":
        related = [each for each in navigator.overrides(target) if each not in target.definitions]
    elif request.direction == "subtypes":
        related = list(graded := navigator.graded_subtypes(target))
    else:
        # Only a type's direct subtypes have a certainty of their own.
        if any(is_type(each.symbol) for each in target.definitions):
            graded = navigator.graded_subtypes(target)
        related = list(dict.fromkeys([*navigator.implementations(target), *graded]))
    types = [
        _type_hit(view, each, graded.get(each)) for each in related if graded.get(each, at_least) >= at_least
    ]
    return {**_answer(call, subject, request, types), "less_certain": len(related) - len(types)}


def _with_headers(subject: Subject, references: list[Reference]) -> list[Reference]:
    """Only the repository is searched, so a library's definitions are added."""
    found = {each[:3] for each in references}
    headers = (
        Reference(
            each.file,
            each.symbol.line,
            each.symbol.column,
            each.symbol.name,
            subject.target.certainty,
            "definition",
            site.start,
        )
        for each in subject.definitions()
        if each.symbol.kind != "module" and (site := subject.navigator.project.definition(each))
    )
    return [
        *(each for each in headers if each[:3] not in found and each.file >= len(subject.own.paths)),
        *references,
    ]


def _type_hit(view: View, located: Located, certainty: Certainty | None) -> HierarchyHit:
    hit = cast(HierarchyHit, symbol_hit(view, located))
    return hit if certainty is None else {**hit, "certainty": str(certainty)}


def _answer(
    call: Call, subject: Subject, request: TargetRequest, hits: Iterable[HitT]
) -> _WithSuggestions[HitT]:
    """A name with no definition may still have hits: the uses of something that is only imported."""
    view, target = subject.own, subject.target
    page = answer(view, request, map(subject.placed, hits))
    is_unknown = request.name and not (target.definitions or page["results"] or request.offset)
    is_elsewhere = subject.not_installed or subject.libraries
    shown = {
        **page,
        "suggestions": near_names(view, request.name or "", call.check)
        if is_unknown and not is_elsewhere
        else [],
        "target_certainty": str(target.certainty),
    }
    if subject.not_installed:
        shown["not_installed"] = subject.not_installed
    return cast("_WithSuggestions[HitT]", shown)


def _symbol_hits(view: View, definitions: list[Located], certainty: Certainty) -> Iterable[SymbolHit]:
    return ({**symbol_hit(view, each), "certainty": str(certainty)} for each in definitions)


def _reference_hit(view: View, navigator: Navigator, reference: Reference) -> ReferenceHit:
    file, line, column, name, certainty, role, _ = reference
    return {
        **hit_at(view, file, line, column, column + len(name)),
        "name": name,
        "container": navigator.container(reference),
        "certainty": str(certainty),
        "role": role,
    }


def _calls_hit(view: View, navigator: Navigator, calls: Calls) -> HierarchyHit:
    return {
        **symbol_hit(view, calls.other),
        "certainty": str(max(site.certainty for site in calls.sites)),
        "sites": [_reference_hit(view, navigator, site) for site in calls.sites],
    }
