"""`history.db`: what has been read of a repository's commits, on all branches.

A commit never changes, so nothing here goes stale. A query starts from a tip, and uses only its ancestors.
"""

import hashlib
import json
import os
import struct
import threading
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal

import msgpack
import numpy as np
import zstandard

from whereat.protocol.errors import WhereatError
from whereat.store import database
from whereat.store.arrays import Ints, Mask
from whereat.store.commit_graph import CommitGraph
from whereat.store.commit_tables import CommitTable, CommitVectors
from whereat.store.history_schema import COUNT_BITS, MIGRATIONS, Field, Names, Postings, Words
from whereat.store.memo import Memo

Tier = Literal["words", "names", "vectors"]

_KEPT_BYTES = 24 * 1024 * 1024
_VALUES_DERIVED = 4
_AMONG = "IN (SELECT value FROM json_each(?))"


class HistoryStore:
    def __init__(self, path: str) -> None:
        self.path = path
        self.closed = False
        # Values that stay right as commits are added.
        self.derived = Memo(_VALUES_DERIVED)
        self._writer = database.open_writer(path, MIGRATIONS)
        self._readers = database.Readers(path)
        # For one transaction, and the arrays that mirror it.
        self._writing = threading.RLock()
        self._graph: CommitGraph | None = None
        self._table: CommitTable | None = None
        self._vectors: CommitVectors | None = None
        self._kept_bytes: int | None = None

    def close(self) -> None:
        with self._writing:
            self.closed = True
            self._readers.close()
            self._writer.close()

    def setting(self, name: str) -> str | None:
        return next(
            (value for (value,) in self._rows("SELECT value FROM settings WHERE name = ?", name)), None
        )

    def set(self, name: str, value: str) -> None:
        with self._writing:
            self._writer.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", (name, value))

    # The graph.

    @property
    def graph(self) -> CommitGraph:
        if self._graph is None:
            with self._writing:
                rows = self._rows("SELECT time, parents FROM commits ORDER BY number")
                commits = [(time, memoryview(parents).cast("i").tolist()) for time, parents in rows]
                self._graph = CommitGraph.empty().extended(commits)
        return self._graph

    def numbers(self, ids: Iterable[str]) -> dict[str, int]:
        """Of those commits that are in `graph`."""
        sql = "SELECT value, number FROM json_each(?) JOIN commits ON commits.id = unhex(value)"
        count = len(self.graph)
        return {id: number for id, number in self._rows(sql, json.dumps(list(ids))) if number < count}

    def ids(self, numbers: Sequence[int]) -> list[str]:
        found = dict(self._rows(f"SELECT number, id FROM commits WHERE number {_AMONG}", json.dumps(numbers)))
        return [found[number].hex() for number in numbers]

    def add_commits(self, commits: Sequence[tuple[str, int, list[str]]]) -> None:
        """Each with its time and its parents, which are here already or come before it."""
        with self._writing:
            graph = self.graph
            named = {id for commit, _, parents in commits for id in (commit, *parents)} if len(graph) else ()
            numbers, added = self.numbers(named), []
            rows: list[tuple[int, bytes, int, bytes]] = []
            for commit, time, parents in commits:
                if commit not in numbers:
                    numbers[commit] = number = len(graph) + len(rows)
                    added.append((time, known := [numbers[each] for each in parents if each in numbers]))
                    rows.append((number, bytes.fromhex(commit), time, _packed(known)))
            with self._writer:
                self._writer.executemany("INSERT INTO commits VALUES (?, ?, ?, ?)", rows)
            self._graph = graph.extended(added)

    # Words and names.

    @property
    def table(self) -> CommitTable:
        """It has room for all of a `graph` that was taken before it."""
        if self._table is None or len(self._table) < len(self.graph):
            with self._writing:
                self._table = self._table or self._load_table()
                self._table.fit(len(self.graph))
        return self._table

    def _load_table(self) -> CommitTable:
        table = CommitTable(len(self.graph))
        table.paths.add(os.fsdecode(name) for (name,) in self._rows("SELECT name FROM paths ORDER BY number"))
        authors = self._rows("SELECT identity FROM authors ORDER BY number")
        table.authors.add(os.fsdecode(identity) for (identity,) in authors)
        table.note_words(self._rows("SELECT * FROM words"))
        table.note_names(self._rows("SELECT number, length, removed IS NULL FROM names"))
        return table

    def add_words(self, commits: Sequence[Words], postings: Postings) -> None:
        with self._writing:
            table = self.table
            paths = table.paths.unknown(path for each in commits for path in each.paths)
            authors = table.authors.unknown(each.author for each in commits)
            path_numbers, author_numbers = table.paths.numbers | paths, table.authors.numbers | authors
            rows = [
                (number, author_numbers[author], *lengths, _packed([path_numbers[path] for path in changed]))
                for number, author, lengths, changed in commits
            ]
            with self._writer:
                for name, new in (("paths", paths), ("authors", authors)):
                    pairs = ((number, os.fsencode(text)) for text, number in new.items())
                    self._writer.executemany(f"INSERT INTO {name} VALUES (?, ?)", pairs)
                self._writer.executemany("INSERT INTO words VALUES (?, ?, ?, ?, ?, ?)", rows)
                self._writer.executemany("INSERT INTO postings VALUES (?, ?, ?, ?)", postings)
            table.paths.add(paths)
            table.authors.add(authors)
            table.note_words(rows)
            database.bound_wal(self._writer)

    def add_names(self, commits: Sequence[Names], postings: Postings) -> None:
        with self._writing:
            table = self.table
            with self._writer:
                self._writer.executemany("INSERT INTO names VALUES (?, ?, ?)", commits)
                self._writer.executemany("INSERT INTO postings VALUES (?, ?, ?, ?)", postings)
            table.note_names([(number, length, removed is None) for number, length, removed in commits])
            database.bound_wal(self._writer)

    def changed_paths(self, numbers: Sequence[int]) -> list[list[str]]:
        """For commits whose words have been read."""
        rows = dict(self._rows(f"SELECT number, paths FROM words WHERE number {_AMONG}", json.dumps(numbers)))
        names = self.table.paths.names
        return [[names[path] for path in np.frombuffer(rows[number], "<i4").tolist()] for number in numbers]

    def postings(self, term: str) -> dict[Field, tuple[Ints, Ints]]:
        """For each field that has a term: the commits, and how often each has it there."""
        blobs: dict[int, list[bytes]] = {}
        for field, packed in self._rows("SELECT field, packed FROM postings WHERE term = ?", term):
            blobs.setdefault(field, []).append(packed)
        joined = {
            field: np.frombuffer(b"".join(each), "<u4").astype(np.intp) for field, each in blobs.items()
        }
        return {Field(f): (each >> COUNT_BITS, each & (1 << COUNT_BITS) - 1) for f, each in joined.items()}

    def removing(self, mark: bytes) -> list[int]:
        """The commits that may have taken a word out of code."""
        return [number for (number,) in self._rows("SELECT number FROM names WHERE instr(removed, ?)", mark)]

    # Vectors.

    def vectors(self, model: str) -> CommitVectors:
        """One model's are kept. Asking for another's drops them."""
        if self._vectors is None or self._vectors.model != model:
            with self._writing:
                if self.setting("model") != model:
                    with self._writer:
                        self._writer.execute("DELETE FROM vectors")
                        self.set("model", model)
                if self._vectors is None or self._vectors.model != model:
                    loaded = CommitVectors(model)
                    loaded.add(dict(self._rows("SELECT number, vector FROM vectors")))
                    self._vectors = loaded
        return self._vectors

    def add_vectors(self, model: str, vectors: Mapping[int, bytes]) -> None:
        with self._writing:
            if self._vectors and self._vectors.model == model:
                with self._writer:
                    self._writer.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", vectors.items())
                self._vectors.add(vectors)
                database.bound_wal(self._writer)

    def done(self, tier: Tier, count: int) -> Mask:
        """Which of the first `count` commits a tier has read."""
        if tier == "vectors":
            return self._vectors.has(count) if self._vectors else np.zeros(count, np.bool_)
        return (self.table.has_words if tier == "words" else self.table.has_names)[:count].copy()

    # Results that are kept.

    def kept(self, key: object) -> Any:
        """The value of a key, with tuples for lists, or None. A key is anything with a stable `repr`."""
        for (value,) in self._rows("SELECT value FROM kept WHERE key = ?", _hashed(key)):
            data = zstandard.decompress(value) if value.startswith(zstandard.FRAME_HEADER) else value
            return msgpack.unpackb(data, use_list=False, unicode_errors="surrogateescape")
        return None

    def keep(self, values: Iterable[tuple[object, Sequence[object]]]) -> None:
        packed = ((key, msgpack.packb(value, unicode_errors="surrogateescape")) for key, value in values)
        rows = [(_hashed(key), zstandard.compress(data, 1) if data[500:] else data) for key, data in packed]
        with self._writing:
            self._check_open()
            with self._writer:
                self._writer.executemany("INSERT OR REPLACE INTO kept(key, value) VALUES (?, ?)", rows)
                self._bound_kept(sum(len(value) for _, value in rows))

    def _bound_kept(self, added: int) -> None:
        if self._kept_bytes is None or self._kept_bytes + added > _KEPT_BYTES:
            self._kept_bytes, added = (
                int(self._writer.execute("SELECT total(length(value)) FROM kept").get),
                0,
            )
        self._kept_bytes += added
        if self._kept_bytes > _KEPT_BYTES:
            older_half = "SELECT (min(number) + max(number)) / 2 FROM kept"
            self._writer.execute(f"DELETE FROM kept WHERE number <= ({older_half})")
            self._kept_bytes = None

    def _rows(self, sql: str, *bindings: object) -> list[Any]:
        self._check_open()
        return self._readers.rows(sql, bindings)

    def _check_open(self) -> None:
        """Another store may have the path by now, with other numbers."""
        if self.closed:
            raise WhereatError("unloaded", "The history was unloaded during the request.", "Try again.")


def _packed(numbers: list[int]) -> bytes:
    return struct.pack(f"<{len(numbers)}i", *numbers)


def _hashed(key: object) -> bytes:
    return hashlib.sha256(ascii(key).encode()).digest()[:16]
