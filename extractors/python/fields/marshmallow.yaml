format: 1
id: marshmallow-py@v1
functions:
  isSchema(value): value.class().isClass().package().isText().shows('marshmallow')
  shapeOf(value, way):
    let:
      schema: value.isLibrary().owner() | value
      fields: schema.dataFields().where(it.default.isCall()).where(not(option(it, if(way.is('request'), 'dump_only', 'load_only'))))
      named: fields.map(shapes::entry(nameOf(it), not(option(it, 'required')), nested(it.default))).dictionary()
    when: isSchema(schema)
    returns: if(schema.$many.is(true) | value.isLibrary().chain().find(it.$many.is(true)), [named], named)
  option(field, name): field.default.keywords().get(name).is(true)
  nameOf(field): field.default.$data_key.isText() | field.name
  nested(field): >-
    if(field.libraryName().is('List'), [nested(field.$0)])
    | if(field.libraryName().is('Nested'), if(field.$many.is(true), [field.$0], field.$0))
  requestOf(route): route.handler.libraryCalls().where(it.libraryName().is('load', 'loads')).find(isSchema(it.owner()))
