format: 1
id: structs-go@v1
# What the ORMs share whose models are plain structs.
functions:
  # The exported fields, with those of embedded structs in place of the structs.
  stored(class): class.fields().where([it.name.shows('^[A-Z]'), not(it.name.is(it.class.bases().map(it.name())))])
  # The struct that a field holds one or many of, unless that is a value of a column.
  related(field): "[field.type].flat().first().isClass().where([it.fields().first(), not(it.method('Scan') | it.method('Value'))]).first()"
  ownName(class): if(class.method('TableName'), class.method('TableName').invoke() | unknown())
  # The structs that name a table, but for those that a migration declares for itself.
  selfNamed(): classes().where([it.method('TableName'), it.isOwn(), not(it.isAbstract() | it.path().shows('migrat'))])
  # Marks a struct once: a mark keeps the call that makes it from being answered from memory.
  mark(classes): classes.where([it.isClass(), not(it.remembered('model'))]).map(remember(it, 'model', true))
  # The rows of a query may be scanned into any struct, where the table was chosen out of sight.
  doubt(class, isTagged): >-
    if(not(isTagged | class.remembered('model') | class.method('TableName')), 'a struct that may only hold the rows of another table')
  # `columns` have a `name`, and the `field` that they stand for.
  declare(class, columns):
    at: class
    defines: {table: class}
    then:
      each: {column: columns}
      at: [column.field, class]
      columns: {of: class, maps: column.field.get('name'), to: column.get('name')}
  # A migration creates a table at that point of its history, or adds what is missing.
  migrate(class, columns):
    when: isMigrating()
    migrates: {creates: class.table()}
    then:
      migrates: {alters: class.table(), columns: columns}
