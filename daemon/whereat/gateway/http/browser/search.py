"""The page of a search's hits, in one repository or in all that are in reach."""

import heapq
import itertools
from collections.abc import Iterator
from typing import NamedTuple

from starlette.responses import Response

from whereat.gateway.http import rendering
from whereat.gateway.http.browser import excerpts
from whereat.gateway.http.browser.reading import Reading
from whereat.gateway.http.place import EVERY_REPOSITORY, Place
from whereat.protocol import methods
from whereat.protocol.errors import WhereatError
from whereat.protocol.requests.search import SearchAnswer

_HITS_A_PAGE = 20
# What the link says that follows a piece of advice, by the parameter that it sets.
_ACTIONS = {
    "verbatim": "Search for it as typed",
    "quality": "Search thoroughly",
    "mode": "Rank related places too",
    "query": "Search without them",
    "everywhere": "Search all repositories",
}
_OPTIONS = ("verbatim", "quality", "mode")


class Searched(NamedTuple):
    place: Place
    answer: SearchAnswer


class Tip(NamedTuple):
    reason: str
    action: str
    url: str


def results(reading: Reading) -> Response:
    fields, offset = reading.request.fields, reading.offset
    if not (query := fields.get("q", "").strip()):
        return reading.page("operators", "")
    options = {name: fields[name] for name in _OPTIONS if name in fields}
    params = {**options, "query": query, "verbatim": "verbatim" in options, "limit": offset + _HITS_A_PAGE}
    if reading.repository:
        answer = reading.ask(methods.SEARCH, **params)
        searched, here = [Searched(reading.found_in(answer).top, answer)], reading.place.top
    else:
        searched, here = list(_everywhere(reading, params)), Place(EVERY_REPOSITORY)
    # A ranking has a first hit even for gibberish, so those that it has no confidence in must be asked for.
    shown = [each for each in searched if each.answer["confidence"] != "none" or "nearest" in fields]
    ranked = heapq.merge(
        *(zip(itertools.repeat(each.place), each.answer["results"]) for each in shown),
        key=lambda pair: -pair[1].get("score", 1),
    )
    hits = list(ranked)
    answers = [each.answer for each in shown or searched]
    reading.notices += (gap for answer in answers for gap in answer["gaps"])
    kept: dict[str, object] = {"q": query, **options, "nearest": fields.get("nearest")}
    return reading.page(
        "search",
        "",
        here=here,
        kept=kept,
        files=excerpts.by_file(hits[offset : offset + _HITS_A_PAGE]),
        size=_HITS_A_PAGE,
        truncated=len(hits) > offset + _HITS_A_PAGE or any(each.answer["truncated"] for each in shown),
        confidences={answer["confidence"] for answer in answers},
        has_nearest=not shown and any(answer["results"] for answer in answers),
        suggestions=list(dict.fromkeys(name for answer in answers for name in answer["suggestions"])),
        tips=list(dict.fromkeys(_tips(reading, answers, here, kept))),
        is_embedding=any(
            answer["pending"]["vectors"] and "semantic" in answer["modes"] for answer in answers
        ),
    )


def _everywhere(reading: Reading, params: dict[str, object]) -> Iterator[Searched]:
    """Each repository on its default branch. One that fails is named, unless the query is at fault."""
    for repository in reading.visitor.frame.offered:
        try:
            answer = reading.ask(methods.SEARCH, root=repository.root, branch=None, **params)
        except WhereatError as error:
            if error.code in ("bad_request", "too_large"):
                raise
            reason = "It is empty." if error.code == "unknown_branch" else error.message
            reading.notices.append(f"{rendering.short_name(repository.name)} was not searched. {reason}")
        else:
            reading.notices += reading.staleness(repository.name)
            yield Searched(Place(repository.name).pinned(repository.branch and answer["commit"]), answer)


def _tips(
    reading: Reading, answers: list[SearchAnswer], here: Place, kept: dict[str, object]
) -> Iterator[Tip]:
    """The advice that a link can follow. The page says in its own words how sure the ranking is."""
    advice = [each for answer in answers for each in answer["advice"] if "everywhere" not in each["params"]]
    is_sure = any(answer["confidence"] == "high" for answer in answers)
    if reading.repository and len(reading.visitor.frame.offered) > 1 and not is_sure:
        advice.append({"reason": "Other repositories were not searched.", "params": {"everywhere": True}})
    for each in advice:
        name, value = next(iter(each["params"].items()))
        if name in _ACTIONS:
            changed = {"query": {"q": value}, "everywhere": Place(EVERY_REPOSITORY)._asdict()}
            url = here.url("/search", **kept | changed.get(name, {name: value}))
            yield Tip(each["reason"], _ACTIONS[name], url)
