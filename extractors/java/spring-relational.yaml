format: 1
id: spring-relational-java@v1
# Spring Data JDBC and R2DBC, and Micronaut Data without JPA.
types:
  Mapping: [org.springframework.data.relational.core.mapping]
  Table: [Mapping.Table(), io.micronaut.data.annotation.MappedEntity()]
  Column: [Mapping.Column(), io.micronaut.data.annotation.MappedProperty()]
  Skipped: [org.springframework.data.annotation.Transient(), io.micronaut.data.annotation.Transient()]
  Embedded: [Mapping.Embedded(), "Mapping.Embedded.{Nullable,Empty}()"]
  Strategy: ["Mapping.{NamingStrategy,DefaultNamingStrategy}"]
  Query:
    - org.springframework.data.jdbc.repository.query.Query()
    - org.springframework.data.r2dbc.repository.Query()
    - io.micronaut.data.annotation.Query()
  Reactive: [org.springframework.data.r2dbc.repository.R2dbcRepository]
  Template:
    - org.springframework.data.jdbc.core.{JdbcAggregateTemplate,JdbcAggregateOperations}()
    - org.springframework.data.r2dbc.core.{R2dbcEntityTemplate,R2dbcEntityOperations}()
data:
  starters:
    - org.springframework.boot:spring-boot-starter-data-jdbc
    - org.springframework.boot:spring-boot-starter-data-r2dbc
    - org.springframework.data:spring-data-jdbc
    - org.springframework.data:spring-data-r2dbc
functions:
  # An entity needs no annotation where there is only one store.
  entityOf(repository): >-
    repository.spring-data::domainOf().where(it.decorators(Table).first() | repository.isA(Reactive)
    | if(not(it.spring-data::isJpa() | it.spring-mongodb::isDocument(repository)), starters.find(dependsOn(it)))).first().model()
  stored(class): class.fields().where([it.type, not(it.decorators(Skipped).first() | it.get('name').shows('^[A-Z]|^serialVersionUID$'))])
  # An aggregate holds the entities that its fields hold, each in a table of its own.
  partOf(field): >-
    if(not(field.decorators(Embedded).first() | dependsOn(starters.where(it.shows('r2dbc')).first())),
    (field.type.isLibrary().where(it.name().is('List', 'Set', 'Map')).first().typeArguments().last() | field.type.where(it.decorators(Table).first()).first())
    .isClass().where(it.fields().find(it.type)).first())
  columnsOf(class): >-
    class.stored().where(not(it.partOf() | it.decorators(Embedded).first()))
    .map({name: it.decorators(Column).first().$value | it.get('name').snake(), field: it})
  aggregate(class): "[class, class.isClass().stored().map(it.partOf().model().aggregate())].flat()"
  operate(entity, name):
    - when: name.spring-data::isRead()
      reads: {table: "if(name.shows('^(count|exists)'), entity, entity.aggregate())"}
    - when: name.spring-data::isWrite()
      writes: {table: entity.aggregate()}
tables:
  - let: {mark: class.decorators(Table).first(), own: "(mark.$value | mark.$name).isNot('')"}
    name: own | class.name().snake()
    schema: mark.$schema
    columns: class.columnsOf()
    doubted: if(not(own), 'service'.remembered('strategy'))
rules:
  - subclass: Strategy
    run: remember('service', 'strategy', 'a naming strategy of the program')
  - decorator: Table
    on: class
    unless: class.spring-data::isJpa() | class.isAbstract()
    run: model(class)
  - subclass: spring-data::Repository
    run: class.entityOf().aggregate()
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
    when: entity
    run: operate(entity, name)
    returns: spring-data::result(owner, entity, name, $0)
  - call: abstract
    let: {entity: owner.boundTo().entityOf(), query: owner.decorators(Query).first()}
    when: [entity, owner.spring-data::holder()]
    then:
      when: query
      sql: (query.$value | unknown()).replace('[:?]#\{[^}]*\}', '?')
      else:
        run: operate(entity, name)
        columns: {of: entity, uses: name.spring-data::properties()}
  - call: Template.*
    run: operate(model(($0..).find(it.isClass()) | $0), name.replace('^select.*', 'find'))
