DELETE FROM facts WHERE anchor = ?1
