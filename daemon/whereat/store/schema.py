"""The indexes' schemas. A released step is never edited: a change is one more step."""

# A chunk's and a symbol's rowid is its analysis's id, shifted, plus its place in that analysis.
CHUNK_BITS = 12
SYMBOL_BITS = 20
FULL_TEXT_TABLES = ("terms", "late_terms", "names", "trigrams")

# `analyses.version` is the digest of its language (`analysis.digests`); release 0.1.0 wrote 1.
CONTENT = (
    """
    CREATE TABLE meta(key TEXT PRIMARY KEY, value) WITHOUT ROWID;
    INSERT INTO meta VALUES ('identity', lower(hex(randomblob(16)))), ('trigrams_to', 0);

    CREATE TABLE contents(
        id INTEGER PRIMARY KEY AUTOINCREMENT, hash BLOB NOT NULL UNIQUE, text BLOB NOT NULL
    );
    -- `asked` is the encoding that a setting names. A blob has a content, or the reason why it has none.
    CREATE TABLE blobs(
        blob BLOB, asked TEXT, content INTEGER, encoding TEXT NOT NULL, reason TEXT NOT NULL,
        PRIMARY KEY(blob, asked)
    ) WITHOUT ROWID;
    -- `hint` is the language by the file's name, and `language` what the analysis took it for.
    CREATE TABLE analyses(
        id INTEGER PRIMARY KEY AUTOINCREMENT, content INTEGER NOT NULL, hint TEXT NOT NULL,
        version INTEGER NOT NULL, language TEXT NOT NULL, note TEXT NOT NULL, size INTEGER NOT NULL,
        symbols INTEGER NOT NULL, chunks BLOB NOT NULL, unused_since REAL,
        UNIQUE(content, hint, version)
    );
    CREATE TABLE imports(analysis INTEGER PRIMARY KEY, imports BLOB NOT NULL);
    CREATE TABLE facts(analysis INTEGER PRIMARY KEY, facts BLOB NOT NULL);
    CREATE TABLE symbols(
        id INTEGER PRIMARY KEY, name TEXT NOT NULL, kind TEXT NOT NULL, container TEXT NOT NULL,
        line INTEGER NOT NULL, col INTEGER NOT NULL, first_line INTEGER NOT NULL, last_line INTEGER NOT NULL,
        signature TEXT NOT NULL, doc TEXT NOT NULL, text TEXT NOT NULL
    );
    CREATE INDEX symbols_by_name ON symbols(name COLLATE NOCASE);
    -- The names up to `last` of the analyses up to `newest`: see `listing`. A row with no names ends them.
    CREATE TABLE name_lists(id INTEGER PRIMARY KEY, newest INTEGER NOT NULL, last TEXT, packed BLOB);

    -- A token is `term.count`: one posting for each chunk, where positions would need one for each use.
    CREATE VIRTUAL TABLE terms USING fts5(
        tokens, content='', contentless_delete=1, detail=none, tokenize="ascii tokenchars '._@'"
    );
    CREATE VIRTUAL TABLE term_postings USING fts5vocab(terms, instance);
    CREATE VIRTUAL TABLE term_counts USING fts5vocab(terms, row);
    -- The same postings in a form that is quicker to read: see `postings`.
    CREATE TABLE common_terms(term TEXT PRIMARY KEY, packed BLOB NOT NULL);
    CREATE VIRTUAL TABLE late_terms USING fts5(
        tokens, content='', contentless_delete=1, detail=none, tokenize="ascii tokenchars '._@'"
    );
    CREATE VIRTUAL TABLE late_postings USING fts5vocab(late_terms, instance);
    CREATE VIRTUAL TABLE names USING fts5(
        tokens, content='', contentless_delete=1, detail=none, tokenize="ascii tokenchars '_$@?!<>=+-*/%&|^~'"
    );
    CREATE VIRTUAL TABLE trigrams USING fts5(
        text, content='', contentless_delete=1, detail=none, tokenize='trigram'
    );
    -- Merging is left to idle moments, as far as it can be.
    INSERT INTO terms(terms, rank) VALUES ('automerge', 32), ('crisismerge', 64), ('hashsize', 8000000);
    INSERT INTO names(names, rank) VALUES ('automerge', 32), ('crisismerge', 64);
    INSERT INTO trigrams(trigrams, rank) VALUES ('automerge', 16), ('crisismerge', 64);

    -- `keys` names the vector of each chunk. A key is a hash of the model and the text embedded.
    CREATE TABLE cards(analysis INTEGER, recipe TEXT, keys BLOB NOT NULL, PRIMARY KEY(analysis, recipe));
    CREATE TABLE vectors(key INTEGER PRIMARY KEY, model INTEGER NOT NULL, vector BLOB NOT NULL);
    """,
    """
    -- The analyses that have their terms and symbols, and still lack their names, imports and facts.
    CREATE TABLE drafts(analysis INTEGER PRIMARY KEY);
    """,
)

INDEX = (
    """
    CREATE TABLE meta(key TEXT PRIMARY KEY, value) WITHOUT ROWID;
    CREATE TABLE files(path BLOB PRIMARY KEY, blob BLOB NOT NULL, stat BLOB NOT NULL) WITHOUT ROWID;
    """,
)
