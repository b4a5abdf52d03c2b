"""Finds the pooled entries that answer a question, and those that only come close.

The candidates are the entries nearest by vector, and those with the same text or the same terms. One that a
user has rejected for this question is out. One with the same text answers it, and any other must pass
`guard.compare`. A candidate that fails but is near is reported as related.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

from whereat.pool import guard, wording
from whereat.pool.entries import Entry
from whereat.pool.settings import PoolSettings
from whereat.pool.storage import Store, Vector
from whereat.protocol.requests.pool import Related

_CANDIDATES = 16
_MOST_RELATED = 5
_EMBEDDED_AT_ONCE = 128


@dataclass(frozen=True)
class Encoder:
    """An embedding model. `identity` changes whenever its vectors would."""

    identity: str
    embed: Callable[[list[str]], Vector]


@dataclass(frozen=True)
class Matches:
    answering: list[Entry] = field(default_factory=list)  # best first, expired or not
    related: list[Related] = field(default_factory=list)


def embed_missing(store: Store, encoder: Encoder) -> int:
    """Embed some of the entries that this model has not seen: new, imported, or from another model."""
    if entries := store.unembedded(encoder.identity, _EMBEDDED_AT_ONCE):
        vectors = encoder.embed([entry.question for entry in entries])
        store.put_vectors(
            encoder.identity, {e.id: vector for e, vector in zip(entries, vectors, strict=True)}
        )
    return len(entries)


def find(question: str, store: Store, encoder: Encoder | None, settings: PoolSettings) -> Matches:
    key = wording.key(question)
    candidates: dict[Entry, float] = {}
    if encoder:
        embed_missing(store, encoder)
        candidates.update(store.nearest(encoder.identity, encoder.embed([question])[0], _CANDIDATES))
    for entry in store.lookup(key, wording.signature(question), _CANDIDATES):
        candidates.setdefault(entry, 0)

    rejected = store.rejected(key)
    answering: list[Entry] = []
    related: list[Related] = []
    for entry, similarity in candidates.items():
        their_key = wording.key(entry.question)
        if rejected & {entry.id, their_key}:
            reason = "rejected for this question"
        else:
            reason = "" if their_key == key else _objection(question, entry, similarity, settings)
        if not reason:
            answering.append(entry)
        elif similarity >= settings.related_similarity:
            related.append({"entry": entry.id, "question": entry.question, "reason": reason})
    return Matches(_best_first(answering, key, store), related[:_MOST_RELATED])


def _best_first(entries: list[Entry], key: str, store: Store) -> list[Entry]:
    """The most clicked, then the newest."""
    if len(entries) < 2:
        return entries
    clicks = {entry: counts.total() for entry, counts in store.clicks([e.id for e in entries]).items()}
    # This very question's entry ties with the best, or an older one's clicks would undo a refresh.
    most = max(clicks.values(), default=0)
    clicks |= {entry.id: most for entry in entries if wording.key(entry.question) == key}
    return sorted(entries, key=lambda entry: (-clicks.get(entry.id, 0), -entry.created_at))


def reject(question: str, entry: Entry, store: Store) -> None:
    """Remember that an entry does not answer a question."""
    ours, theirs = wording.key(question), wording.key(entry.question)
    # By key, to outlast a refresh; and both ways, or the newer answer would be served for the old question.
    store.reject([(ours, entry.id)] if ours == theirs else [(ours, theirs), (theirs, ours)])


def _objection(question: str, entry: Entry, similarity: float, settings: PoolSettings) -> str:
    if not settings.serve_similar:
        return "only exact matches are served"
    comparison = guard.compare(question, entry.question)
    if comparison.loose_words > (settings.max_loose_words if similarity >= settings.min_similarity else 0):
        return "worded too differently"
    return comparison.objection
