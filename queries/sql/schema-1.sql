-- An `anchor` or `target` is 64 bits of a URN's hash. It only finds rows: the fold compares whole URNs, so a
-- collision costs time and changes no result.

CREATE TABLE repositories (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    last_commit TEXT,
    -- Where it was last analysed. It never reaches the export.
    folder TEXT NOT NULL
);

-- When each analysed path was last read, to tell that a file has changed since.
CREATE TABLE analyses (
    repo INTEGER NOT NULL,
    path TEXT NOT NULL,
    unix_micros INTEGER NOT NULL,
    PRIMARY KEY (repo, path)
) WITHOUT ROWID;

CREATE TABLE observations (
    repo INTEGER NOT NULL,
    -- The node, or where the edge or weld starts.
    anchor INTEGER NOT NULL,
    target INTEGER,
    kind TEXT NOT NULL,
    -- The linker made it, from claims.
    linked INTEGER NOT NULL,
    body TEXT NOT NULL
);
CREATE INDEX observations_by_repo ON observations (repo);
CREATE INDEX observations_by_anchor ON observations (anchor, kind);
CREATE INDEX observations_by_target ON observations (target, kind) WHERE target IS NOT NULL;

-- What repositories leave for each other's linking. All of it follows from the claims.
CREATE TABLE notes (
    key TEXT NOT NULL,
    repo TEXT NOT NULL,
    layer TEXT NOT NULL,
    body TEXT NOT NULL,
    UNIQUE (key, repo)
);
CREATE INDEX notes_by_repo ON notes (repo, layer);

-- What the fold decided, after welding. A fact's witnesses are its observations.
CREATE TABLE facts (
    anchor INTEGER NOT NULL,
    position INTEGER NOT NULL,
    target INTEGER,
    -- A node's label or an edge's type.
    kind TEXT NOT NULL,
    name TEXT,
    index_name TEXT,
    source TEXT NOT NULL,
    quality TEXT NOT NULL,
    needs_review INTEGER NOT NULL,
    disputed INTEGER NOT NULL,
    rejected INTEGER NOT NULL,
    PRIMARY KEY (anchor, position)
) WITHOUT ROWID;
CREATE INDEX facts_by_name ON facts (index_name) WHERE index_name IS NOT NULL;

-- Facts as they last stood, with the observations that they had.
CREATE TABLE history (
    id INTEGER PRIMARY KEY,
    repo TEXT NOT NULL,
    ended_in_commit TEXT,
    ending TEXT NOT NULL,
    body TEXT NOT NULL
);
