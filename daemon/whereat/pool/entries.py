"""What the pool keeps, and the versioned record in which an entry is stored, exported and imported."""

import secrets
import time
from collections.abc import Mapping
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from whereat.pool import citations, wording
from whereat.pool.scrubbing import scrub
from whereat.pool.settings import PoolSettings
from whereat.pool.text import is_web_address, one_line, without_controls
from whereat.protocol.errors import WhereatError
from whereat.protocol.requests.base import MAX_QUERY_LENGTH
from whereat.protocol.requests.pool import WebEntry

RECORD_VERSION = 1
_DAY = 86_400
_SHOWN_SNIPPET = 500


class Source(msgspec.Struct, frozen=True):
    title: str
    url: str
    snippet: str

    def cleaned(self) -> "Source":
        return Source(one_line(self.title, 200) or self.url, self.url, one_line(self.snippet, 1500))


class Entry(msgspec.Struct, frozen=True, kw_only=True):
    """One search. Its id, time and sources never change, so clicks can be counted by id and address."""

    version: int = RECORD_VERSION
    id: Annotated[str, Meta(pattern=r"\A[0-9a-f]{16}\Z")] = msgspec.field(
        default_factory=lambda: secrets.token_hex(8)
    )
    question: Annotated[str, Meta(min_length=1, max_length=2 * MAX_QUERY_LENGTH)]
    sources: Annotated[tuple[Source, ...], Meta(min_length=1, max_length=20)]
    provider: str
    created_at: Annotated[float, Meta(ge=0, le=1e11)]
    distilled: Annotated[str, Meta(max_length=100_000)] = ""
    model: str | None = None  # the one that wrote `distilled`
    failed_model: str | None = None  # one whose answer failed the gate, and is not paid for again

    def is_expired(self, settings: PoolSettings) -> bool:
        days = settings.expiry_days
        if wording.asks_for_latest(self.question):
            days = min(days, settings.latest_expiry_days)
        return time.time() - self.created_at >= days * _DAY

    def completes(self, stored: "Entry") -> bool:
        """Whether this may replace the stored record of its id: it is the same search, distilled since."""
        same_search = (stored.question, stored.created_at) == (self.question, self.created_at)
        return same_search and not stored.distilled and stored != self

    def by_clicks(self, clicks: Mapping[str, int]) -> "Entry":
        """A copy to show, with the most clicked sources first and the citations changed to match."""
        if not clicks:
            return self
        order = sorted(range(len(self.sources)), key=lambda old: -clicks.get(self.sources[old].url, 0))
        distilled = citations.renumbered(self.distilled, {old + 1: new for new, old in enumerate(order, 1)})
        sources = tuple(self.sources[old] for old in order)
        return msgspec.structs.replace(self, sources=sources, distilled=distilled)

    def to_wire(self, settings: PoolSettings) -> WebEntry:
        snippets = (
            f"{one_line(source.snippet or source.title, _SHOWN_SNIPPET)} [{number}]"
            for number, source in enumerate(self.sources, 1)
        )
        return {
            "entry": self.id,
            "question": self.question,
            "answer": self.distilled or "\n\n".join(snippets),
            "sources": [{"title": source.title, "url": source.url} for source in self.sources],
            "provider": self.provider,
            "model": self.model,
            "ai_generated": bool(self.distilled),
            "created_at": self.created_at,
            "age_seconds": max(0, int(time.time() - self.created_at)),
            "stale": self.is_expired(settings),
        }


def encode(entry: Entry) -> str:
    return msgspec.json.encode(entry).decode()


decode = msgspec.json.Decoder(Entry).decode


def imported(record: dict[str, Any], settings: PoolSettings) -> Entry | None:
    """An exported record, trusted no more than a live answer; None if its question may not be stored."""
    version = record.get("version")
    if isinstance(version, int) and version > RECORD_VERSION:
        raise WhereatError("newer_format", "A newer whereat exported these entries.", "Upgrade whereat.")
    try:
        entry = msgspec.convert(record, Entry)
        if not all(is_web_address(source.url) for source in entry.sources):
            raise msgspec.ValidationError("A source's `url` is not an http or https address")
    except (msgspec.ValidationError, UnicodeError) as error:
        hint = "Import what `whereat web --export` wrote."
        raise WhereatError("bad_request", f"Not an entry of the pool: {error}.", hint) from error
    question = scrub(entry.question, settings)
    if question.dense or not question.text:
        return None
    return Entry(
        id=entry.id,
        question=question.text,
        sources=tuple(source.cleaned() for source in entry.sources),
        provider=one_line(entry.provider, 100),
        # A date in the future would win over every refresh, and never expire.
        created_at=min(entry.created_at, time.time()),
        distilled=without_controls(entry.distilled),
        model=entry.model and one_line(entry.model, 200),
        failed_model=entry.failed_model and one_line(entry.failed_model, 200),
    )
