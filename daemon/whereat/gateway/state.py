"""All that a gateway's nodes and its commands share, in whichever database is configured."""

import functools
import threading
from typing import Self

from whereat.gateway import settings
from whereat.gateway.jobs import Jobs
from whereat.gateway.keys import Keys
from whereat.gateway.meters import Meters
from whereat.gateway.namespaces import COMMON_POOL, Namespace, Namespaces, pool_settings_with
from whereat.gateway.repositories import Repositories
from whereat.gateway.storage.database import Database
from whereat.gateway.storage.postgres_vectors import PostgresVectors
from whereat.gateway.storage.sqlite import SqliteDatabase
from whereat.pool.pool import Pool
from whereat.pool.storage import Store
from whereat.protocol.errors import WhereatError


class State:
    def __init__(self) -> None:
        self.database, self.vectors = _open(settings.configured().database_url)
        self.namespaces = Namespaces(self.database)
        self.keys = Keys(self.database)
        self.meters = Meters(self.database)
        self.repositories = Repositories(self.database)
        self.jobs = Jobs(self.database)
        self._lock = threading.RLock()
        self._stores: dict[str, Store] = {}
        self._pools: dict[tuple[str, str], Pool] = {}

    def store(self, pool: str) -> Store:
        with self._lock:
            if pool not in self._stores:
                self._stores[pool] = self.database.open_pool(pool)
            return self._stores[pool]

    def store_of(self, namespace: str | None) -> Store:
        return self.store(self.namespaces.named(namespace).pool if namespace else COMMON_POOL)

    def pool(self, namespace: Namespace) -> Pool:
        """Namespaces with the same store and keys have the same `Pool`, and so share searches under way."""
        with self._lock:
            if (identity := (namespace.pool, namespace.sealed_keys)) not in self._pools:
                own_settings = functools.partial(pool_settings_with, namespace.provider_keys)
                self._pools[identity] = Pool(self.store(namespace.pool), own_settings)
            return self._pools[identity]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        for store in self._stores.values():
            store.close()
        self.database.close()


def _open(url: str) -> tuple[Database, PostgresVectors | None]:
    if not url:
        return SqliteDatabase(settings.data_folder()), None
    try:
        from whereat.gateway.storage.postgres import PostgresDatabase
    except ImportError as error:
        hint = "Install whereat with its extra: whereat[postgres]."
        raise WhereatError("unavailable", f"PostgreSQL needs {error.name or 'psycopg'}.", hint) from error
    database = PostgresDatabase(url)
    return database, PostgresVectors(database)
