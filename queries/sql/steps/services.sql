SELECT search_name, anchor FROM facts WHERE kind = 'Service' AND NOT rejected ORDER BY search_name, anchor LIMIT ?1
