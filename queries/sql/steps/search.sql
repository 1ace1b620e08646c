SELECT search_name, anchor FROM facts WHERE instr(search_name, ?1) AND NOT rejected
ORDER BY length(search_name), search_name, anchor LIMIT ?2
