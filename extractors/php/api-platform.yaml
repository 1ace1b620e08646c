format: 1
id: api-platform-php@v3
libraries: [api-platform/core, api-platform/symfony, api-platform/laravel, api-platform/api-pack]
routes: {syntax: braces, glued: true}
types:
  Resource: [ApiPlatform\Metadata\ApiResource()]
  Operation:
    - ApiPlatform\Metadata\Get()
    - ApiPlatform\Metadata\GetCollection()
    - ApiPlatform\Metadata\Post()
    - ApiPlatform\Metadata\Put()
    - ApiPlatform\Metadata\Patch()
    - ApiPlatform\Metadata\Delete()
    - ApiPlatform\Metadata\HttpOperation()
    - ApiPlatform\Metadata\NotExposed()
  Metadata: [Resource, Operation]
  # Version 2.
  LegacyResource: [ApiPlatform\Core\Annotation\ApiResource()]
  Subresource: [ApiPlatform\Core\Annotation\ApiSubresource()]
  Property: [ApiPlatform\Metadata\ApiProperty(), ApiPlatform\Core\Annotation\ApiProperty()]
  Id: [Doctrine\ORM\Mapping\Id(), Doctrine\ODM\MongoDB\Mapping\Annotations\Id()]
  Options: [ApiPlatform\Doctrine\Orm\State\Options(), ApiPlatform\Laravel\Eloquent\State\Options()]
  Processor: [ApiPlatform\State\ProcessorInterface()]
  Decorating:
    - ApiPlatform\Metadata\Resource\Factory\ResourceMetadataCollectionFactoryInterface
    - ApiPlatform\Core\Metadata\Resource\Factory\ResourceMetadataFactoryInterface
data:
  methods: {Get: GET, GetCollection: GET, Post: POST, Put: PUT, Patch: PATCH, Delete: DELETE, HttpOperation: GET}
  inBundles: [/Entity, /ApiResource, /Document]
  usualFolders: [src/Entity, src/ApiResource, src/Document, config/api_platform]
rules:
  - decorator: Metadata
    on: class
    unless: remembered(class, 'seen')
    run: remember(class, 'seen', true)
    then:
      # An operation that stands on the class belongs to the resource before it.
      - each: {attribute: "class.decorators(Metadata)"}
        when: attribute.isA(Resource)
        run: remember(class, 'resource', resourceOf(attribute))
        else:
          let: {resource: "remembered(class, 'resource') | remember(class, 'resource', {place: attribute})"}
          run: remember(resource, 'operation', operationOf(attribute))
      - each: {resource: "allRemembered(class, 'resource')"}
        let: {added: "allRemembered(resource, 'operation')"}
        doubted: unmapped(class)
        run: serve(class, resource, if(resource.operations | added.first(), flat([resource.operations, added])))
  - decorator: LegacyResource
    on: class
    doubted: unmapped(class)
    run: serveLegacy(class, this.keywords(), this)
  - phase: loaded
    when: package()
    each: {file: "mappedFolders().map(files(it, it + '/**/*')).flat().where(it.matches('\\.(ya?ml|xml)$'))"}
    then:
      when: file.endsWith('.xml')
      run: load(file).children('resource').map(serveElement(it))
      else: {run: "(load(file).resources | load(file)).isDictionary().entries().map(serveEntry(it))"}
  - phase: loaded
    when: [package(), "dependsOn('webonyx/graphql-php', 'api-platform/graphql')"]
    unless: language::isOff(configured('graphql.enabled'))
    misses: {facts: endpoints, because: the GraphQL operations of API Platform's resources}
  - subclass: Decorating
    when: class.path().read().matches('->with(Operations|UriTemplate|RoutePrefix|ShortName|Method|\w+Operations)\(')
    doubts: {facts: endpoints, because: a factory that changes the metadata of resources}
  # A processor hands its data on to the one that it decorates, which is mostly the one that stores it.
  - call: Processor.process
    when: $0.isInstance()
    writes: {table: $0}
    doubted: =the processor that is called here
functions:
  package(): dependsOn('api-platform/core', 'api-platform/symfony', 'api-platform/laravel', 'api-platform/api-pack')
  isLaravel(): dependsOn('api-platform/laravel')
  configured(key): if(isLaravel(), laravel::stated('api-platform.' + key), symfony::configured('api_platform.' + key))
  mappedFolders():
    let:
      stated: if(isLaravel(), configured('resources'), configured('mapping.paths')).map(it.isText().path().isText())
      usual: if(isLaravel(), ['app/Models', 'app/ApiResource'], usualFolders)
      ofBundles: files('src/**/Resources/config/api_resources*', 'src/**/Resources/config/api_resources/**/*')
    returns: flat([if(stated.first(), stated, usual), ofBundles, bundles().map(it + inBundles)])
  # The folders of the application's own bundles, which are searched whatever paths are stated.
  bundles():
    let: {listed: files('config/bundles.php').first().read()}
    returns: >-
      files('src/**/*Bundle.php').where(listed.matches('\b' + it.match('(\w+)\.php$').1 + '::class')).map(it.folder())
  # Since 4.2, Symfony finds a resource wherever it is.
  unmapped(class):
    let:
      isMapped: mappedFolders().find(class.path().startsWith(it)) | class.path().matches('Bundle/(src/)?Entity/')
    unless: isMapped
    returns: >-
      if([not(isLaravel()), atLeast(package(), '4.2')], false, 'a resource outside the folders that are mapped')

  # The router that Symfony's imports of `api_platform` mount. Laravel serves it as it is.
  root():
    - when: isLaravel()
      returns: application()
    - unless: isLaravel() | remembered('root', 'mounted')
      run: remember('root', 'mounted', router('root'))
      then:
        phase: finish
        each: {prefix: "symfony::importPrefixes('api_platform')"}
        mount: {on: application(), router: "router('root')", prefix: prefix}
    - returns: router('root')

  # Every form of metadata becomes a dictionary of its options. An operation also has its `kind` and its `place`.
  resourceOf(made):
    returns: >-
      merge(made.keywords(), {uriTemplate: made.$0, place: made, operations: made.$operations.map(operationOf(it))})
  operationOf(made):
    let:
      kind: made.isA(Operation).chain().first().name()
      positional: "if(kind.is('HttpOperation'), {method: made.$0, uriTemplate: made.$1}, {uriTemplate: made.$0})"
    returns: "merge(made.keywords(), positional, {kind: kind | unknown(), place: made})"
  serveEntry(entry):
    let:
      class: language::ownClass(entry.key.replace('^%(.+)%$', '${1}')) | classInParameter(entry.key)
      resources: entry.value.isList() | [entry.value | {}]
      isLegacy: entry.value.itemOperations | entry.value.collectionOperations | not(atLeast(package(), '2.7'))
    when: class
    then:
      when: isLegacy
      run: serveLegacy(class, entry.value | {}, entry)
      else:
        each: {resource: "resources.entries().map(it.value | {})"}
        let:
          operations: >-
            resource.operations.entries()
            .map(merge(it.value, {kind: (it.value.class | it.key).name(), place: it}))
        run: "serve(class, merge(resource, {place: entry}), operations)"
  classInParameter(text): language::ownClass(symfony::configured('parameters.' + text.trim('%')))
  serveElement(element):
    let:
      class: language::ownClass(element.class)
      legacy:
        shortName: element.shortName
        attributes: attributesOf(element)
        itemOperations: operationsIn(element, 'itemOperations')
        collectionOperations: operationsIn(element, 'collectionOperations')
      operations: >-
        element.children('operations').first().children('operation')
        .map(merge(optionsOf(it), {kind: it.class.name()}))
    when: class
    then:
      when: legacy.itemOperations | legacy.collectionOperations | not(atLeast(package(), '2.7'))
      run: serveLegacy(class, legacy, element)
      else: {run: "serve(class, optionsOf(element), operations)"}
  optionsOf(element):
    let: {variables: element.children('uriVariables').first().children('uriVariable').map(it.parameterName)}
    returns: "merge(element, {uriVariables: variables, place: element})"
  attributesOf(element): "element.children('attribute').map({key: it.name, value: it.get('#text')}).dictionary()"
  operationsIn(element, group):
    returns: "element.children(group).first().children('*').map({key: it.name, value: attributesOf(it)}).dictionary()"

  serve(class, resource, operations):
    when: operations
    run: operations.map(serveOperation(class, resource, it))
    else:
      - when: isEnumeration(class)
        run: serveKinds(class, resource, ['Get', 'GetCollection'])
        else:
          when: configured('defaults.operations')
          run: serveKinds(class, resource, configured('defaults.operations').map(it.name()))
          else:
            - run: serveKinds(class, resource, ['Get', 'GetCollection', 'Post', 'Patch', 'Delete'])
            - unless: isLaravel() | if(package(), atLeast(package(), '4.0'), unknown().is(true))
              run: serveKinds(class, resource, ['Put'])
  isEnumeration(class): class.path().read().matches('(?m)^\s*enum\s+' + class.name() + '\b')
  serveKinds(class, resource, kinds): "kinds.map(serveOperation(class, resource, {kind: it, place: resource.place}))"
  serveOperation(class, resource, operation):
    let:
      method: operation.method | methods.get(operation.kind)
      template: operation.uriTemplate | resource.uriTemplate
      variables: (operation.uriVariables | resource.uriVariables).entries().map(it.key.isText() | it.value)
      isItem: not(operation.kind.is('GetCollection') | method.is('POST'))
      word: operation.shortName | resource.shortName | class.name()
      ending: (variables | if(isItem, [identifier(class)])).map('/{' + it + '}').join('')
      path: template.replace('\{\._format\}|\.\{_format\}', '') | segment(word, true).prefix('/').suffix(ending)
      prefix: operation.routePrefix | resource.routePrefix | configured('defaults.route_prefix') | laravelPrefix()
      controller: operation.controller | resource.controller | configured('defaults.controller')
      provider: operation.provider | resource.provider | configured('defaults.provider')
      processor: operation.processor | resource.processor | configured('defaults.processor')
      stored: (operation.stateOptions | resource.stateOptions).isA(Options)
      model: stored.$entityClass | stored.$modelClass | stored.$0 | class
      input: operation.input | resource.input
      state: if(method.is('GET'), service(provider, 'provide'), service(processor, 'process'))
    # An operation with a `routeName` uses a route of the application's. The others only give a resource its IRI.
    when: [method, not(operation.routeName)]
    unless: controller.name().isText().matches('^Not(Found|Exposed)Action$|action\.not_(found|exposed)$')
    then:
      - at: operation.place
        route:
          router: root()
          method: method
          path: path.prefix(if(isLaravel(), prefix.suffix('/'), prefix)).prefix('/')
          handler: service(controller, '__invoke') | state | class
          through: >-
            steps(['security', 'securityPostDenormalize', 'securityPostValidation']
            .map(operation.get(it) | resource.get(it) | configured('defaults.' + it.snake())), 'expression')
            .map(merge(it, {controller: controller}))
        doubted: >-
          if(not(template), doubtOf(word) | if([isItem, not(variables)], identifierDoubt(class)))
      - at: class
        then:
          - unless: provider | method.is('POST') | language::isOff(operation.read | resource.read)
            reads: {table: model}
          - unless: processor | method.is('GET') | language::isOff(operation.write | resource.write)
            when: not(operation.messenger | resource.messenger)
            writes: {table: model}
      - run: >-
          api-platform-bodies::note({method: method, path: path,
          input: bodyClass(input, class), output: bodyClass(operation.output | resource.output, class),
          reading: operation.normalizationContext | resource.normalizationContext | configured('defaults.normalization_context'),
          writing: operation.denormalizationContext | resource.denormalizationContext | configured('defaults.denormalization_context'),
          validation: operation.validationContext | resource.validationContext})
      - unless: method.is('GET') | input
        run: invoke(service(processor, 'process').isFunction(), class.instance())
  bodyClass(stated, resource): if(stated, language::ownClass(stated), resource)
  laravelPrefix(): if([isLaravel(), not(files('config/api-platform.php').first())], '/api')
  service(id, called):
    let: {class: "language::ownClass(id) | language::ownClass(symfony::serviceClass(id.isText()))"}
    returns: class.instance().method(called) | language::target(id.isText())

  # The name of the parameter that identifies an item. A class without an identifier has none in its path.
  identifier(class):
    let:
      members: flat([class.fields(), class.method('__construct').parameters(), class.methods()])
      marked: members.where(it.decorators(Property).find(it.$identifier.is(true)))
      mapped: members.where(it.decorators(Id).first())
      named: members.find(it.name().isText().is('id', 'getId'))
      inherited: flat([class, class.ancestors()]).find(it.bases().find(it.isLibrary()))
    returns: >-
      language::having(marked, 1).first().name() | language::having(mapped, 1).first().name()
      | if(marked.first() | mapped.first() | named | inherited | isEnumeration(class), 'id')
  identifierDoubt(class): if(not(identifier(class)), 'a resource of which no identifier was found')

  generator(): configured('path_segment_name_generator').name() | 'underscore'
  segment(word, isPlural):
    let: {separator: "if(generator().matches('(?i)dash'), '-', '_')", words: "language::delimited(word, separator)"}
    returns: if(isPlural, words.plural(), words)
  doubtOf(word):
    let:
      words: language::delimited(word, '_')
      isRegular: >-
        if([words.plural().is(words + 's', words.replace('y$', 'ies')), not(word.matches('[A-Z]{2}|[0-9]'))],
        not(words.matches('(um|[^is]on|[afo]|fe|eau|ouse)$')))
      usualInflector: configured('inflector').is('api_platform.metadata.inflector') | not(configured('inflector'))
    then:
      - unless: generator().matches('(^|\.)(underscore|dash)$|^(Underscore|Dash)PathSegmentNameGenerator$')
        returns: =the option `path_segment_name_generator`
      - unless: usualInflector
        returns: =the option `inflector`
      # Symfony's inflector then makes the plural, and differs from Doctrine's on unusual words.
      - when: [language::isOff(configured('keep_legacy_inflector')), not(isRegular)]
        returns: =the option `keep_legacy_inflector`

  serveLegacy(class, options, place):
    let:
      word: options.shortName | class.name()
      prefix: (options.routePrefix | options.attributes.route_prefix | configured('defaults.route_prefix')).trim('/')
      security: options.security | options.attributes.security | options.attributes.access_control
      reading: options.normalizationContext | options.attributes.normalization_context
      base: segment(word, true).prefix('/')
      item: base + '/{' + (identifier(class) | 'id') + '}'
      canPatch: configured('patch_formats').first() | configured('formats.jsonapi')
      changes: if(not(class.isAbstract()), ['put', if(canPatch, 'patch')])
      collection: options.collectionOperations | configured('defaults.collection_operations')
      items: options.itemOperations | configured('defaults.item_operations')
      resource: {class: class, router: "group(root(), prefix.prefix('/'))", word: word, security: security, reading: reading}
    at: place
    then:
      - run: serveLegacyOperations(resource, collection | ['get', if(not(class.isAbstract()), 'post')], base, false)
      - run: serveLegacyOperations(resource, items | flat(['get', 'delete', changes]), item, true)
      - run: >-
          serveSubresources(item.prefix(prefix.prefix('/')), class,
          {operations: options.subresourceOperations, name: '', seen: []})
  serveLegacyOperations(resource, operations, path, isItem):
    each: {entry: operations.entries()}
    let:
      operation: entry.value.isDictionary()
      named: (entry.key.isText() | entry.value).upper().is('GET', 'POST', 'PUT', 'PATCH', 'DELETE')
      method: operation.method.upper() | named
    when: [method, not(operation.route_name), not(operation.controller.name().isText().is('NotFoundAction'))]
    route:
      router: resource.router
      method: method
      path: (operation.path.removeSuffix('.{_format}') | path).prefix('/')
      handler: service(operation.controller, '__invoke') | resource.class
      through: steps([operation.security | operation.access_control | resource.security, operation.security_post_denormalize], 'expression')
    doubted: if(not(operation.path), doubtOf(resource.word))
    run: >-
      api-platform-bodies::note({method: method, path: operation.path.removeSuffix('.{_format}') | path,
      output: bodyClass(operation.output, resource.class), reading: operation.normalization_context | resource.reading})
    then:
      at: resource.class
      then:
        - when: [isItem | method.is('GET'), not(language::isOff(operation.read))]
          reads: {table: resource.class}
        - unless: method.is('GET') | language::isOff(operation.write)
          writes: {table: resource.class}
  # `walk` has the root's `operations`, the `name` so far, the fields `seen`, and how many levels are `left`.
  serveSubresources(path, class, walk):
    each: {field: "class.fields().where(it.decorators(Subresource).first())"}
    let:
      relation: field.decorators(doctrine::Association).first()
      written: relation.$targetEntity | field.type.flat().first()
      target: language::ownClass(written) | language::ownClass(language::namespaceOf(class) + '\' + written.isText())
      isMany: relation.name().endsWith('ToMany')
      words: language::delimited(field.name, '_')
      named: walk.name + if(isMany, words.plural(), words) + '_'
      stated: walk.operations.get(named + 'get_subresource').path
      own: stated.removeSuffix('.{_format}') | path + '/' + segment(field.name, isMany)
      step: class.fullName() + '.' + field.name
      depth: field.decorators(Subresource).first().$maxDepth
      seen: flat([walk.seen, step])
      limit: walk.limit | depth
    unless: step.is(walk.seen) | walk.seen.count().is(walk.limit)
    at: field
    route: {router: root(), method: =GET, path: own, handler: target}
    doubted: if(not(relation), 'a subresource that is no association') | doubtOf(field.name)
    run: >-
      serveSubresources(own.suffix(if(isMany, '/{' + field.name + '}')), target,
      {operations: walk.operations, name: named, seen: seen, limit: limit})
