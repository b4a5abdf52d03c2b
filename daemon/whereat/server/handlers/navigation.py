"""`definition`, `references` and `hierarchy`."""

from collections.abc import Iterable
from typing import Generic, cast

from whereat.graph.nodes import is_type
from whereat.graph.references import Calls, Certainty, Navigator, Reference, Target
from whereat.protocol import methods
from whereat.protocol.errors import WhereatError
from whereat.protocol.requests.navigation import (
    CertaintyName,
    DefinitionAnswer,
    DefinitionRequest,
    HierarchyAnswer,
    HierarchyHit,
    HierarchyRequest,
    NavigationAnswer,
    ReferenceHit,
    ReferencesAnswer,
    ReferencesRequest,
)
from whereat.protocol.results import HitT, SymbolHit
from whereat.search.suggestions import near_names
from whereat.server.answers import answer
from whereat.server.call import Call
from whereat.server.dispatch import handles
from whereat.store.hits import hit_at, symbol_hit
from whereat.store.view import Located, View


class _WithSuggestions(NavigationAnswer, Generic[HitT]):
    results: list[HitT]


@handles(methods.DEFINITION)
def definition(call: Call, request: DefinitionRequest) -> DefinitionAnswer:
    view, navigator, target = _resolve_target(call, request)
    hits = _symbol_hits(view, navigator.definitions(target), target.certainty)
    return _answer(call, view, request, target, hits)


@handles(methods.REFERENCES)
def references(call: Call, request: ReferencesRequest) -> ReferencesAnswer:
    view, navigator, target = _resolve_target(call, request)
    every = navigator.references(target, Certainty.NAME_ONLY)
    asked_for = [each for each in every if request.include_definition or each.role != "definition"]
    certain_enough = [
        each for each in asked_for if each.certainty >= Certainty[request.min_certainty.upper()]
    ]
    hits = (_reference_hit(view, navigator, each) for each in certain_enough)
    page = _answer(call, view, request, target, hits)
    return {**page, "total": len(certain_enough), "less_certain": len(asked_for) - len(certain_enough)}


@handles(methods.HIERARCHY)
def hierarchy(call: Call, request: HierarchyRequest) -> HierarchyAnswer:
    view, navigator, target = _resolve_target(call, request)
    at_least = Certainty[request.min_certainty.upper()]
    if request.direction in ("callers", "callees"):
        find = navigator.callers if request.direction == "callers" else navigator.callees
        every = find(target, Certainty.NAME_ONLY)
        kept = (
            Calls(other, [each for each in sites if each.certainty >= at_least]) for other, sites in every
        )
        hits = (_calls_hit(view, navigator, each) for each in kept if each.sites)
        left_out = len({site for each in every for site in each.sites if site.certainty < at_least})
        return {**_answer(call, view, request, target, hits), "less_certain": left_out}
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
    return {**_answer(call, view, request, target, types), "less_certain": len(related) - len(types)}


def _type_hit(view: View, located: Located, certainty: Certainty | None) -> HierarchyHit:
    hit = cast(HierarchyHit, symbol_hit(view, located))
    return hit if certainty is None else {**hit, "certainty": str(certainty)}


def _answer(
    call: Call, view: View, request: DefinitionRequest, target: Target, hits: Iterable[HitT]
) -> _WithSuggestions[HitT]:
    """A name with no definition may still have hits: the uses of something that is only imported."""
    page = answer(view, request, hits)
    is_unknown = request.name and not (target.definitions or page["results"] or request.offset)
    return {
        **page,
        "suggestions": near_names(view, request.name or "", call.check) if is_unknown else [],
        "target_certainty": cast(CertaintyName, str(target.certainty)),
    }


def _resolve_target(call: Call, request: DefinitionRequest) -> tuple[View, Navigator, Target]:
    hint = "Give `name`, such as `QuerySet.filter`, or else all of `path`, `line` and `column`."
    if request.name and (request.path, request.line, request.column) != (None, None, None):
        raise WhereatError("bad_request", "Both a name and a place were given.", hint)
    if not (request.name or "").strip() and None in (request.path, request.line, request.column):
        raise WhereatError("bad_request", "Neither a name nor a whole place was given.", hint)
    view = call.view(request)
    navigator = Navigator(view, call.check)
    if request.path is None or request.line is None or request.column is None:
        return view, navigator, navigator.named(request.name or "")
    return view, navigator, navigator.at(view.require(request.path), request.line, request.column)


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
