"""What a worker does for the text tier: bytes to records that are ready to insert."""

import contextlib
import signal
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar, TypeVarTuple

from whereat.analysis.analyze import analyze, parsed
from whereat.analysis.decoding import decode
from whereat.protocol.reasons import Reason
from whereat.sources.rules import is_private_key
from whereat.store.reader import ContentReader
from whereat.store.records import Key, Record, hash_text, pack

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

TIMED_OUT = -signal.SIGPROF


def prepare(
    files: Sequence[tuple[Key, bytes]],
    store_path: str | None,
    digests: Sequence[int],
    seconds: float,
    unparsed: str = "",
) -> list[Record]:
    """With `unparsed`, the reason why, no grammar is run. A text that the store has is not analysed again."""
    records, new = [], {}
    with contextlib.closing(ContentReader(store_path or "")) as store:
        for place, (key, data) in enumerate(files):
            text, encoding = decode(data, key.encoding)
            records.append(record := Record(key, encoding=encoding, text_hash=hash_text(text)))
            if not (store_path and store.has_analysis(record.text_hash, key.language, digests)):
                new[place] = text, key.language

    # All parsing first: in turns, the grammars and the terms crowd each other out of the processor's cache.
    structures = {place: _within(seconds, parsed, *new[place]) for place in new if not unparsed}
    for place, (text, language) in new.items():
        analysis = _within(
            0 if unparsed else seconds, analyze, text, language, not unparsed, structures.get(place)
        )
        note = Reason.SECRET if is_private_key(files[place][1]) else analysis.note or unparsed
        records[place] = replace(records[place], analysis=pack(text, replace(analysis, note=note)))
    return records


def _within(seconds: float, work: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
    """Ends the process, as nothing gentler stops a grammar. It counts CPU time, so load does not matter."""
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        return work(*arguments)
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
