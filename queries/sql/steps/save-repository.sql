INSERT INTO repositories (name, last_part, body) VALUES (?1, ?2, ?3) ON CONFLICT (name) DO UPDATE SET body = ?3
