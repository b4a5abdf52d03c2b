"""What a worker does for the text tier: bytes to records that are ready to insert."""

import contextlib
import signal
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar, TypeVarTuple

from whereat.analysis.analyze import analyze, parsed
from whereat.analysis.decoding import decode, is_private_key
from whereat.analysis.extraction import DOCUMENT_LANGUAGES, extract
from whereat.analysis.model import Structure
from whereat.protocol.reasons import Reason
from whereat.store.reader import ContentReader
from whereat.store.records import Key, PackedUses, Record, hash_text, pack, pack_uses

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

TIMED_OUT = -signal.SIGPROF


def prepare(
    files: Sequence[tuple[Key, bytes]],
    store_path: str | None,
    digests: Sequence[int],
    seconds: float,
    as_drafts: bool = False,
    unparsed: str = "",
) -> list[Record]:
    """With `unparsed`, the reason why, no grammar is run. A text that the store has is not analysed again.

    `as_drafts` leaves the uses of names in code to `complete`.
    """
    records, new = [], {}
    with contextlib.closing(ContentReader(store_path or "")) as store:
        for place, (key, data) in enumerate(files):
            text, encoding = _read(key, data, seconds)
            if isinstance(text, Reason):
                records.append(Record(key, text))
                continue
            records.append(record := Record(key, encoding=encoding, text_hash=hash_text(text)))
            if not (store_path and store.has_analysis(record.text_hash, key.language, digests)):
                new[place] = text, key.language

    # All parsing first: in turns, the grammars and the terms crowd each other out of the processor's cache.
    structures = {place: _within(seconds, parsed, *new[place], as_drafts) for place in new if not unparsed}
    for place, (text, language) in new.items():
        analysis = _within(
            0 if unparsed else seconds, analyze, text, language, not unparsed, structures.get(place)
        )
        note = Reason.SECRET if is_private_key(files[place][1]) else analysis.note or unparsed
        is_draft = as_drafts and structures.get(place) is not None
        records[place] = replace(records[place], analysis=pack(text, replace(analysis, note=note), is_draft))
    return records


def _read(key: Key, data: bytes, seconds: float) -> tuple[str | Reason, str]:
    """The text or why there is none, and the encoding."""
    if key.encoding in DOCUMENT_LANGUAGES:
        return _within(seconds, extract, data, key.encoding), key.encoding
    return decode(data, key.encoding)


def complete(drafts: Sequence[int], store_path: str, seconds: float) -> list[PackedUses]:
    """The uses of each draft. One that has been collected has none."""
    uses = []
    with contextlib.closing(ContentReader(store_path)) as store:
        for draft in drafts:
            text, language, _ = store.analysed_text(draft) or ("", "", [])
            uses.append(pack_uses(_within(seconds, parsed, text, language) or Structure()))
    return uses


def warm_up(languages: Sequence[str]) -> None:
    """Import and compile all that the analysis of a file in one of some languages needs."""
    prepare([(Key(b"", "", language), b"a\n") for language in ("", *languages)], None, (), 0)


def _within(seconds: float, work: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
    """Ends the process, as nothing gentler stops a grammar. It counts CPU time, so load does not matter."""
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        return work(*arguments)
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
