SELECT anchor FROM facts WHERE kind = ?1
