SELECT anchor, name FROM facts WHERE name IS NOT NULL AND NOT rejected
