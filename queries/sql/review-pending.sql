-- The flagged nodes and edges, also those whose items a team has accepted.
SELECT anchor, kind, title, source, quality FROM titled_facts WHERE needs_review AND NOT rejected
