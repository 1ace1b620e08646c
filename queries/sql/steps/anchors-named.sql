SELECT anchor FROM facts WHERE index_name = ?1
