"""Finds and deletes what no index names any more. Every transaction is short, and leaves a valid store.

An analysis that no index names is stamped with the time, and is unused once the grace period is over. The
caller retires those that no loaded index or live view holds, so that none is taken up while it is deleted.
One that a save needs again meanwhile, or after a failure, is revived and spared. Texts and vectors go with
the last analysis that had them.
"""

import json
import time
from collections.abc import Collection, Sequence

import numpy as np

from whereat.store.catalog import Catalog
from whereat.store.content import ContentStore
from whereat.store.reader import is_current
from whereat.store.schema import CHUNK_BITS, FULL_TEXT_TABLES, SYMBOL_BITS

# Within the grace period, unused text may be as large as the used, and at least this.
_UNUSED_BYTES = 64 * 1024 * 1024
_AT_ONCE = 64
_VACUUM_PAGES = 2048


def find_unused(store: ContentStore, blobs: Collection[bytes], grace_seconds: float) -> set[int]:
    """The analyses that none of `blobs` has had for the grace period, which this starts for others."""
    rows = store.reader.rows("SELECT blob, content FROM blobs")
    named = {content for blob, content in rows if blob in blobs}
    # An expired row is what holds on to the vectors, until its successor has taken them over.
    analyses = store.reader.rows(
        f"""SELECT id, content, size, unused_since, {is_current("old")} OR (
               id IN (SELECT analysis FROM cards) AND NOT EXISTS (
                   SELECT 1 FROM analyses new JOIN cards ON analysis = new.id
                   WHERE new.content = old.content AND {is_current("new")}))
           FROM analyses old ORDER BY id DESC"""
    )
    now, marks, unused = time.time(), list[tuple[float | None, int]](), set()
    room = max(_UNUSED_BYTES, sum(size for _, content, size, _, _ in analyses if content in named))
    for analysis, content, size, since, wanted in analyses:
        used = wanted and content in named
        if used == (since is not None):
            marks.append((None if used else now, analysis))
        if not used:
            room -= size
            if room < 0 or now - (since or now) >= grace_seconds:
                unused.add(analysis)
    with store.writing() as db, db:
        db.executemany("UPDATE analyses SET unused_since = ? WHERE id = ?", marks)
        skipped = [(blob,) for blob, content in rows if content is None and blob not in blobs]
        db.executemany("DELETE FROM blobs WHERE blob = ? AND content IS NULL", skipped)
    return unused


def delete(store: ContentStore, analyses: Sequence[int], keep_recipe: str | None) -> None:
    """Delete those of some analyses that are still retired, and the texts and vectors that only they had.

    With `keep_recipe`, the vectors of other models go too, where that one has replaced them.
    """
    for start in range(0, len(analyses), _AT_ONCE):
        with store.writing() as db, db:
            for analysis in analyses[start : start + _AT_ONCE]:
                if analysis in store.catalog.retired:
                    db.execute(_DELETE_ANALYSIS, {"id": analysis})
    with store.writing() as db:
        with db:
            db.execute("DELETE FROM blobs WHERE content NOT IN (SELECT id FROM contents)")
            db.execute(
                """DELETE FROM cards WHERE recipe != ?1
                   AND analysis IN (SELECT analysis FROM cards WHERE recipe = ?1)""",
                (keep_recipe,),
            )
        with db:
            named = b"".join(keys for (keys,) in store.reader.rows("SELECT keys FROM cards"))
            stored = np.array(store.reader.rows("SELECT key FROM vectors"), np.int64)
            unnamed = np.setdiff1d(stored, np.frombuffer(named, "<i8")).tolist()
            db.execute(
                "DELETE FROM vectors WHERE key IN (SELECT value FROM json_each(?))", (json.dumps(unnamed),)
            )
        store.catalog = Catalog(store.reader)
        store.drafts = store.reader.drafts()


_DELETE_ANALYSIS = f"""
    DELETE FROM terms WHERE rowid >= :id << {CHUNK_BITS} AND rowid < :id + 1 << {CHUNK_BITS};
    DELETE FROM late_terms WHERE rowid >= :id << {CHUNK_BITS} AND rowid < :id + 1 << {CHUNK_BITS};
    DELETE FROM symbols WHERE id >= :id << {SYMBOL_BITS} AND id < :id + 1 << {SYMBOL_BITS};
    DELETE FROM names WHERE rowid = :id;
    DELETE FROM imports WHERE analysis = :id;
    DELETE FROM facts WHERE analysis = :id;
    DELETE FROM drafts WHERE analysis = :id;
    DELETE FROM cards WHERE analysis = :id;
    DELETE FROM trigrams WHERE rowid = (
        SELECT content FROM analyses a WHERE id = :id
        AND NOT EXISTS (SELECT 1 FROM analyses WHERE content = a.content AND id != :id));
    DELETE FROM contents WHERE id = (
        SELECT content FROM analyses a WHERE id = :id
        AND NOT EXISTS (SELECT 1 FROM analyses WHERE content = a.content AND id != :id));
    DELETE FROM analyses WHERE id = :id
"""


def shrink(store: ContentStore, thoroughly: bool) -> None:
    """Hand free pages back to the file system; `thoroughly` first purges deleted rows from FTS5."""
    for table in FULL_TEXT_TABLES if thoroughly else ():
        store.merge(table, into_one=True)
        while store.merge(table):
            pass
    free = True
    while free:
        with store.writing() as db:
            db.execute(f"PRAGMA incremental_vacuum({_VACUUM_PAGES})").fetchall()
            free = db.pragma("freelist_count") > 0
    store.checkpoint()
