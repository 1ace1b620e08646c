SELECT body FROM history ORDER BY id
