UNWIND $rows AS row CREATE (l:CrLibrary) SET l = row
