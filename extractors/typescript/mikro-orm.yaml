format: 1
id: mikro-orm-ts@v3
libraries:
  - "@mikro-orm/core"
  - "@mikro-orm/decorators"
  - "@mikro-orm/nestjs"
  - "@mikro-orm/knex"
  - "@mikro-orm/sql"
  - "@mikro-orm/postgresql"
  - "@mikro-orm/mysql"
  - "@mikro-orm/mariadb"
  - "@mikro-orm/mssql"
  - "@mikro-orm/sqlite"
  - "@mikro-orm/better-sqlite"
  - "@mikro-orm/libsql"
  - "@mikro-orm/mongodb"
  - "@mikro-orm/migrations"
types:
  # Each driver also exports all of the core.
  Package:
    - "@mikro-orm/core"
    - "@mikro-orm/decorators/legacy"
    - "@mikro-orm/decorators/es"
    - "@mikro-orm/knex"
    - "@mikro-orm/sql"
    - "@mikro-orm/postgresql"
    - "@mikro-orm/mysql"
    - "@mikro-orm/mariadb"
    - "@mikro-orm/mssql"
    - "@mikro-orm/sqlite"
    - "@mikro-orm/better-sqlite"
    - "@mikro-orm/libsql"
    - "@mikro-orm/mongodb"
    - mikro-orm
  Nest: ["@mikro-orm/nestjs"]
  Entity: [Package.Entity]
  Described: ["Package.{EntitySchema,defineEntity}()"]
  Column: ["Package.{PrimaryKey,Property,Enum}"]
  ManyToMany: [Package.ManyToMany]
  Relation: [ManyToMany, "Package.{ManyToOne,OneToMany,OneToOne}"]
  Underscore: [Package.UnderscoreNamingStrategy]
  EntityCase: [Package.EntityCaseNamingStrategy]
  Mongo: [Package.MongoNamingStrategy]
  Orm: [Package.MikroORM(), "Package.MikroORM.{init,initSync}()"]
  Manager:
    - Package.{EntityManager,SqlEntityManager,MongoEntityManager}()
    - Package.RequestContext.getEntityManager()
    - Orm.em
    - Manager.fork()
    - Manager.transactional().<0>
    - Manager.{persist,remove}()
    - Repository.em
    - Repository.getEntityManager()
  Got: [Manager.getRepository(), Manager.repo()]
  Injected: []
  Repository: [Got, Injected, "Package.{EntityRepository,SqlEntityRepository,MongoEntityRepository}()"]
  Store: [Manager, Repository]
  Found: ["Store.{find,findAll}()"]
  Collection: [Package.Collection()]
  Start: ["Store.{createQueryBuilder,qb}()"]
  Builder: [Start, Builder.*()]
  Migration: ["@mikro-orm/migrations.Migration"]
functions:
  configure(options):
    run: "['namingStrategy', 'schema'].map(remember('service', it, options.isDictionary().get(it)))"
    then:
      when: options.isUnknown()
      doubts: {facts: tables, because: the options of MikroORM}
  option(name): "'service'.remembered(name)"
  isMongo(): dependsOn('@mikro-orm/mongodb')
  # The naming strategy's `classToTableName`.
  named(name):
    let: {strategy: option('namingStrategy'), words: "name.replace('([a-z])([A-Z])', '${1} ${2}').lower()"}
    returns: >-
      strategy.isClass().method('classToTableName').call(name) | if(strategy.isA(EntityCase), name)
      | if(strategy.isA(Mongo) | if(not(strategy), isMongo()), words.replace(' ', '-'), words.replace(' ', '_'))
  strange(): if(option('namingStrategy').isUnknown(), 'the option `namingStrategy`')
  optionsOf(class): class.decorators(Entity).first().arguments().first()
  # With a discriminator, the whole hierarchy shares its root's table.
  rootOf(class): class.ancestors().find(it.optionsOf().discriminatorColumn)

  # A relation as its options, from a decorator or from a schema's property.
  optionsIn(decorator): >-
    decorator.arguments().first().isDictionary()
    | merge({entity: decorator.arguments().first(), mappedBy: decorator.arguments().at(1).isNotOptions()},
    decorator.arguments().where(it.isDictionary()).last())
  isNotOptions(value): value.isText() | value.isFunction()
  relations(entity): >-
    entity.class().fields().where(it.decorators(Relation).first())
    .map({name: it.name, at: it, type: it.type, isJoined: it.decorators(ManyToMany).first(),
    options: it.decorators(Relation).first().optionsIn()})
    | entity.isA(Described).arguments().first().properties.isDictionary().entries().where(it.value.isDictionary())
    .map({name: it.key, at: entity,
    isJoined: (it.value.kind | it.value.reference).isText().is('m:n'), options: it.value})
  target(relation): >-
    entity(relation.options.entity.isFunction().call() | relation.options.entity | relation.type.isClass())
  # An entity may be given by its name, or by the class of its schema.
  entity(given): "'schemas'.remembered(given.isText() | given.class().name()) | given"
  pivot(relation, entity): >-
    if([relation.isJoined, not(relation.options.mappedBy | relation.options.pivotEntity | isMongo())],
    relation.options.pivotTable
    | option('namingStrategy').isClass().method('joinTableName')
    .call(entity.table(), relation.target().table(), relation.name)
    | entity.table().named() + '_' + relation.name.named())
  # A join table lies in the schema of the entity that owns it.
  schemaOf(entity): >-
    (entity.class().optionsOf() | entity.isA(Described).arguments().first()).schema.isNot('*') | option('schema')
  definePivots(entity):
    phase: finish
    each: {relation: entity.relations()}
    at: relation.at
    defines: {name: relation.pivot(entity), schema: entity.schemaOf()}
    doubted: strange()
  populate(path, entity):
    let:
      parts: path.match('^(?P<first>[^.:]+)[^.]*(\.(?P<rest>.+))?')
      relation: entity.relations().find(it.name.is(parts.first))
    when: relation
    reads: {table: relation.target(), name: relation.pivot(entity), schema: entity.schemaOf()}
    run: if(parts.rest, parts.rest.populate(relation.target()))

  # A repository knows its entity, and a manager is told it first.
  subject(call): entity(if(call.receiver().isA(Manager), call.arguments().first(), call.stored()))
  relationOf(collection):
    let: {row: collection.arguments().first()}
    returns: row.class().relations().find(row.member(it.name).is(collection))
  # What is stored or removed may be all that was found, or all of a collection.
  entityOf(value): if(value.isA(Found), value.subject()) | value.isA(Collection).relationOf().target() | value.entity()
  stored(call): call.nearest(Got).arguments().first() | call.nearest(Injected).owner() | Repository.<0> | unknown()
tables:
  - decorator: Entity
    let: {options: class.optionsOf()}
    name: >-
      if(options.abstract | options.expression, if(not(options.discriminatorColumn), false))
      | class.rootOf() | options.tableName | options.collection | class.name().named()
    schema: options.schema.isNot('*') | option('schema')
    doubted: if(not(options.tableName | options.collection), strange())
    columns: >-
      class.fields().where(it.decorators(Column).first())
      .map(it.decorators(Column).first().arguments().first().isDictionary().fieldName
      | if(isMongo(), it.name, it.name.named()))
  - type: Described
    name: >-
      if($0.abstract | $0.embeddable | $0.expression, if(not($0.discriminatorColumn), false))
      | $0.extends.isA(Described).where(it.arguments().first().discriminatorColumn).first().table()
      | $0.tableName | $0.collection | ($0.name | $0.class.name()).named()
    schema: $0.schema.isNot('*') | option('schema')
    doubted: if(not($0.tableName | $0.collection), strange())
rules:
  - call: Package.defineConfig
    run: configure($0)
    returns: $0
  - call: Package.MikroORM.{init,initSync}
    run: configure($0.isDictionary())
  - call: Nest.MikroOrmModule.forRoot
    run: configure($0.isDictionary())
  - call: Nest.MikroOrmModule.forRootAsync
    run: configure($0.useFactory.invoke() | $0.useClass.instance().callMethod('createMikroOrmOptions'))
  - file: [mikro-orm.config.ts, mikro-orm.config.js, src/mikro-orm.config.ts, src/mikro-orm.config.js]
    export: default
    run: configure(this.isFunction().invoke() | this)

  - decorator: Entity
    on: class
    unless: $0.expression | if($0.abstract, not($0.discriminatorColumn))
    at: class
    defines: {table: class}
    run: [definePivots(class), "remember('schemas', class.name(), class)"]
  - decorator: Column
    on: field
    at: target
    columns: {of: class, maps: target.get('name'), to: $0.isDictionary().fieldName | $0.isDictionary().name}
  - decorator: Package.ManyToOne
    on: field
    at: target
    columns: {of: class, maps: target.get('name'), to: $last.isDictionary().fieldName | target.get('name').snake() + '_id'}
  - call: Package.{EntitySchema,defineEntity}
    unless: $0.expression | $0.embeddable | if($0.abstract, not($0.discriminatorColumn))
    defines: {table: this}
    run: [definePivots(this), "remember('schemas', $0.name | $0.class.name(), this)"]
    then:
      when: >-
        $0.properties.isFunction()
        | $0.properties.find(it.isFunction().call().chain().find(it.name().is('manyToMany')))
      misses: {facts: tables, because: the join tables that `defineEntity` may give}
  - parameter: Nest.InjectRepository
    # The program's own repository is followed as any other class.
    unless: parameter.type.isClass()
    returns: wrap($0, Injected)

  - call: Store.{find,findAll,findOne,findOneOrFail,findAndCount,findByCursor,count,stream}
    let: {row: this.subject().isClass().instance()}
    returns: if(name.startsWith('findOne'), row) | if(name.is('find', 'findAll'), this.iterates([row | unknown()]))
    then:
      phase: finish
      reads: {table: this.subject()}
      run: "[$last.isDictionary().populate | $last.isList()].flat().map(it.isText().populate(this.subject()))"
  - call: Store.getReference
    returns: this.subject().isClass().instance()
  - call: Store.{insert,insertMany,nativeInsert,nativeUpdate,nativeDelete,upsert,upsertMany}
    then: {phase: finish, writes: {table: this.subject()}}
  # Since version 6, what is created is also persisted.
  - call: Store.create
    returns: this.subject().isClass().instance()
    then:
      phase: finish
      unless: $last.isDictionary().persist.is(false)
      when: atLeast('@mikro-orm/core', '6')
      writes: {table: this.subject()}
  - call: Store.{persist,persistAndFlush,persistLater,remove,removeAndFlush,removeLater,assign}
    phase: finish
    writes: {table: "if(receiver.isA(Manager), [$0].flat().map(it.entityOf()), this.subject())"}
  - call: Store.{flush,persistAndFlush,removeAndFlush,transactional}
    writes: {changed: true}
  - call: Package.wrap().assign
    phase: finish
    writes: {table: receiver.$0.isInstance().entity()}
  - call: Collection.{init,load,loadItems,loadCount,matching}
    phase: finish
    let: {relation: Collection.relationOf()}
    when: relation
    run: relation.name.populate(Collection.$0.class())
    else:
      misses: {facts: tables, because: the relation of a collection}
  - call: Store.populate
    phase: finish
    run: "[$1].flat().map(it.isText().populate([$0].flat().first().class().entity()))"
  - call: Store.{createQueryBuilder,qb}
    phase: finish
    when: this.remembered('changes')
    writes: {table: this.subject()}
    else:
      reads: {table: this.subject()}
  - call: Builder.{insert,update,delete,truncate}
    run: remember(Start, 'changes', true)
  - call: Builder.{join,leftJoin,innerJoin,joinAndSelect,leftJoinAndSelect,innerJoinAndSelect}
    phase: finish
    run: $0.isText().replace('^[^.]*\.', '').populate(Start.subject())
  - call: Manager.execute
    sql: $0.isText()
  - call: Manager.getConnection().execute
    sql: $0.isText()

  - phase: start
    when: dependsOn('@mikro-orm/migrations')
    then:
      each: {file: "files('**/Migration[0-9]*.{ts,js}')"}
      run: exclude(file)
      then:
        phase: loaded
        each: {class: file.load().values().where(it.isClass().isA(Migration))}
        run: migration(file.folder(), file, class.call().callMethod('up'))
  - call: Migration().{addSql,execute}
    sql: $0.isText()
