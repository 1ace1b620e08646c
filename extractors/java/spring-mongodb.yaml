format: 1
id: spring-mongodb-java@v1
technology: mongodb
types:
  Mapping: [org.springframework.data.mongodb.core.mapping]
  Document: [Mapping.Document()]
  Field: [Mapping.Field()]
  Id: [org.springframework.data.annotation.Id(), Mapping.MongoId()]
  Skipped: [org.springframework.data.annotation.Transient()]
  Repository: ["org.springframework.data.mongodb.repository.{MongoRepository,ReactiveMongoRepository}"]
  Query: ["org.springframework.data.mongodb.repository.{Query,Aggregation,CountQuery,ExistsQuery,DeleteQuery,Update}()"]
  Template: ["org.springframework.data.mongodb.core.{MongoTemplate,MongoOperations,ReactiveMongoTemplate,ReactiveMongoOperations}()"]
  Stages: [org.springframework.data.mongodb.core.aggregation.Aggregation]
  Typed: [Stages.newAggregation(), Typed.withOptions()]
  Criteria:
    - org.springframework.data.mongodb.core.query.{Criteria,Query,Update}
    - org.springframework.data.mongodb.core.query.{Criteria,Query,Update}()
    - Criteria.*()
data:
  starters:
    - org.springframework.boot:spring-boot-starter-data-mongodb
    - org.springframework.boot:spring-boot-starter-data-mongodb-reactive
functions:
  markOf(class): "[class, class.ancestors()].flat().map(it.decorators(Document)).flat().first()"
  isDocument(entity, repository): entity.markOf() | repository.isA(Repository)
  entityOf(repository): >-
    repository.spring-data::domainOf().where(it.isDocument(repository)
    | if(not(it.decorators().find(it.isLibrary().package().shows('persistence|springframework\.data|micronaut\.data'))),
    if(not(spring-relational::starters.find(dependsOn(it))), starters.find(dependsOn(it))))).first().model()
  columnsOf(class): >-
    class.fields().where([it.type, not(it.decorators(Skipped).first() | it.get('name').shows('^[A-Z]|^serialVersionUID$'))])
    .map({field: it, name: if(it.decorators(Id).first() | it.get('name').is('id'), '_id',
    it.decorators(Field).first().keywords().where(it.isText()).first() | it.get('name'))})
  # The name of a collection comes last, and otherwise a class or a row says which it is.
  subject(given, isNamed): >-
    if(isNamed, given.last()) | model(given.find(it.isClass()) | given.first().where(not(it.isLibrary())).oneOf()) | unknown()
  fieldsIn(value): >-
    value.isA(Criteria).chain().map([if(it.name().is('where', 'and', 'set', 'unset', 'inc', 'push', 'pull', 'addToSet', 'update'), it.$0.isText()),
    it.arguments().map(it.fieldsIn())]).flat()
  use(table, isWrite):
    when: isWrite
    writes: {table: table}
    else:
      reads: {table: table}
tables:
  - let: {own: "(class.markOf().$collection | class.markOf().$value).isNot('')"}
    name: if(own, own.settings::expand(), class.name().lowerFirst())
    columns: class.columnsOf()
rules:
  - phase: loaded
    each: {prefix: "['spring.data.mongodb.', 'spring.mongodb.']"}
    let: {address: "settings::property(prefix + 'uri') | settings::property(prefix + 'host')"}
    when: address
    at: ["settings::place(prefix + 'uri')", "settings::place(prefix + 'host')"]
    then:
      when: settings::property(prefix + 'uri')
      connects: {address: address}
      else:
        connects: {address: address, port: "settings::property(prefix + 'port')", database: "settings::property(prefix + 'database')"}
  # A class with `@Document` may only be embedded in others, or be a copy of another service's.
  - decorator: Document
    on: class
    phase: finish
    when: [$collection | $value, not(class.is(models()))]
    at: class
    defines: {name: ($collection | $value).settings::expand()}
    doubted: =a document that no repository or template is seen to store
  - subclass: spring-data::Repository
    run: class.entityOf()
  - phase: finish
    each: {class: models()}
    at: class
    defines: {table: class}
    then:
      each: {column: class.columnsOf()}
      at: column.field
      columns: {of: class, maps: column.field.get('name'), to: column.get('name')}

  - call: spring-data::Repository.*
    let: {entity: owner.entityOf()}
    when: [entity, name.spring-data::isRead() | name.spring-data::isWrite()]
    run: use(entity, name.spring-data::isWrite())
    returns: spring-data::result(owner, entity, name, $0)
  - call: abstract
    let: {entity: owner.boundTo().entityOf(), queries: owner.decorators(Query)}
    when: [entity, owner.spring-data::holder()]
    run: >-
      use(entity, queries.find(it.$delete | it.name().is('Update', 'DeleteQuery')) | if(not(queries.first()), name.spring-data::isWrite()))
    columns: {of: entity, uses: "if(not(queries.first()), name.spring-data::properties())"}
    then:
      each: {stage: "queries.map([it.$pipeline, it.$value]).flat()"}
      reads: {name: 'stage.isText().match(''\$(?:lookup|graphLookup)\b.*?\bfrom\W+([\w.-]+)'').1'}

  - call: Template.{find,findOne,findAll,findById,findDistinct,count,exactCount,estimatedCount,exists,stream,scroll,query}
    let: {table: "subject($0.., if(name.isNot('findById') | $2, $last.isText()))"}
    reads: {table: table}
    columns: {of: table, uses: $0.fieldsIn()}
    returns: >-
      if(receiver.name().isKnown().shows('^Mongo'), if(name.is('findOne', 'findById'), table.isClass().instance())
      | if(name.is('find', 'findAll'), instance([table.isClass()]).isKnown()))
  - call: Template.{save,insert,insertAll,update,updateFirst,updateMulti,upsert,replace,remove,bulkOps}
    let: {table: "subject($0.., $last.isText())"}
    writes: {table: table}
    columns: {of: table, uses: ($0..).map(it.fieldsIn()).flat()}
  - call: Template.{findAndModify,findAndReplace,findAndRemove,findAllAndRemove}
    writes: {table: "subject($0.., $last.isText())"}
  - call: Template.{aggregate,aggregateStream}
    reads: {table: "if($2, $1.isText() | model($1), model($0.isA(Typed).chain().first().$0.isClass())) | unknown()"}
  - call: Stages.{lookup,graphLookup,unionWith}
    reads: {name: $0}
  - call: Stages.out
    writes: {name: $0}
  - call: Template.createCollection
    defines: {table: $0.isText() | model($0)}
  - call: Template.getCollectionName
    returns: model($0).table()
