INSERT INTO history (repo, ended_in_commit, ending, body) VALUES (?1, ?2, ?3, ?4)
