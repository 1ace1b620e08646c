format: 1
id: serializers-py@v1
# Django REST framework.
data:
  actions: [list, create, retrieve, update, partial_update, get, post, put, patch]
functions:
  isSerializer(value): >-
    [value.class(), value.class().ancestors()].flat().map(it.bases()).flat().find(it.libraryName().shows('Serializer$'))
  viewOf(route): >-
    route.calls.find(it.libraryName().is('register')).arguments().at(1).isClass() | route.handler.class()
  # An action of the program's own has the view's serializer only if it says so.
  serializerOf(route):
    let:
      action: route.handler.isFunction()
      own: action.decorators().map(it.isCall().$serializer_class).first()
      isStandard: not(action) | action.name().is(actions)
    when: route.pack.shows('^django(-rest)?-py')
    unless: route.method.is('DELETE')
    returns: (own | if(isStandard, viewOf(route).field('serializer_class'))).isClass()
  requestOf(route): >-
    if(route.method.is('PATCH'), shapes::partial(serializerOf(route))) | if(route.method.is('POST', 'PUT'), serializerOf(route))
  responseOf(route):
    let: {given: route.handler.isFunction().results(), serializer: serializerOf(route)}
    unless: given.isCall().$0.isDictionary() | given.isCall().$0.isLibrary().owner().isSerializer()
    returns: serializer
  shapeOf(value, way):
    let: {made: "if(value.libraryName().is('data'), value.owner())"}
    returns: >-
      if(isSerializer(made), made) | if(isSerializer(value), if(optionsOf(value).many.is(true), [value.class()], fieldsOf(value.class(), way)))
  optionsOf(field): field.keywords() | {}
  fieldsOf(serializer, way):
    let:
      meta: serializer.field('Meta')
      declared: serializer.dataFields().where(it.default.isCall() | isSerializer(it.default.isInstance()))
      columns: meta.field('model').dataFields().where(it.default.isCall())
      listed: meta.field('fields').isList()
      all: "[declared.map(it.name), if(meta.field('model'), [columns.map(it.name), 'id'])].flat()"
      names: (listed | all).map(it.isText()).where(not(it.is(meta.field('exclude') | [])))
    returns: names.map(entryOf(it, way, meta, declared, columns)).dictionary()
  entryOf(name, way, meta, declared, columns):
    let:
      field: declared.find(it.name.is(name)).default
      column: columns.find(it.name.is(name)).default
      options: merge(meta.field('extra_kwargs').isDictionary().get(name) | {}, optionsOf(field))
      isReadOnly: >-
        options.read_only.is(true) | name.is(meta.field('read_only_fields') | [])
        | field.libraryName().is('SerializerMethodField', 'ReadOnlyField', 'HiddenField', 'HyperlinkedIdentityField')
      mayBeLeft: >-
        not(column) | column.keywords().has('default')
        | ['blank', 'null', 'auto_now', 'auto_now_add', 'primary_key'].find(column.keywords().get(it).is(true))
      isOptional: options.required.is(false) | options.has('default') | if([not(field), not(options.required)], mayBeLeft)
    unless: if(way.is('request'), isReadOnly, options.write_only.is(true))
    returns: shapes::entry(name, isOptional, field.isInstance())
