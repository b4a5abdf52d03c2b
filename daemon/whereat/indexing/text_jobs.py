"""What a worker does for the text tier: bytes to records that are ready to insert."""

import contextlib
import signal
from collections.abc import Iterator, Sequence
from dataclasses import replace

from whereat.analysis.analyze import VERSION, analyze
from whereat.analysis.decoding import decode
from whereat.sources import reasons
from whereat.sources.rules import is_private_key
from whereat.store.reader import ContentReader
from whereat.store.records import Key, Record, hash_text, pack

TIMED_OUT = -signal.SIGPROF


def prepare(
    files: Sequence[tuple[Key, bytes]], store_path: str | None, seconds: float, unparsed: str = ""
) -> list[Record]:
    """With `unparsed`, the reason why, no grammar is run. A text that the store has is not analysed again."""
    records = []
    with contextlib.closing(ContentReader(store_path or "")) as store:
        for key, data in files:
            text, encoding = decode(data, key.encoding)
            record = Record(key, encoding=encoding, text_hash=hash_text(text))
            if not (store_path and store.has_analysis(record.text_hash, key.language, VERSION)):
                with _at_most(0 if unparsed else seconds):
                    analysis = analyze(text, key.language, parse=not unparsed)
                note = reasons.SECRET if is_private_key(data) else analysis.note or unparsed
                record = replace(record, analysis=pack(text, replace(analysis, note=note)))
            records.append(record)
    return records


@contextlib.contextmanager
def _at_most(seconds: float) -> Iterator[None]:
    """Ends the process, as nothing gentler stops a grammar. It counts CPU time, so load does not matter."""
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
