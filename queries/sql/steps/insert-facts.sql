-- `OR FAIL`, as for observations.
INSERT OR FAIL INTO facts (
    anchor, position, target, kind, name, index_name, search_name, source, quality, needs_review, disputed, rejected,
    extractors, marks
)
VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
