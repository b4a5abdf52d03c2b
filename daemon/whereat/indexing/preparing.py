"""Has workers analyse files, so that one file that crashes or hangs a grammar harms no other."""

import logging
from collections.abc import Sequence

from whereat.analysis import digests
from whereat.analysis.decoding import is_binary
from whereat.indexing import text_jobs
from whereat.indexing.workers import Lane, WorkerDied, Workers
from whereat.protocol.reasons import Reason
from whereat.store.records import Key, Record

_LFS_POINTER = b"version https://git-lfs.github.com/spec/"

log = logging.getLogger(__name__)


def prepare(
    workers: Workers, lane: Lane, files: Sequence[tuple[Key, bytes]], store_path: str | None, seconds: float
) -> list[Record]:
    """A record for each file, but for one that cannot even be read as plain text."""

    accepted = tuple(digests.current().values())

    def attempt(some: Sequence[tuple[Key, bytes]], unparsed: str = "") -> list[Record] | str:
        try:
            return workers.run(text_jobs.prepare, some, store_path, accepted, seconds, unparsed, lane=lane)
        except (WorkerDied, RuntimeError) as error:
            log.warning("analysis of %s failed: %s", [key.blob.hex()[:10] for key, _ in some[:3]], error)
            timed_out = isinstance(error, WorkerDied) and error.status == text_jobs.TIMED_OUT
            return "parsing took too long" if timed_out else "the parser failed"

    def alone(file: tuple[Key, bytes]) -> list[Record]:
        # The batch's failure may have been another file's, or somebody's `kill`.
        outcome = attempt([file])
        outcome = attempt([file], outcome) if isinstance(outcome, str) else outcome
        return [] if isinstance(outcome, str) else outcome

    records, texts = [], []
    for key, data in files:
        if data.startswith(_LFS_POINTER):
            records.append(Record(key, Reason.LFS_POINTER))
        elif is_binary(data) and not key.encoding.startswith(("utf-16", "utf-32")):
            records.append(Record(key, Reason.BINARY))
        else:
            texts.append((key, data))
    outcome = attempt(texts) if texts else []
    return records + ([r for file in texts for r in alone(file)] if isinstance(outcome, str) else outcome)
