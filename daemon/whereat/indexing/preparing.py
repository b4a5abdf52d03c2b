"""Has workers analyse files, so that one file that crashes or hangs a grammar harms no other."""

import logging
from collections.abc import Callable, Sequence
from typing import TypeVar

from whereat.analysis import digests
from whereat.analysis.decoding import is_binary
from whereat.analysis.extraction import DOCUMENT_LANGUAGES, NO_READER
from whereat.indexing import text_jobs
from whereat.indexing.workers import Lane, WorkerDied, Workers
from whereat.protocol.reasons import Reason
from whereat.store.records import Key, PackedUses, Record

T = TypeVar("T")

_LFS_POINTER = b"version https://git-lfs.github.com/spec/"
_FAILED = "the parser failed"

log = logging.getLogger(__name__)


def prepare(
    workers: Workers,
    lane: Lane,
    files: Sequence[tuple[Key, bytes]],
    store_path: str | None,
    seconds: float,
    as_drafts: bool = False,
) -> list[Record]:
    """A record for each file, but for one that cannot even be read as plain text."""

    accepted = tuple(digests.current().values())

    def attempt(some: Sequence[tuple[Key, bytes]], unparsed: str = "") -> list[Record] | str:
        arguments = some, store_path, accepted, seconds, as_drafts, unparsed
        blobs = [key.blob.hex()[:10] for key, _ in some[:3]]
        return _or_why_not(lambda: workers.run(text_jobs.prepare, *arguments, lane=lane), blobs)

    def alone(file: tuple[Key, bytes]) -> list[Record]:
        # The batch's failure may have been another file's, or somebody's `kill`.
        outcome = attempt([file])
        outcome = attempt([file], outcome) if isinstance(outcome, str) else outcome
        return [] if isinstance(outcome, str) else outcome

    def document(key: Key, data: bytes) -> Record:
        # The first failure may have been somebody's `kill`.
        outcome = attempt([(key, data)])
        outcome = attempt([(key, data)]) if outcome == _FAILED else outcome
        if isinstance(outcome, str):
            return Record(key, Reason.BROKEN if outcome == _FAILED else Reason.TOO_SLOW)
        return outcome[0]

    records, texts = [], []
    for key, data in files:
        if data.startswith(_LFS_POINTER):
            records.append(Record(key, Reason.LFS_POINTER))
        elif key.encoding == NO_READER:
            records.append(Record(key, Reason.NO_EXTRA))
        elif key.encoding in DOCUMENT_LANGUAGES:
            records.append(document(key, data))
        elif is_binary(data) and not key.encoding.startswith(("utf-16", "utf-32")):
            records.append(Record(key, Reason.BINARY))
        else:
            texts.append((key, data))
    outcome = attempt(texts) if texts else []
    return records + ([r for file in texts for r in alone(file)] if isinstance(outcome, str) else outcome)


def complete(
    workers: Workers, drafts: Sequence[int], store_path: str, seconds: float
) -> dict[int, PackedUses | str]:
    """The uses of each draft, or why it has none."""

    def attempt(some: Sequence[int]) -> list[PackedUses] | str:
        arguments = some, store_path, seconds
        return _or_why_not(lambda: workers.run(text_jobs.complete, *arguments, lane="bulk"), some[:3])

    def alone(draft: int) -> PackedUses | str:
        outcome = attempt([draft])
        return outcome if isinstance(outcome, str) else outcome[0]

    outcome = attempt(drafts)
    return dict(zip(drafts, map(alone, drafts) if isinstance(outcome, str) else outcome, strict=True))


def _or_why_not(job: Callable[[], T], subjects: object) -> T | str:
    try:
        return job()
    except (WorkerDied, RuntimeError) as error:
        log.warning("analysis of %s failed: %s", subjects, error)
        timed_out = isinstance(error, WorkerDied) and error.status == text_jobs.TIMED_OUT
        return "parsing took too long" if timed_out else _FAILED
