"""Answers a question from the pool if it can, and else from the web.

Secrets are taken out of the question first. If a stored entry answers it and has not expired, that is served.
Otherwise the providers are searched, a language model writes an answer from their snippets if one is
configured, and the entry is stored. If the search fails, an expired entry is served and marked as stale.
Callers that ask the same at the same time share one attempt.
"""

import os
import re
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from whereat.logs import tolerating
from whereat.pool import matching, providers, wording
from whereat.pool.distilling import distil
from whereat.pool.entries import Entry
from whereat.pool.exchange import ServiceError, TooSlowError
from whereat.pool.matching import Encoder, Matches
from whereat.pool.scrubbing import MARK, Scrubbed, scrub
from whereat.pool.settings import PoolSettings, configured
from whereat.pool.single_flight import SingleFlight
from whereat.pool.sqlite import SqliteStore
from whereat.pool.storage import Outcome, Store
from whereat.protocol import places
from whereat.protocol.errors import WhereatError
from whereat.protocol.requests.pool import Related, WebAnswer, WebRequest

# After a language model times out, hits do not wait for it again for this long.
_COOLDOWN_SECONDS = 300


@dataclass(frozen=True)
class _Served:
    entry: Entry
    outcome: Outcome
    notes: list[str]
    related: list[Related] = field(default_factory=list)
    stored: bool = True


class Pool:
    """A store, and the settings with which its misses are searched. Several pools may share one store."""

    def __init__(self, store: Store, settings: Callable[[], PoolSettings] = configured) -> None:
        self.store = store
        self.settings = settings
        self._single_flight: SingleFlight[_Served] = SingleFlight()
        self._cooldown_ends = 0.0

    @classmethod
    def local(cls) -> "Pool":
        """The user's own pool."""
        return cls(SqliteStore(os.path.join(places.data_folder(), "pool.db")))

    def close(self) -> None:
        self.store.close()

    def ask(self, request: WebRequest, encoder: Encoder | None) -> WebAnswer:
        settings = self.settings()
        question = _admit(request.question, settings)
        key = wording.key(question.text)
        if request.reject_entry is not None:
            self._reject(question, request.reject_entry)
        live = request.refresh or request.reject_entry is not None
        try:
            served, shared = self._single_flight.share(
                (key, live, request.reject_entry, question.dense),
                lambda: self._serve(question, live, encoder, settings),
            )
        except WhereatError:
            self._tally("failed")
            raise
        outcome = "exact" if shared and served.outcome == "live" and served.stored else served.outcome
        self._tally(outcome)
        entry = served.entry if outcome == "live" else self.by_clicks([served.entry])[0]
        answer: WebAnswer = {
            **entry.to_wire(settings),
            "match": None,
            "matched_question": None,
            "redactions": question.redactions,
            "related": served.related,
            "notes": served.notes,
        }
        answer["question"], answer["stale"] = question.text, outcome == "stale"
        answer["entry"] = entry.id if served.stored else None
        if outcome != "live":
            answer["match"] = "exact" if wording.key(entry.question) == key else "similar"
            answer["matched_question"] = entry.question
        return answer

    def by_clicks(self, entries: list[Entry]) -> list[Entry]:
        """The entries as they are shown: each with its most clicked sources first."""
        clicks = self.store.clicks([entry.id for entry in entries])
        return [entry.by_clicks(clicks.get(entry.id, {})) for entry in entries]

    def _reject(self, question: Scrubbed, entry_id: str) -> None:
        entry = self.store.get(entry_id) if entry_id.isascii() else None
        if entry is None:
            hint = "Give the `entry` of an earlier answer, or use `refresh` to search anyway."
            raise WhereatError("not_found", "The pool has no such entry to reject.", hint)
        if not question.dense:
            matching.reject(question.text, entry, self.store)

    def _serve(
        self, question: Scrubbed, live: bool, encoder: Encoder | None, settings: PoolSettings
    ) -> _Served:
        matches = Matches() if question.dense else matching.find(question.text, self.store, encoder, settings)
        fresh = next((entry for entry in matches.answering if not entry.is_expired(settings)), None)
        if fresh and not live:
            return self._hit(fresh, question.text, matches, settings)
        try:
            results = providers.search(question.text, settings)
        except WhereatError as error:
            if not matches.answering:
                raise
            return _Served(matches.answering[0], "stale", [error.message], matches.related)
        notes = [f"Passed over {failure}." for failure in results.failures]
        entry = Entry(
            question=question.text, sources=results.sources, provider=results.provider, created_at=time.time()
        )
        entry = self._distilled(entry, settings, notes)
        if question.dense:
            notes.append("The question is dense with secrets, so it was not stored.")
        return _Served(entry, "live", notes, matches.related, not question.dense and self._keep(entry, notes))

    def _hit(self, entry: Entry, question: str, matches: Matches, settings: PoolSettings) -> _Served:
        notes: list[str] = []
        if time.monotonic() >= self._cooldown_ends:
            before, entry = entry, self._distilled(entry, settings, notes)
            # The user may have forgotten it while the model was writing.
            if entry != before and self.store.get(entry.id):
                self._keep(entry, notes)
        exact = wording.key(entry.question) == wording.key(question)
        return _Served(entry, "exact" if exact else "similar", notes, matches.related)

    def _distilled(self, entry: Entry, settings: PoolSettings, notes: list[str]) -> Entry:
        if entry.distilled or settings.distiller in (None, entry.failed_model):
            return entry
        try:
            entry, objection = distil(entry, settings)
        except ServiceError as error:
            if isinstance(error, TooSlowError):
                self._cooldown_ends = time.monotonic() + _COOLDOWN_SECONDS
            notes.append(f"These are snippets, because the language model failed: {error}.")
            return entry
        if objection:
            notes.append(f"These are snippets, because the language model's answer {objection}.")
        return entry

    def _keep(self, entry: Entry, notes: list[str]) -> bool:
        """Store an answer. It has been paid for, so a full disk does not withhold it."""
        try:
            self.store.put([entry])
        except WhereatError as error:
            notes.append(f"The answer was not stored. {error.message}")
            return False
        return True

    def _tally(self, outcome: Outcome) -> None:
        with tolerating(WhereatError):
            self.store.tally(outcome)


def _admit(text: str, settings: PoolSettings) -> Scrubbed:
    if not settings.chain:
        raise WhereatError(
            "pool_off",
            "The answer pool is off, because no search provider is configured. Nothing was sent.",
            f"Under [pool] in {places.config_file()}, set one of searxng_url, brave_api_key, tavily_api_key "
            "and exa_api_key. Or set it as a variable, such as WHEREAT_SEARXNG_URL, and restart the daemon.",
        )
    question = scrub(text, settings)
    if not re.search(r"\w", question.text.replace(MARK, "")):
        message = "Nothing is left of the question without its secrets." if question.redactions else ""
        raise WhereatError("bad_request", message or "The question has no words.", "Ask it in words.")
    return question
