INSERT OR REPLACE INTO facts (
    anchor, position, target, kind, name, index_name, search_name, source, quality, needs_review, disputed, rejected,
    extractors, marks
)
VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14)
