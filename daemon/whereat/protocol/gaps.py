"""Says in words where an answer is short or in doubt, so that every client says the same."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from whereat.protocol.requests.edits import RenameAnswer
    from whereat.protocol.requests.graph import (
        BrokenHit,
        DependenciesAnswer,
        DiffAnswer,
        DocHit,
        ImpactAnswer,
    )
    from whereat.protocol.requests.navigation import HierarchyAnswer, NavigationAnswer, ReferencesAnswer
    from whereat.protocol.results import Hit, Origin


def of_any(answer: Origin) -> Iterator[str]:
    yield from answer.get("problems", ())
    if count := answer.get("masked"):
        yield f"Secrets are shown as [redacted], in {count:,} of the results. Reading or grep is exact."


def of_walk(answer: DependenciesAnswer) -> Iterator[str]:
    if answer["depth_limited"]:
        yield "The walk stopped at its depth, and more lies beyond. Raise the depth to see it."
    if (shown := len(answer["targets"])) < answer["target_count"]:
        yield f"Only {shown:,} of {answer['target_count']:,} targets are listed. Raise the limit."
    if answer["out_of_time"]:
        yield out_of_time(answer["unfollowed"])
    elif count := answer["unfollowed"]:
        yield f"Files that very many others import were reached, but not their importers: {count:,}."
    if count := answer["less_certain"]:
        yield f"Less certain links were left out, from some symbols or files: {count:,}. Lower the certainty."
    if count := sum(hit["site_count"] > 1 for hit in answer["results"]):
        yield f"Some hits stand for several uses, and show one: {count:,}. `references` lists each."


def of_diff(answer: DiffAnswer) -> Iterator[str]:
    summary = answer["summary"]
    totals = {"dangling": summary["dangling"], "broken": summary["broken"] + summary["unchecked"]}
    for what, shown in (("dangling", len(answer["dangling"])), ("broken", len(answer["broken"]))):
        if shown < totals[what]:
            yield f"Only {shown:,} of {totals[what]:,} {what} places are listed. Raise the limit."
    if (shown := len(answer["docs"])) < summary["docs"]:
        yield f"Only {shown:,} of {summary['docs']:,} places in docs are listed. Raise the limit."
    if count := summary["less_certain_docs"]:
        yield f"Names in docs that may as well mean something unchanged are left out: {count:,}."
    if count := summary["less_certain"]:
        yield f"Calls that do not fit a changed function, but share only its name, are left out: {count:,}."
    if answer["depth_limited"]:
        yield "The search for tests stopped at its depth, and more lies beyond. Raise the depth to see it."
    if answer["out_of_time"]:
        yield out_of_time(answer["unfollowed"])
    elif count := answer["unfollowed"]:
        yield f"To answer in time, the uses of some symbols were not followed: {count:,}."


def of_tests(answer: ImpactAnswer | DiffAnswer) -> Iterator[str]:
    tests, summary = answer["tests"], answer["summary"]
    if not tests:
        yield "No tests found. Some may still reach this in a way that the code does not name."
    elif all(test["certainty"] == "name_only" for test in tests):
        yield "No tests found by references. Those listed are guesses, from imports and file names."
    if len(tests) < summary["tests"]:
        yield f"Only the nearest {len(tests):,} of {summary['tests']:,} test files fit. Raise the limit."
    if count := summary["farther_tests"]:
        yield f"Test files that are linked only by chains of imports are left out: {count:,}."


def out_of_time(count: int) -> str:
    return (
        f"Time ran out, so the uses of some symbols were not followed: {count:,}. "
        "`whereat index --wait edges` resolves all in advance, in a tree within `edge_budget`."
    )


def of_target(answer: NavigationAnswer) -> Iterator[str]:
    if answer["target_certainty"] == "name_only":
        yield "This is a guess. Nothing shows what the name means there, so all its definitions were taken."
    if package := answer.get("not_installed"):
        yield f"The name comes from {package}, which is not installed for this project."


def of_uses(answer: ReferencesAnswer | HierarchyAnswer, remedy: str) -> Iterator[str]:
    """`remedy` is how this client asks for hits of every certainty."""
    yield from of_target(answer)
    if left_out := answer["less_certain"]:
        yield f"Less certain, and left out: {left_out:,}. See them with {remedy}."


def of_rename(answer: RenameAnswer) -> Iterator[tuple[str, Sequence[Hit]]]:
    """Each list of places that a person should look at, under its heading."""
    summary = answer["summary"]
    guessed = [hit for hit in answer["results"] if hit["certainty"] != "resolved"]
    lists: list[tuple[str, int, Sequence[Hit]]] = [
        ("Changed on a guess, so check them", summary["guessed"], guessed),
        ("Not changed, though they may mean it", summary["uncertain"], answer["uncertain"]),
        ("Not changed in strings, comments and docs", summary["mentions"], answer["mentions"]),
    ]
    return ((f"{heading} ({count:,}):", hits) for heading, count, hits in lists if count)


def why_broken(hit: BrokenHit, with_name: bool = True) -> str:
    name = f"{hit['name']}: " if with_name and hit["problem"] != "override" else ""
    doubt = ", likely" if hit["certainty"] != "resolved" else ""
    unchecked = "not checked: " if hit["problem"] == "unchecked" and not with_name else ""
    return f"{name}{unchecked}{hit['reason']}{doubt}"


def why_outdated(hit: DocHit) -> str:
    return f"{hit['change']}: {hit['name']}" + ("" if hit["certainty"] == "resolved" else ", likely")
