"""What a content store holds, kept in memory as arrays that views index by analysis id."""

import threading
from collections.abc import Iterable, Sequence, Set
from typing import Any, NamedTuple, NewType

import msgspec
import numpy as np

from whereat.protocol.reasons import Reason
from whereat.store.arrays import with_room
from whereat.store.listing import NameListing
from whereat.store.reader import ContentReader, is_current, joined
from whereat.store.records import Key
from whereat.store.vectors import Recipe, VectorTable

# `language` and `note` are places in WORDS. Row 0 is all zeros, and stands for a file with no analysis.
ANALYSIS = np.dtype(
    [(name, np.int32) for name in ("content", "size", "symbols", "first_chunk", "chunks", "language", "note")]
)
WORDS: list[str] = [""]
_words_lock = threading.Lock()

AnalysisId = NewType("AnalysisId", int)
# What the store knows of a key: its analysis, or why its blob has none, or None if it is new.
Lookup = AnalysisId | Reason | None
# A blob, the encoding that was asked for, and its content's id or the stored words of a `Reason`.
BlobRow = tuple[bytes, str, int | str]
# id, content, hint, language, note, size, symbols, chunks
AnalysisRow = tuple[int, int, str, str, str, int, int, bytes]


class _Columns(NamedTuple):
    """Some analyses in the order of their ids: the fields of `AnalysisRow`, with the chunks end to end."""

    ids: Sequence[AnalysisId]
    contents: Sequence[int]
    hints: Sequence[str]
    languages: Sequence[str]
    notes: Sequence[str]
    sizes: Sequence[int]
    symbols: Sequence[int]
    chunk_bytes: Sequence[int]
    chunks: bytes


def _stored(reader: ContentReader) -> _Columns | None:
    """A column at a time, which is quicker than a row for each analysis."""
    names = "id", "content", "hint", "language", "note", "size", "symbols", "length(chunks)"
    sql = f"""SELECT {", ".join(f"json_group_array({name})" for name in names)}, {joined("chunks")}
              FROM (SELECT * FROM analyses NOT INDEXED WHERE {is_current()} ORDER BY id)"""
    [(*columns, chunks)] = reader.rows(sql)
    found = _Columns._make([*map(msgspec.json.decode, columns), chunks or b""])
    return found if found.ids else None


def _blob_key(blob: bytes, asked: str) -> bytes:
    return blob + asked.encode()


def word_code(word: str) -> int:
    with _words_lock:
        if word not in WORDS:
            WORDS.append(word)
        return WORDS.index(word)


class Catalog:
    """Only the writer adds to it, and only what is committed. Collection replaces it as a whole."""

    def __init__(self, reader: ContentReader) -> None:
        self.reader = reader
        self.analyses = np.zeros(1, ANALYSIS)
        self.chunk_counts = np.zeros(1, np.int32)
        self.chunks = np.zeros((0, 3), np.int32)
        self.chunk_count = 0
        self.newest = 0
        self.names = NameListing()
        # Analyses that a collection means to delete.
        self.retired: set[int] = set()
        self.lock = threading.Lock()
        self._vectors: VectorTable | None = None
        self._by_content: dict[tuple[int, str], AnalysisId] = {}
        self.trigrams_to: int = reader.rows("SELECT value FROM meta WHERE key = 'trigrams_to'")[0][0]
        # By `_blob_key`.
        self._blobs: dict[bytes, int | str] = dict(
            reader.rows("SELECT CAST(blob || asked AS BLOB), coalesce(content, reason) FROM blobs")
        )
        if stored := _stored(reader):
            self._add_analyses(stored)

    def find(self, key: Key) -> Lookup:
        content = self._blobs.get(_blob_key(key.blob, key.encoding))
        if isinstance(content, int):
            return self._by_content.get((content, key.language))
        return Reason(content) if content else None

    def analyses_of(self, keys: Iterable[Key]) -> list[AnalysisId | None]:
        """As `find`, with None for a reason too. It takes a third of the time, which a restart feels."""
        blobs: dict[bytes, Any] = self._blobs
        content_of, analysis_of = blobs.get, self._by_content.get
        return [analysis_of((content_of(blob + asked.encode(), 0), hint)) for blob, asked, hint in keys]

    def size_and_note(self, analysis: int) -> tuple[int, str]:
        return int(self.analyses["size"][analysis]), WORDS[int(self.analyses["note"][analysis])]

    def set_note(self, analysis: int, note: str) -> None:
        with self.lock:
            self.analyses["note"][analysis] = word_code(note)

    def retire(self, analyses: Set[int]) -> None:
        """From now on `find` gives none of these, so that no index takes up one that is being deleted."""
        with self.lock:
            self.retired |= analyses
            self._by_content = {key: kept for key, kept in self._by_content.items() if kept not in analyses}

    def revive(self, analysis: AnalysisId, content: int, hint: str) -> None:
        """Take back the retirement of an analysis that is still stored, and is needed again."""
        with self.lock:
            if analysis in self.retired:
                self.retired.remove(analysis)
                self._by_content[content, hint] = analysis

    def add(self, blobs: Sequence[BlobRow], analyses: Sequence[AnalysisRow]) -> None:
        if analyses:
            *columns, chunks = zip(*analyses, strict=True)
            with self.lock:
                self._add_analyses(_Columns._make([*columns, list(map(len, chunks)), b"".join(chunks)]))
        self._blobs.update((_blob_key(blob, asked), content) for blob, asked, content in blobs)

    def _add_analyses(self, added: _Columns) -> None:
        ids, languages, notes = added.ids, added.languages, added.notes
        codes = {word: word_code(word) for word in {*languages, *notes}}
        spans = np.frombuffer(added.chunks, "<i4").reshape(-1, 3)
        rows = np.zeros(len(ids), ANALYSIS)
        rows["content"], rows["size"], rows["symbols"] = added.contents, added.sizes, added.symbols
        rows["language"], rows["note"] = [codes[word] for word in languages], [codes[word] for word in notes]
        rows["chunks"] = np.array(added.chunk_bytes) // 12
        rows["first_chunk"] = self.chunk_count + np.cumsum(rows["chunks"]) - rows["chunks"]
        self.chunks = with_room(self.chunks, self.chunk_count + len(spans))
        self.chunks[self.chunk_count : self.chunk_count + len(spans)] = spans
        self.chunk_count += len(spans)
        self.analyses = with_room(self.analyses, ids[-1] + 1)
        self.analyses[places := np.array(ids)] = rows
        self.chunk_counts = with_room(self.chunk_counts, ids[-1] + 1)
        self.chunk_counts[places] = rows["chunks"]
        self.newest = ids[-1]
        if self._vectors:
            self._vectors.fit(self.analyses, self.chunk_count)
        self._by_content.update(zip(zip(added.contents, added.hints, strict=True), ids, strict=True))

    @property
    def has_read_vectors(self) -> bool:
        return self._vectors is not None

    def vectors(self, recipe: Recipe) -> VectorTable:
        """The vectors of one model, read on first use."""
        if (table := self._vectors) and table.recipe == recipe:
            return table
        with self.lock:
            if not self._vectors or self._vectors.recipe != recipe:
                self._vectors = VectorTable(recipe, self.reader, self.analyses, self.chunk_count)
            return self._vectors
