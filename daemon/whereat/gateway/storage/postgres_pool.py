"""An answer pool in PostgreSQL. Each has a table of vectors, so that its HNSW index needs no filter."""

import contextlib
import hashlib
import time
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence

import msgspec

from whereat.gateway.storage.database import Database, Run
from whereat.pool import wording
from whereat.pool.entries import Entry, decode, encode
from whereat.pool.storage import SHORTLIST, Outcome, Usage, Vector, size_class
from whereat.pool.text import host_of


class PostgresStore:
    """A `Store`."""

    def __init__(self, database: Database, name: str) -> None:
        self._database, self._run = database, database.run
        self._run("INSERT INTO pools (name) VALUES (?) ON CONFLICT DO NOTHING", name)
        [(self._pool,)] = self._run("SELECT number FROM pools WHERE name = ?", name)
        self._vectors = f"pool_vectors_{self._pool}"

    def put(self, entries: Sequence[Entry]) -> int:
        with self._writing() as (run, growth):
            added = self._insert(run, growth, entries)
            return len(added) + sum(self._replace(run, growth, e) for e in entries if encode(e) not in added)

    def get(self, entry: str) -> Entry | None:
        return next(iter(self._select(self._run, "AND id = ANY(?)", _ids([entry]))), None)

    def entries(self, limit: int, offset: int = 0) -> list[Entry]:
        return self._select(
            self._run, "ORDER BY created_at DESC, number DESC LIMIT ? OFFSET ?", limit, offset
        )

    def forget(self, entries: Collection[str] | None) -> int:
        with self._writing() as (run, growth):
            if entries is not None:
                return self._delete(run, growth, "id = ANY(?)", _ids(entries))
            run("DELETE FROM pool_rejections WHERE pool = ?", self._pool)
            return self._delete(run, growth, "TRUE")

    def lookup(self, key: str, signature: str, limit: int) -> list[Entry]:
        clause = "AND (key = ? OR signature = ?) ORDER BY key = ? DESC, created_at DESC LIMIT ?"
        return self._select(self._run, clause, _digest(key), _digest(signature), _digest(key), limit)

    def nearest(self, model: str, vector: Vector, limit: int) -> list[tuple[Entry, float]]:
        if self._model(self._run) != model:
            return []
        rows = self._run(
            f"""
            SELECT record, distance FROM (
                SELECT entry, vector <=> ?::halfvec AS distance FROM (
                    SELECT entry, vector FROM {self._vectors}
                    ORDER BY signs <~> binary_quantize(?::halfvec) LIMIT {SHORTLIST}
                ) shortlist ORDER BY distance LIMIT ?
            ) best JOIN pool_entries ON number = entry ORDER BY distance
            """,
            *[_literal(vector)] * 2,
            limit,
        )
        return [(decode(record), 1 - distance) for record, distance in rows]

    def unembedded(self, model: str, limit: int) -> list[Entry]:
        condition = "AND NOT embedded" if self._model(self._run) == model else ""
        return self._select(self._run, f"{condition} ORDER BY created_at DESC LIMIT ?", limit)

    def put_vectors(self, model: str, vectors: Mapping[str, Vector]) -> None:
        with self._writing() as (run, _):
            if vectors and self._model(run) != model:
                self._start_vectors(run, model, len(next(iter(vectors.values()))))
            claim = "UPDATE pool_entries SET embedded = TRUE WHERE pool = ? AND id = ANY(?) AND NOT embedded"
            if claimed := run(f"{claim} RETURNING number, id", self._pool, list(vectors)):
                run(
                    f"INSERT INTO {self._vectors} (entry, vector)"
                    " SELECT entry, vector::halfvec FROM unnest(?::bigint[], ?::text[]) new (entry, vector)",
                    [number for number, _ in claimed],
                    [_literal(vectors[entry]) for _, entry in claimed],
                )

    def reject(self, pairs: Collection[tuple[str, str]]) -> None:
        with self._writing() as (run, _):
            for key, other in pairs:
                insert = "INSERT INTO pool_rejections VALUES (?, ?, ?) ON CONFLICT DO NOTHING"
                run(insert, self._pool, _digest(key), other)

    def rejected(self, key: str) -> set[str]:
        rows = self._run(
            "SELECT other FROM pool_rejections WHERE pool = ? AND key = ?", self._pool, _digest(key)
        )
        return {other for (other,) in rows}

    def click(self, entry: str, source: str) -> None:
        self._run(
            "INSERT INTO pool_clicks SELECT number, ?, ?, ? FROM pool_entries WHERE pool = ? AND id = ?",
            *(source, host_of(source), time.time(), self._pool, entry),
        )

    def clicks(self, entries: Collection[str]) -> dict[str, Counter[str]]:
        counts = defaultdict[str, Counter[str]](Counter)
        for entry, source, count in self._run(
            "SELECT id, source, count(*) FROM pool_entries JOIN pool_clicks ON entry = number"
            " WHERE pool = ? AND id = ANY(?) GROUP BY id, source",
            *(self._pool, list(entries)),
        ):
            counts[entry][source] = count
        return counts

    def tally(self, outcome: Outcome) -> None:
        [(entries,)] = self._run("SELECT entries FROM pools WHERE number = ?", self._pool)
        self._run(
            "INSERT INTO pool_tallies VALUES (?, ?, ?, 1)"
            " ON CONFLICT (pool, size, outcome) DO UPDATE SET count = pool_tallies.count + 1",
            *(self._pool, size_class(entries), outcome),
        )

    def usage(self) -> Usage:
        # Not the size of `pool_entries`, which would tell of other namespaces' pools.
        [(entries, size)] = self._run(
            "SELECT entries, bytes + coalesce(pg_total_relation_size(to_regclass(?)), 0)"
            " FROM pools WHERE number = ?",
            *(self._vectors, self._pool),
        )
        rows = self._run("SELECT size, outcome, count FROM pool_tallies WHERE pool = ?", self._pool)
        return Usage(entries, size, {(at, outcome): count for at, outcome, count in rows})

    def close(self) -> None:
        """The connections are the database's."""

    @contextlib.contextmanager
    def _writing(self) -> Iterator[tuple[Run, Counter[str]]]:
        """One writer at a time in each pool. What it adds to `growth` goes into the pool's totals."""
        with self._database.transaction() as run:
            run("SELECT FROM pools WHERE number = ? FOR NO KEY UPDATE", self._pool)
            yield run, (growth := Counter[str]())
            if growth:
                update = "UPDATE pools SET entries = entries + ?, bytes = bytes + ? WHERE number = ?"
                run(update, growth["entries"], growth["bytes"], self._pool)

    def _select(self, run: Run, clause: str, *values: object) -> list[Entry]:
        rows = run(f"SELECT record FROM pool_entries WHERE pool = ? {clause}", self._pool, *values)
        return [decode(record) for (record,) in rows]

    def _insert(self, run: Run, growth: Counter[str], entries: Sequence[Entry]) -> set[str]:
        """Add those whose id and question are both new, and return their records."""
        rows = run(
            "INSERT INTO pool_entries (pool, id, key, signature, created_at, record) SELECT ?, *"
            " FROM unnest(?::text[], ?::bytea[], ?::bytea[], ?::float8[], ?::text[])"
            " ON CONFLICT DO NOTHING RETURNING record",
            self._pool,
            [entry.id for entry in entries],
            [_digest(wording.key(entry.question)) for entry in entries],
            [_digest(wording.signature(entry.question)) for entry in entries],
            [float(entry.created_at) for entry in entries],
            list(map(encode, entries)),
        )
        growth.update(entries=len(rows), bytes=sum(len(record.encode()) for (record,) in rows))
        return {record for (record,) in rows}

    def _replace(self, run: Run, growth: Counter[str], entry: Entry) -> bool:
        for old in self._select(run, "AND id = ?", entry.id):
            if not entry.completes(old):
                return False
            record = encode(entry)
            run("UPDATE pool_entries SET record = ? WHERE pool = ? AND id = ?", record, self._pool, entry.id)
            growth.update(bytes=len(record.encode()) - len(encode(old).encode()))
            return True
        key = _digest(wording.key(entry.question))
        self._delete(run, growth, "key = ? AND created_at <= ?", key, entry.created_at)
        return bool(self._insert(run, growth, [entry]))

    def _delete(self, run: Run, growth: Counter[str], condition: str, *values: object) -> int:
        delete = f"DELETE FROM pool_entries WHERE pool = ? AND {condition} RETURNING octet_length(record)"
        gone = run(delete, self._pool, *values)
        growth.update(entries=-len(gone), bytes=-sum(size for (size,) in gone))
        return len(gone)

    def _model(self, run: Run) -> object:
        return run("SELECT model FROM pools WHERE number = ?", self._pool)[0][0]

    def _start_vectors(self, run: Run, model: str, dimension: int) -> None:
        run(f"""
            DROP TABLE IF EXISTS {self._vectors};
            CREATE TABLE {self._vectors} (
                entry BIGINT PRIMARY KEY REFERENCES pool_entries ON DELETE CASCADE,
                vector halfvec({dimension}) NOT NULL,
                signs bit({dimension}) GENERATED ALWAYS AS (binary_quantize(vector)) STORED
            );
            CREATE INDEX ON {self._vectors} USING hnsw (signs bit_hamming_ops)
        """)
        run("UPDATE pool_entries SET embedded = FALSE WHERE pool = ? AND embedded", self._pool)
        run("UPDATE pools SET model = ? WHERE number = ?", model, self._pool)


def _digest(text: str) -> bytes:
    return hashlib.blake2b(text.encode(), digest_size=16).digest()


def _literal(vector: Vector) -> str:
    return msgspec.json.encode(vector.astype(float).round(5).tolist()).decode()


def _ids(given: Collection[str]) -> list[str]:
    """Those that could be an entry's: PostgreSQL refuses even to look for a NUL."""
    return [entry for entry in given if entry.isalnum()]
