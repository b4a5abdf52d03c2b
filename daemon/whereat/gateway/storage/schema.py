"""The gateway's tables, as lists of steps. Append; never edit a released one. Times are Unix seconds."""

ACCOUNTS = [
    """
    CREATE TABLE namespaces (
        name TEXT PRIMARY KEY,
        own_pool BOOLEAN NOT NULL DEFAULT FALSE,
        provider_keys TEXT NOT NULL DEFAULT ''
    );
    CREATE TABLE keys (
        id TEXT PRIMARY KEY,
        digest TEXT NOT NULL UNIQUE,
        namespace TEXT NOT NULL REFERENCES namespaces ON DELETE CASCADE,
        label TEXT NOT NULL,
        role TEXT NOT NULL,
        per_minute INTEGER NOT NULL,
        per_day INTEGER NOT NULL,
        created_at DOUBLE PRECISION NOT NULL,
        expires_at DOUBLE PRECISION,
        revoked_at DOUBLE PRECISION
    );
    CREATE INDEX keys_by_namespace ON keys (namespace);
    CREATE TABLE sessions (
        digest TEXT PRIMARY KEY,
        key TEXT NOT NULL REFERENCES keys ON DELETE CASCADE,
        expires_at DOUBLE PRECISION NOT NULL
    );
    CREATE TABLE meters (name TEXT PRIMARY KEY, period BIGINT NOT NULL, count BIGINT NOT NULL);
    CREATE TABLE usage (
        key TEXT REFERENCES keys ON DELETE CASCADE,
        day TEXT,
        method TEXT,
        count BIGINT NOT NULL,
        PRIMARY KEY (key, day, method)
    );
    CREATE TABLE repositories (
        id TEXT PRIMARY KEY,
        namespace TEXT NOT NULL REFERENCES namespaces ON DELETE CASCADE,
        name TEXT NOT NULL,
        url TEXT NOT NULL,
        credentials TEXT NOT NULL,
        host_credentials BOOLEAN NOT NULL,
        public BOOLEAN NOT NULL,
        webhook_secret TEXT NOT NULL,
        refs TEXT NOT NULL DEFAULT '',
        UNIQUE (name, namespace)
    );
    CREATE UNIQUE INDEX public_names ON repositories (name) WHERE public;
    CREATE TABLE sync_jobs (
        repository TEXT PRIMARY KEY REFERENCES repositories ON DELETE CASCADE,
        due_at DOUBLE PRECISION NOT NULL DEFAULT 0,
        pushed BOOLEAN NOT NULL DEFAULT FALSE,
        holder TEXT,
        leased_until DOUBLE PRECISION NOT NULL DEFAULT 0,
        report TEXT NOT NULL DEFAULT '{}'
    )
    """
]

# Only in PostgreSQL. A question may be longer than an index's row, so keys and signatures are digests.
SHARED = [
    """
    CREATE EXTENSION IF NOT EXISTS vector;
    CREATE TABLE content_vectors (key BIGINT PRIMARY KEY, vector BYTEA NOT NULL);
    CREATE TABLE vector_claims (
        key BIGINT PRIMARY KEY, holder TEXT NOT NULL, leased_until DOUBLE PRECISION NOT NULL
    );
    CREATE TABLE pools (
        number INTEGER GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
        name TEXT NOT NULL UNIQUE,
        entries BIGINT NOT NULL DEFAULT 0,
        bytes BIGINT NOT NULL DEFAULT 0,
        model TEXT
    );
    CREATE TABLE pool_entries (
        number BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
        pool INTEGER NOT NULL REFERENCES pools,
        id TEXT NOT NULL,
        key BYTEA NOT NULL,
        signature BYTEA NOT NULL,
        created_at DOUBLE PRECISION NOT NULL,
        embedded BOOLEAN NOT NULL DEFAULT FALSE,
        record TEXT NOT NULL,
        UNIQUE (id, pool),
        UNIQUE (key, pool)
    );
    CREATE INDEX pool_by_signature ON pool_entries (signature);
    CREATE INDEX pool_by_time ON pool_entries (pool, created_at);
    CREATE INDEX pool_unembedded ON pool_entries (pool, created_at) WHERE NOT embedded;
    CREATE TABLE pool_rejections (pool INTEGER NOT NULL, key BYTEA NOT NULL, other TEXT NOT NULL);
    CREATE UNIQUE INDEX pool_rejected ON pool_rejections (key, pool, md5(other));
    CREATE TABLE pool_tallies (
        pool INTEGER, size BIGINT, outcome TEXT, count BIGINT NOT NULL, PRIMARY KEY (pool, size, outcome)
    );
    CREATE TABLE pool_clicks (
        entry BIGINT NOT NULL REFERENCES pool_entries ON DELETE CASCADE,
        source TEXT NOT NULL,
        host TEXT NOT NULL,
        clicked_at DOUBLE PRECISION NOT NULL
    );
    CREATE INDEX pool_clicked ON pool_clicks (entry)
    """
]
