format: 1
id: api-platform-bodies-php@v1
# What the serializer's groups let into and out of a resource. JSON-LD, HAL and JSON:API each lay a response out in their
# own way, so only its keys are known.
types:
  # The arguments of an attribute on a method or a class are kept only if a type names it.
  Serializing:
    - Symfony\Component\Serializer\Attribute\Groups()
    - Symfony\Component\Serializer\Annotation\Groups()
    - Symfony\Component\Serializer\Attribute\SerializedName()
    - Symfony\Component\Serializer\Annotation\SerializedName()
functions:
  # `operation` has a `method` and a `path` without prefixes, the classes `input` and `output`, and the serializer's
  # contexts `reading` and `writing`.
  note(operation): remember(keyOf(operation), 'operation', operation)
  keyOf(route): route.method + ' ' + route.path.replace('/?\{[^}]*\}', '').match('[^/]*$').0
  operationOf(route):
    let: {alike: "allRemembered(keyOf(route), 'operation').where(route.path.endsWith(it.path))"}
    when: route.pack.is('api-platform-php')
    returns: alike.find(isLongest(it.path, alike))
  isLongest(path, operations): not(operations.find(not(path.endsWith(it.path))))

  requestOf(route):
    let:
      operation: operationOf(route)
      taken: chosen(operation.input, operation.writing).where(it.isWritable)
      isChecked: if([route.method.is('POST'), not(operation.validation)], true)
    when: ["route.method.is('POST', 'PUT', 'PATCH')", operation.input.isClass()]
    returns: taken.map(shapes::entry(it.name, not(if(isChecked, it.isRequired)), true)).dictionary()
  keysOf(route):
    let: {operation: operationOf(route)}
    when: [not(route.method.is('DELETE')), operation.output.isClass()]
    returns: shown(operation.output, operation.reading).map(shapes::entry(it.name, false, embedded(it, operation.reading))).dictionary()
  shown(class, context): chosen(class, context).where(it.isReadable)
  # A related resource is an address, unless one of its properties is in a group.
  embedded(property, context):
    when: [context.groups, property.related]
    returns: shown(property.related, context).map(shapes::entry(it.name, false, true)).dictionary()

  # Groups that no attribute states are in a file, and may hold any property.
  chosen(class, context):
    let: {all: "remembered(class, 'properties') | remember(class, 'properties', propertiesOf(class))"}
    returns: if([context.groups, all.find(it.groups.first())], all.where(isInGroups(it, context.groups)), all)
  isInGroups(property, groups): property.groups.find(it.is(groups))
  propertiesOf(class):
    let:
      fields: "class.dataFields().map(propertyOf(class, it.name, merge(it, {kind: 'field'})))"
      accessors: >-
        class.methods().where(it.name().shows('^(get|is|has|set)[A-Z]'))
        .map(propertyOf(class, it.name().replace('^(get|is|has|set)', '').lowerFirst(),
        {kind: if(it.name().startsWith('set'), 'setter', 'getter'), decorators: it.decorators()}))
    returns: flat([fields, accessors])
  propertyOf(class, name, member):
    let:
      options: mark(member, 'ApiProperty$').keywords() | {}
      stated: "[mark(member, 'Groups$'), class.decorators(Serializing).first()].map(it.$0 | it.$groups)"
      constraint: mark(member, 'Not(Blank|Null)$')
    unless: mark(member, 'Ignore$')
    returns:
      name: mark(member, 'SerializedName$').$0.isText() | name
      groups: stated.flat().map(it.isText())
      isReadable: not(member.kind.is('setter') | language::isOff(options.readable))
      isWritable: not(member.kind.is('getter') | language::isOff(options.writable))
      isRequired: if([constraint, not(constraint.$groups), not(constraint.$allowNull), not(member.default)], true)
      related: mark(member, 'To(One|Many)$').$targetEntity.isClass() | member.type.isClass()
  mark(member, pattern): symfony-bodies::hasMark(member, pattern)
