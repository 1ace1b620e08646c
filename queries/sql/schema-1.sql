-- An `anchor` or `target` is 64 bits of a URN's hash. It only finds rows: the fold compares whole URNs, so a
-- collision costs time and changes no result.

CREATE TABLE repositories (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    -- `shop`, of `example.com/acme/shop`.
    last_part TEXT NOT NULL,
    -- Its commit, its folder, and what each analysis could not see, as JSON.
    body TEXT NOT NULL
);
CREATE INDEX repositories_by_last_part ON repositories (last_part);

-- The summaries of in-house libraries, once for each of their names.
CREATE TABLE libraries (
    name TEXT NOT NULL,
    repo TEXT NOT NULL,
    digest TEXT NOT NULL,
    body TEXT NOT NULL
);
CREATE INDEX libraries_by_name ON libraries (name);
CREATE INDEX libraries_by_repo ON libraries (repo);

CREATE TABLE observations (
    repo INTEGER NOT NULL,
    -- The node, or where the edge or weld starts.
    anchor INTEGER NOT NULL,
    target INTEGER,
    kind TEXT NOT NULL,
    edge_type TEXT,
    -- The linker made it, from claims.
    linked INTEGER NOT NULL,
    -- It may bear on the report of a sync.
    notable INTEGER NOT NULL,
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
    search_name TEXT,
    source TEXT NOT NULL,
    quality TEXT NOT NULL,
    needs_review INTEGER NOT NULL,
    disputed INTEGER NOT NULL,
    rejected INTEGER NOT NULL,
    -- Their identities, between spaces.
    extractors TEXT NOT NULL,
    -- A node's review codes, and `unread` for a service that could not be read.
    marks TEXT,
    PRIMARY KEY (anchor, position)
) WITHOUT ROWID;
CREATE INDEX facts_by_name ON facts (index_name) WHERE index_name IS NOT NULL;
CREATE INDEX marked_facts ON facts (anchor, marks) WHERE marks IS NOT NULL;
CREATE INDEX services_by_name ON facts (search_name, anchor) WHERE kind = 'Service';

-- An edge's title is the names of its ends.
CREATE VIEW titled_facts AS
SELECT *, coalesce(
    name,
    (SELECT name FROM facts WHERE anchor = fact.anchor AND position = 0) || ' → ' ||
    (SELECT name FROM facts WHERE anchor = fact.target AND position = 0)
) AS title
FROM facts AS fact;

-- How many standing facts there are of each class.
CREATE TABLE tallies (
    kind TEXT NOT NULL,
    source TEXT NOT NULL,
    quality TEXT NOT NULL,
    needs_review INTEGER NOT NULL,
    disputed INTEGER NOT NULL,
    facts INTEGER NOT NULL,
    PRIMARY KEY (kind, source, quality, needs_review, disputed)
) WITHOUT ROWID;

-- Facts as they last stood, with the observations that they had.
CREATE TABLE history (
    id INTEGER PRIMARY KEY,
    body TEXT NOT NULL
);
