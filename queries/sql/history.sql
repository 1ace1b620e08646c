SELECT repo, ended_in_commit, ending, body FROM history ORDER BY id
