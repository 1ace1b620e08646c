-- The facts of the extractor :extractor, given as `name@v1`, or as `name` for all its versions.
SELECT anchor, kind, title, source, quality, extractors FROM titled_facts
WHERE (instr(' ' || extractors || ' ', ' ' || :extractor || ' ') OR instr(' ' || extractors, ' ' || :extractor || '@'))
  AND NOT rejected
