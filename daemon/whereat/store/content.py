"""The content store: all that follows from a file's text, written once for every branch and worktree."""

import contextlib
import threading
from collections.abc import Iterator, Mapping, Sequence

import apsw
import numpy as np

from whereat.analysis import digests
from whereat.store import database, listing, postings, schema
from whereat.store.catalog import AnalysisRow, BlobRow, Catalog
from whereat.store.compression import decompressed
from whereat.store.memo import Memo, SpareMemo
from whereat.store.reader import ContentReader, is_current
from whereat.store.records import Embedded, PackedAnalysis, PackedUses, Record
from whereat.store.vectors import Recipe

_DERIVED_BYTES = 24 * 1024 * 1024
_CARRIED_VALUES = 6
_MERGE_PAGES = 64
_TRIGRAM_BATCH_BYTES = 48 * 1024


class ContentStore:
    """The one writer of `content.db`. Its transactions are short, and readers never wait for them."""

    def __init__(self, path: str, read_only: bool = False) -> None:
        """An analysis with another digest than its language has now is not read, and is collected."""
        self.path = path
        self.derived = SpareMemo(_DERIVED_BYTES)
        # What the latest views of saved files leave for the next, whatever paths those have.
        self.carried = Memo(_CARRIED_VALUES)
        self._lock = threading.RLock()
        self._connection = (
            database.open_reader(path) if read_only else database.open_writer(path, schema.CONTENT)
        )
        self.reader = ContentReader(path, self._connection if path == database.IN_MEMORY else None)
        try:
            self.identity: str = self.reader.rows("SELECT value FROM meta WHERE key = 'identity'")[0][0]
            self.catalog = Catalog(self.reader)
            # The analyses that still lack their uses. A reader is never sent one, and would not see them go.
            self.drafts = set[int]() if read_only else self.reader.drafts()
        except BaseException:
            self.close()
            raise

    @contextlib.contextmanager
    def writing(self) -> Iterator[apsw.Connection]:
        """The writer's connection, for this thread alone."""
        with self._lock:
            yield self._connection
            database.bound_wal(self._connection)

    def add(self, records: Sequence[Record]) -> None:
        blobs: list[BlobRow] = []
        analyses: list[AnalysisRow] = []
        terms: list[tuple[int, str]] = []
        with self.writing() as db:
            with db:
                for record in records:
                    content = self._add_content(record, analyses, terms)
                    if content and self.catalog.retired:
                        self._revive(content, record.key.language)
                    if content or record.reason:
                        row = (record.key.blob, record.key.encoding, content, record.encoding, record.reason)
                        if record.is_lasting:
                            db.execute("INSERT OR REPLACE INTO blobs VALUES (?, ?, ?, ?, ?)", row)
                        blobs.append((record.key.blob, record.key.encoding, content or record.reason))
                postings.add(db, terms, self.catalog)
            # First, so that no view has a draft that is not known as one.
            if analyses and any(record.analysis and not record.analysis.uses for record in records):
                sql = "SELECT analysis FROM drafts WHERE analysis >= ?"
                self.drafts.update([draft for (draft,) in db.execute(sql, (analyses[0][0],))])
            self.catalog.add(blobs, analyses)

    def complete(self, drafts: Mapping[int, PackedUses | str]) -> None:
        """Give drafts their uses, or a note that says why they get none."""
        with self.writing() as db:
            with db:
                for analysis, uses in drafts.items():
                    db.execute("DELETE FROM drafts WHERE analysis = ?", (analysis,))
                    if isinstance(uses, str):
                        db.execute("UPDATE analyses SET note = ? WHERE id = ?", (uses, analysis))
                        self.catalog.set_note(analysis, uses)
                    # It may have been collected meanwhile.
                    elif db.changes():
                        self._add_uses(analysis, uses)
            self.drafts.difference_update(drafts)

    def _revive(self, content: int, hint: str) -> None:
        """No worker analyses a stored text again, even if its collection is under way or has failed."""
        sql = f"SELECT id FROM analyses WHERE content = ? AND hint = ? AND {is_current()}"
        if analysis := self._connection.execute(sql, (content, hint)).get:
            self.catalog.revive(analysis, content, hint)

    def _add_content(
        self, record: Record, analyses: list[AnalysisRow], terms: list[tuple[int, str]]
    ) -> int | None:
        db, packed = self._connection, record.analysis
        content: int | None = db.execute("SELECT id FROM contents WHERE hash = ?", (record.text_hash,)).get
        if packed is None:
            return content
        if content is None:
            db.execute("INSERT INTO contents(hash, text) VALUES (?, ?)", (record.text_hash, packed.text))
            content = db.last_insert_rowid()
        row = (content, record.key.language, packed.language, packed.note, packed.size, packed.symbol_count)
        db.execute(
            """INSERT OR IGNORE INTO analyses(content, hint, language, note, size, symbols, chunks, version)
               VALUES (?, ?, ?, ?, ?, ?, ?, ?)""",
            (*row, packed.chunks, digests.digest_of(packed.language)),
        )
        if db.changes():
            analyses.append((db.last_insert_rowid(), *row, packed.chunks))
            terms += enumerate(packed.terms, db.last_insert_rowid() << schema.CHUNK_BITS)
            self._add_parts(db.last_insert_rowid(), packed)
        return content

    def _add_parts(self, analysis: int, packed: PackedAnalysis) -> None:
        db = self._connection
        db.executemany(
            "INSERT INTO symbols VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            [(rowid, *symbol) for rowid, symbol in enumerate(packed.symbols, analysis << schema.SYMBOL_BITS)],
        )
        if packed.uses:
            self._add_uses(analysis, packed.uses)
        else:
            db.execute("INSERT INTO drafts VALUES (?)", (analysis,))

    def _add_uses(self, analysis: int, uses: PackedUses) -> None:
        for sql, value in (
            ("INSERT INTO names(rowid, tokens) VALUES (?, ?)", uses.names),
            ("INSERT INTO imports VALUES (?, ?)", uses.imports),
            ("INSERT INTO facts VALUES (?, ?)", uses.facts),
        ):
            if value:
                self._connection.execute(sql, (analysis, value))

    def add_vectors(self, recipe: Recipe, embedded: Embedded) -> None:
        with self.writing() as db:
            with db:
                db.executemany(
                    "INSERT OR IGNORE INTO vectors VALUES (?, ?, ?)",
                    [(key, recipe.model_id, vector) for key, vector in embedded.vectors.items()],
                )
                db.executemany(
                    "INSERT OR REPLACE INTO cards SELECT id, ?2, ?3 FROM analyses WHERE id = ?1",
                    [(a, recipe.name, np.array(keys, "<i8").tobytes()) for a, keys in embedded.cards.items()],
                )
            table = self.catalog.vectors(recipe)
            with self.catalog.lock:
                table.add(embedded.cards, embedded.vectors)

    def tidy(self) -> bool:
        """One short step of the work that makes queries quicker. False when none is left."""
        return self.pack() or self.add_trigrams() or any(map(self.merge, schema.FULL_TEXT_TABLES))

    def load_names(self) -> None:
        """Read the stored list of symbol names, so that no query has to."""
        if self.reader.rows("SELECT 1 FROM name_lists WHERE last IS NULL"):
            listing.name_lists(self.catalog)

    def pack(self) -> bool:
        with self.writing() as db:
            return listing.pack_some(db, self.catalog) or postings.pack_some(db, self.catalog)

    def merge(self, table: str, into_one: bool = False) -> bool:
        """Merge a few pages of an FTS5 table's segments; `into_one` starts on all. False if none was due."""
        with self.writing() as db:
            before = db.total_changes()
            pages = -_MERGE_PAGES if into_one else _MERGE_PAGES
            db.execute(f"INSERT INTO {table}({table}, rank) VALUES ('merge', ?)", (pages,))
            return db.total_changes() - before > 1

    def add_trigrams(self) -> bool:
        with self.writing() as db:
            last, size = self.catalog.trigrams_to, 0
            with db:
                sql = "SELECT id, text FROM contents WHERE id > ? ORDER BY id LIMIT 1"
                while size < _TRIGRAM_BATCH_BYTES and (row := db.execute(sql, (last,)).get):
                    last, size = row[0], size + len(row[1])
                    # The tokenizer would stop at a NUL.
                    text = decompressed(row[1]).replace(b"\0", b"\n")
                    db.execute("INSERT INTO trigrams(rowid, text) VALUES (?, CAST(? AS TEXT))", (last, text))
                if size:
                    db.execute("UPDATE meta SET value = ? WHERE key = 'trigrams_to'", (last,))
            self.catalog.trigrams_to = last
            return size > 0

    def checkpoint(self) -> None:
        """Move the WAL into the file, and empty it."""
        with self._lock:
            database.checkpoint(self._connection)

    def free_caches(self) -> None:
        """Those of SQLite. The system keeps the same pages for as long as it has room."""
        self.reader.close_idle()
        with self._lock:
            self._connection.release_memory()

    def close(self) -> None:
        with self._lock:
            self.reader.close()
            self._connection.close()
