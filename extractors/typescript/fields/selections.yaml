format: 1
id: selections-ts@v1
# The fields that a query asks for: Prisma's `select` and `include`, Drizzle's `columns` and `with`.
functions:
  selectionOf(call): if(call.libraryName().shows('^(find|create|update|upsert)'), chosen(call.$0.isDictionary()))
  chosen(options):
    let: {parts: "['select', 'include', 'columns', 'with'].map(options.assigned(it).isDictionary())"}
    when: parts.first()
    returns: >-
      parts.map(it.entries()).flat().where(not(it.value.isKnown().is(false)))
      .map(shapes::entry(it.key.isText(), false, chosen(it.value.isDictionary()))).dictionary()
