SELECT anchor FROM facts WHERE marks IS NOT NULL AND instr(' ' || marks || ' ', ' ' || ?1 || ' ')
ORDER BY anchor LIMIT ?2
