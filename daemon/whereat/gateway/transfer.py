"""Copies a pool from a SQLite file into the gateway's database."""

import contextlib
import os

from whereat.embedding import model
from whereat.embedding.embedder import Embedder
from whereat.pool import matching, wording
from whereat.pool.sqlite import SqliteStore
from whereat.pool.storage import Store
from whereat.protocol.errors import WhereatError

_BATCH = 500


def import_pool(path: str, target: Store) -> dict[str, int]:
    """Entries and their rejections. It can be run again: what is there already is skipped."""
    # Opening any other database as a pool would add a pool's tables to it.
    if not SqliteStore.holds_pool(path):
        hint = "A user's pool is pool.db in the data folder, and a gateway's are in gateway/pools there."
        raise WhereatError("bad_request", f"{path} is not a pool.", hint)
    seen = imported = 0
    with contextlib.closing(SqliteStore(os.path.realpath(path))) as source:
        while entries := source.entries(_BATCH, seen):
            seen, imported = seen + len(entries), imported + target.put(entries)
            keys = [wording.key(entry.question) for entry in entries]
            target.reject([(key, other) for key in keys for other in source.rejected(key)])
    # Without the model, the gateway embeds them bit by bit as questions come.
    if (settings := model.configured()).enabled and (files := model.locate(settings)):
        encoder = matching.Encoder(settings.identity, Embedder(files, settings).embed)
        while matching.embed_missing(target, encoder):
            pass
    return {"imported": imported, "skipped": seen - imported}
