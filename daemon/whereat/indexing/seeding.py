"""Fills a repository's store from an export. Texts come from git: the export only saves work."""

import contextlib
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from whereat.analysis.analyze import analyze, why_text_only
from whereat.analysis.decoding import decode
from whereat.analysis.detection import language_in
from whereat.analysis.digests import NO_GRAMMAR
from whereat.analysis.extraction import DOCUMENT_LANGUAGES
from whereat.analysis.languages import LANGUAGES
from whereat.analysis.model import MAX_CHUNKS
from whereat.analysis.prose import HEADING
from whereat.analysis.vetting import vetted
from whereat.indexing.root import Root
from whereat.indexing.workers import worker_count
from whereat.protocol.submodules import Submodule
from whereat.sources.git import Git
from whereat.sources.snapshot import read_blobs
from whereat.store.records import Embedded, Key, Record, hash_text, pack
from whereat.store.transfer import Export
from whereat.store.vectors import Recipe

_BATCH_FILES = 48


class Seed(NamedTuple):
    record: Record
    cards: list[int]


def seed_vectors(root: Root, path: str, recipe: Recipe, check: Callable[[], None]) -> None:
    with contextlib.closing(Export(path)) as export:
        for vectors in export.vectors():
            check()
            root.store.add_vectors(recipe, Embedded({}, vectors))


def seed_analyses(
    root: Root,
    git: Git,
    path: str,
    blobs: dict[str, bytes],
    submodules: Sequence[Submodule],
    languages: frozenset[str],
    recipe: Recipe | None,
    check: Callable[[], None],
) -> int:
    """Store the analyses of some languages that fit git's blobs, with their cards if a recipe is given.

    Returns how many of the paths need no parsing now.
    """
    rules, store = root.rules(), root.store
    keys = {
        name: Key(blob, *rules.reading(name)) for name, blob in blobs.items() if not rules.refusal(name, True)
    }
    new = list({key: name for name, key in keys.items() if not store.catalog.find(key)}.items())

    def seed(start: int) -> None:
        check()
        batch = new[start : start + _BATCH_FILES]
        wanted = [(name, key.blob) for key, name in batch]
        read = zip(batch, read_blobs(git, submodules, wanted, rules.max_bytes), strict=True)
        files = [
            (key, data)
            for (key, name), data in read
            if isinstance(data, bytes) and not rules.refusal_of_bytes(name, data)
        ]
        seeds = root.repository.engines.parsers.run(
            take_seeds, path, files, languages, lane="bulk", check=check
        )
        store.add([each.record for each in seeds])
        if recipe:
            found = ((store.catalog.find(each.record.key), each.cards) for each in seeds if each.cards)
            store.add_vectors(recipe, Embedded({a: cards for a, cards in found if isinstance(a, int)}, {}))

    with ThreadPoolExecutor(worker_count(), "seed") as feeders:
        list(feeders.map(seed, range(0, len(new), _BATCH_FILES)))
    return sum(isinstance(store.catalog.find(key), int) for key in keys.values())


def take_seeds(path: str, files: Sequence[tuple[Key, bytes]], languages: frozenset[str]) -> list[Seed]:
    """In a worker: the records of those files for whose text the export has a structure that fits."""
    with contextlib.closing(Export(path)) as export:
        return [seed for key, data in files if (seed := _seed(export, key, data, languages))]


def _seed(export: Export, key: Key, data: bytes, languages: frozenset[str]) -> Seed | None:
    if key.language in DOCUMENT_LANGUAGES:
        return None
    text, encoding = decode(data, key.encoding)
    language, text_hash = key.language or language_in(text), hash_text(text)
    if (language if language in LANGUAGES else NO_GRAMMAR) not in languages:
        return None
    if not (found := export.analysis(text_hash, key.language)):
        return None
    parsed, cards = found
    definitions = [each for each in parsed.symbols if each.kind != HEADING]
    known = vetted(text, definitions, parsed.imports, parsed.facts) if parsed.facts else None
    analysis = analyze(text, key.language, parse=known is not None or language not in LANGUAGES, known=known)
    if known is None and analysis.language in LANGUAGES and not why_text_only(text, analysis.language):
        return None
    record = Record(key, encoding=encoding, text_hash=text_hash, analysis=pack(text, analysis))
    return Seed(record, cards if len(cards) == min(len(analysis.chunks), MAX_CHUNKS) else [])
