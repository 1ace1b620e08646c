format: 1
id: laravel-bodies-php@v1
# Form requests, API resources and Fractal's transformers.
functions:
  extends(value, pattern): >-
    [value.class(), value.class().ancestors()].flat().map(it.bases()).flat().find(it.libraryName().shows(pattern))
  action(route): route.handler.isFunction() | route.handler.method('__invoke')
  requestOf(route):
    let:
      form: action(route).parameters().map(it.type).find(extends(it, 'FormRequest$'))
      inline: action(route).libraryCalls().where(it.libraryName().is('validate', 'validateWithBag')).map(it.arguments().find(it.isDictionary()))
      rules: form.instance().method('rules').callOpen() | inline.first()
    returns: rules.choices(if(it.isDictionary(), fieldsOf(it)))
  fieldsOf(rules): merge(if(rules.isOpen(), unknown(), {}), levelOf(rules.entries().where(it.key.isText().isKnown())))
  # `owner.name` is a field of `owner`, and `tags.*.name` one of each item of `tags`.
  levelOf(rules): rules.map(it.key.match('^[^.*]+').0).distinct().map(entryOf(it, rules)).dictionary()
  entryOf(field, rules):
    let:
      own: rules.find(it.key.is(field))
      ofItems: below(field + '.*.', rules)
      inner: below(field + '.', rules).where(not(it.key.startsWith('*')))
      value: if(ofItems.first(), [levelOf(ofItems)], if(inner.first(), levelOf(inner), true))
    returns: shapes::entry(field, not(if(own, isRequired(own.value), inner.find(isRequired(it.value)))), value)
  below(start, rules): "rules.where(it.key.startsWith(start)).map({key: it.key.removePrefix(start), value: it.value})"
  isRequired(rule):
    let: {words: "rule.flat().map(it.isText())"}
    unless: words.find(it.shows('(^|\|)(sometimes|exclude_\w+)(\||:|$)'))
    returns: words.find(it.shows('(^|\|)(required|present)(\||$)'))
  responseOf(route): >-
    if(route.pack.is('laravel-php'), action(route).results().choices(enveloped(it)) | enveloped(action(route).returnType()))
  # The outermost resource is wrapped.
  enveloped(value):
    let: {resource: value.class().isClass() | value.isLibrary().owner().class()}
    when: extends(resource, 'JsonResource$|ResourceCollection$')
    returns: "{data: if(value.isLibrary().chain().find(it.libraryName().is('collection')), [resource], resource)}"
  shapeOf(value, way):
    let:
      steps: value.isLibrary().chain()
      collected: value.class().field('collects').class()
      transformer: steps.map(it.arguments()).flat().map(it.class()).find(extends(it, 'TransformerAbstract$'))
    returns: >-
      if(extends(value, 'ResourceCollection$'), if(collected, [collected]))
      | if(extends(value, 'JsonResource$'), value.class().instance().method('toArray').callOpen())
      | if([steps.find(it.libraryName().is('collection', 'make')), extends(value.isLibrary().owner(), 'JsonResource$')],
           if(steps.find(it.libraryName().is('collection')), [value.owner().class()], value.owner().class()))
      | if(transformer, serialized(transformer, steps))
  serialized(transformer, steps):
    let:
      fields: transformer.instance().method('transform').callOpen()
      isList: steps.find(it.libraryName().is('collection'))
      serializers: classes().where(extends(it, 'Serializer$')).where(it.package().shows('^League\\Fractal'))
      serializer: if(not(serializers.at(1)), serializers.first().instance())
      item: "serializer.method('item').call('', fields) | {data: fields}"
      list: "serializer.method('collection').call('', [fields]) | {data: [fields]}"
      meta: steps.where(it.libraryName().is('addMeta')).map(it.$0).first()
    when: fields
    returns: "merge(if(isList, list, item), {meta: meta})"
