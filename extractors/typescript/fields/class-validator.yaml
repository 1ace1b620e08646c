format: 1
id: class-validator-ts@v1
functions:
  requestOf(route):
    let: {bodies: "route.handler.isFunction().parameters().map({type: it.type, mark: it.decorators.find(it.libraryName().is('Body'))})"}
    when: route.pack.is('nestjs-ts')
    returns: bodies.where(it.mark).find(not(it.mark.$0.isText())).type
  shapeOf(value, way):
    let:
      called: if(value.package().isText().shows('^@nestjs/(swagger|mapped-types)'), value.libraryName())
      fields: value.dataFields()
      mapped: value.class().ancestors().map(it.bases()).flat().find(it.isCall()) | value.class().bases().find(it.isCall())
      own: fields.where(not(hasMark(it, ['Exclude']))).map(shapes::entry(it.name, isOptional(it), it.type)).dictionary()
    when: value.class().isClass() | value.libraryPath().shows('^@nestjs/')
    returns: >-
      if(called.is('PartialType'), shapes::partial(value.$0))
      | if(called.is('PickType'), shapes::pick(value.$0, value.$1))
      | if(called.is('OmitType'), shapes::omit(value.$0, value.$1))
      | if(called.is('IntersectionType'), shapes::both(value.$0, value.$1))
      | if(fields.find(it.decorators.first()), if(mapped, shapes::both(mapped, own), own))
  hasMark(field, names): field.decorators.find(it.libraryName().is(names))
  # Only a validator refuses a request that lacks the field.
  isOptional(field): >-
    field.optional.is(true) | hasMark(field, ['IsOptional', 'ValidateIf', 'Allow'])
    | not(field.decorators.where(it.package().isText().is('class-validator')).find(not(it.libraryName().is('ValidateNested'))))
