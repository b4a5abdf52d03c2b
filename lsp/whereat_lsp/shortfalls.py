"""Says in words where an answer is short or in doubt, with the remedies that an editor's user has."""

from collections.abc import Iterator

from whereat.protocol import gaps, methods
from whereat.protocol.requests.navigation import ReferencesAnswer
from whereat.protocol.requests.search import SearchAnswer
from whereat.protocol.results import Origin

# The command that shows what an answer of each method has left out.
_COMMANDS: dict[str, str] = {methods.REFERENCES: "refs", methods.HIERARCHY: "hierarchy"}


def of_any(answer: Origin) -> list[str]:
    return [*_of_pending_files(answer), *gaps.of_any(answer)]


def of_search(answer: SearchAnswer) -> Iterator[str]:
    if answer["confidence"] == "none" and answer["results"]:
        yield "Nothing matches well. These are only the nearest hits."
    for wrong, right in answer["corrections"].items():
        yield f"Searched for {right} in place of {wrong}."
    if vectors := answer["pending"]["vectors"]:
        yield f"Search by meaning is not complete yet. Chunks still to embed: {vectors:,}."
    yield from answer["gaps"]


def of_uses(method: str, answer: ReferencesAnswer) -> Iterator[str]:
    """For a list of references, or a level of a hierarchy."""
    if answer["truncated"]:
        yield (
            f"The list was cut at {len(answer['results']):,} places. "
            "Raise the option referenceLimit, or run `whereat refs`."
        )
    yield from gaps.of_uses(answer, f"`whereat {_COMMANDS[method]} --min-certainty name_only`")


def _of_pending_files(answer: Origin) -> Iterator[str]:
    if files := answer["pending"]["files"]:
        yield f"The answer may be incomplete. Files still being indexed: {files:,}."


class Told:
    """Remembers what messages have said, so that a search at each key does not repeat them."""

    def __init__(self) -> None:
        self._problems: set[str] = set()
        self._pending = False

    def news(self, answer: Origin) -> list[str]:
        """Each problem once in a session, and pending files once until there are none."""
        pending = [] if self._pending else list(_of_pending_files(answer))
        problems = [text for text in gaps.of_any(answer) if text not in self._problems]
        self._pending = answer["pending"]["files"] > 0
        self._problems.update(problems)
        return [*pending, *problems]
