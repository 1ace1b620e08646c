format: 1
id: pydantic-py@v1
functions:
  isModel(value): value.class().package().isText().shows('^(pydantic|sqlmodel|ninja)')
  shapeOf(value, way):
    let:
      fields: value.dataFields().where(it.type).where(not(it.name.startsWith('_') | it.type.libraryName().is('ClassVar')))
      sent: fields.where(not([way.is('response'), optionsOf(it).exclude.is(true)].at(1)))
      computed: value.class().methods().where(it.decorators().find(it.libraryName().is('computed_field')))
      generator: generatorOf(value.class())
      named: sent.map(shapes::entry(nameOf(it, way, generator), isOptional(it), it.type))
    when: isModel(value)
    returns: >-
      fields.find(it.name.is('root')).type
      | [named, if(way.is('response'), computed.map(shapes::entry(aliased(it.name(), generator), false, true)))].flat().dictionary()
  # `Field(…)`, as the default or inside `Annotated`.
  fieldCall(field): "[field.default, field.type.typeArguments()].flat().find(it.libraryName().is('Field', 'Relationship'))"
  optionsOf(field): fieldCall(field).keywords() | {}
  isOptional(field):
    let: {call: fieldCall(field), options: optionsOf(field)}
    returns: >-
      options.has('default_factory') | options.has('default') | call.libraryName().is('Relationship')
      | if(field.default.libraryName().is('Field'), call.hasValue(), field.optional.is(true))
  nameOf(field, way, generator):
    let: {options: optionsOf(field)}
    returns: >-
      if(way.is('response'), options.serialization_alias, options.validation_alias).isText()
      | options.alias.isText() | aliased(field.name, generator)
  generatorOf(model):
    let: {configs: "[model, model.ancestors()].flat().map(it.ownField('model_config') | it.ownField('Config'))"}
    returns: configs.map(it.isClass().field('alias_generator') | it.isDictionary().alias_generator | it.isCall().$alias_generator).first()
  aliased(name, generator): >-
    if((generator.libraryName() | generator.isFunction().name()).shows('(?i)camel'), name.camel(), name)
  requestOf(route):
    let: {bodies: route.handler.isFunction().parameters().where(isBody(it))}
    when: route.pack.is('fastapi-py', 'django-ninja-py', 'litestar-py')
    returns: if(bodies.at(1), bodies.map(shapes::entry(it.name, it.optional.is(true), it.type)).dictionary(), bodies.first().type)
  isBody(parameter):
    let: {types: "[parameter.type, parameter.type.typeArguments()].flat()"}
    unless: "[parameter.default, types].flat().find(it.libraryName().is('Depends', 'Security', 'Query', 'Header', 'Cookie', 'Path'))"
    returns: types.find(isModel(it))
  responseOf(route): >-
    if(route.pack.is('fastapi-py'), route.call.$response_model | route.handler.isFunction().returnType('response_model'))
    | if(route.pack.is('django-ninja-py'), route.handler.isFunction().returnType('response'))
