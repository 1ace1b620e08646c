-- The facts whose witnesses contradict each other, also those that a declaration rejected.
SELECT anchor, kind, title, source, quality, rejected FROM titled_facts WHERE disputed
