format: 1
id: symfony-bodies-php@v1
# The objects that Symfony's serializer fills from a request, and makes a response of.
functions:
  requestOf(route): >-
    laravel-bodies::action(route).parameters().find(it.decorators.find(it.libraryName().shows('MapRequestPayload$'))).type
  shapeOf(value, way):
    let: {fields: "value.dataFields().where(not(hasMark(it, 'Ignore$')))"}
    when: ["dependsOn('symfony/serializer', 'symfony/framework-bundle')", value.class()]
    unless: value.class().package() | value.class().method('jsonSerialize')
    returns: fields.map(shapes::entry(hasMark(it, 'SerializedName$').$0.isText() | it.name, isOptional(it), it.type)).dictionary()
  hasMark(field, pattern): field.decorators.find(it.libraryName().shows(pattern))
  isOptional(field): not(hasMark(field, 'Not(Blank|Null)$'))
