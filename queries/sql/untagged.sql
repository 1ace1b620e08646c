-- The facts that arrived with no grounding.
SELECT anchor, kind, title, source, quality FROM titled_facts
WHERE instr(' ' || extractors || ' ', ' untagged@v1 ') AND NOT rejected
