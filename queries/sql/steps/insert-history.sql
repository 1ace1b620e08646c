INSERT INTO history (body) VALUES (?1)
