"""Reads where terms are, and packs the postings of common terms, which FTS5 would give one row at a time.

`terms` always has every posting. A row of `common_terms` has one term's up to the analysis `packed_to`, and
`late_terms` repeats the chunks that came after it. When those grow many, both are emptied and packed anew.
"""

import json
from collections.abc import Sequence

import apsw
import numpy as np
import zstandard

from whereat.store.arrays import Ints
from whereat.store.catalog import Catalog
from whereat.store.compression import decompressed
from whereat.store.reader import ContentReader, ids_in
from whereat.store.schema import CHUNK_BITS

# A posting is one number: its chunk's rowid, shifted, plus how often the chunk has the term.
COUNT_BITS = 16

_COMMON = 128
_FEWEST_CHUNKS = 2048
_LATE_SHARE = 50
_POSTINGS_IN_A_STEP = 50_000


def _postings_in(table: str) -> str:
    return f"""(
        SELECT group_concat(
            doc << {COUNT_BITS} | min(substr(p.term, length(value) + 2) + 0, {(1 << COUNT_BITS) - 1}))
        FROM {table} p WHERE p.term > value || '.' AND p.term < value || '/')"""


_READ = f"""
    SELECT packed, iif(packed IS NULL, {_postings_in("term_postings")}, {_postings_in("late_postings")})
    FROM json_each(?) LEFT JOIN common_terms ON term = value"""


def read(reader: ContentReader, terms: Sequence[str]) -> list[Ints]:
    """The postings of each term, of any branch and in no order."""
    return [
        np.concatenate([np.frombuffer(decompressed(packed), "<i8").cumsum(), ids_in(others)])
        if packed
        else ids_in(others)
        for packed, others in reader.rows(_READ, (json.dumps(terms),))
    ]


def add(db: apsw.Connection, rows: Sequence[tuple[int, str]], catalog: Catalog) -> None:
    """Store the rowids and tokens of new chunks, in the caller's transaction."""
    db.executemany("INSERT INTO terms(rowid, tokens) VALUES (?, ?)", rows)
    if not (rows and _meta(db, "packed_to")):
        return
    late = _meta(db, "late_chunks") + len(rows)
    if late > max(_FEWEST_CHUNKS, catalog.chunk_count // _LATE_SHARE):
        db.execute("DELETE FROM common_terms; INSERT INTO late_terms(late_terms) VALUES ('delete-all')")
        db.execute("DELETE FROM meta WHERE key IN ('packed_to', 'late_chunks', 'packing_after')")
    else:
        db.executemany("INSERT INTO late_terms(rowid, tokens) VALUES (?, ?)", rows)
        db.execute("INSERT OR REPLACE INTO meta VALUES ('late_chunks', ?)", (late,))


def pack_some(db: apsw.Connection, catalog: Catalog) -> bool:
    """Pack the next common terms in the alphabet. False when none is left."""
    if not _meta(db, "packed_to"):
        if catalog.chunk_count < _FEWEST_CHUNKS:
            return False
        db.execute(
            "INSERT INTO meta VALUES ('packed_to', (SELECT max(id) FROM analyses)), ('packing_after', '')"
        )
    after = db.execute("SELECT value FROM meta WHERE key = 'packing_after'").get
    if after is None:
        return False
    common, last = _next_common(db, after)
    end = _meta(db, "packed_to") + 1 << CHUNK_BITS + COUNT_BITS
    sql = f"SELECT value, {_postings_in('term_postings')} FROM json_each(?)"
    rows = [(term, _packed(ids_in(listed), end)) for term, listed in db.execute(sql, (json.dumps(common),))]
    with db:
        db.executemany("INSERT INTO common_terms VALUES (?, ?)", rows)
        db.execute("UPDATE meta SET value = ? WHERE key = 'packing_after'", (last,))
    return True


def _packed(postings: Ints, end: int) -> bytes:
    gaps = np.diff(np.sort(postings[postings < end]), prepend=0)
    return zstandard.compress(gaps.astype("<i8").tobytes(), 1)


def _next_common(db: apsw.Connection, after: str) -> tuple[list[str], str | None]:
    """The common ones among some terms, and the last that was looked at, or None if that ends them."""
    common: list[str] = []
    term, chunks, work = "", 0, 0
    for token, count in db.execute("SELECT term, doc FROM term_counts WHERE term > ?", (after + "/",)):
        if (next_term := token.rpartition(".")[0]) != term:
            if work > _POSTINGS_IN_A_STEP:
                return common, term
            term, chunks = next_term, 0
        if chunks < _COMMON <= chunks + count:
            common.append(term)
        chunks += count
        work += count + 8
    return common, None


def _meta(db: apsw.Connection, key: str) -> int:
    return db.execute("SELECT value FROM meta WHERE key = ?", (key,)).get or 0
