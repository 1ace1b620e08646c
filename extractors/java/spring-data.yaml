format: 1
id: spring-data-java@v1
libraries: [org.springframework.data, io.micronaut.data]
# The repositories of every store, and those of JPA in particular.
types:
  Jpa: ["org.springframework.data.jpa.repository.{JpaRepository,JpaSpecificationExecutor}"]
  Reactive:
    - org.springframework.data.repository.reactive.{ReactiveCrudRepository,ReactiveSortingRepository}
    - org.springframework.data.mongodb.repository.ReactiveMongoRepository
    - org.springframework.data.r2dbc.repository.R2dbcRepository
  Repository:
    - org.springframework.data.repository.{Repository,CrudRepository,ListCrudRepository}
    - org.springframework.data.repository.{PagingAndSortingRepository,ListPagingAndSortingRepository}
    - org.springframework.data.querydsl.QuerydslPredicateExecutor
    - org.springframework.data.mongodb.repository.MongoRepository
    - io.micronaut.data.repository.{GenericRepository,CrudRepository,PageableRepository}
    - io.micronaut.data.jpa.repository.JpaRepository
    - jakarta.data.repository.{DataRepository,BasicRepository,CrudRepository}
    - Jpa
    - Reactive
  Defined: [org.springframework.data.repository.RepositoryDefinition()]
  Query:
    - org.springframework.data.jpa.repository.{Query,NativeQuery}()
    - io.micronaut.data.annotation.Query()
    - jakarta.data.repository.Query()
  Graph: [org.springframework.data.jpa.repository.EntityGraph()]
  Cached: [org.springframework.data.redis.core.RedisHash()]
  # A store for which there is no rule.
  Other:
    - org.springframework.data.cassandra.repository.{CassandraRepository,ReactiveCassandraRepository}
    - org.springframework.data.couchbase.repository.CouchbaseRepository
    - org.springframework.data.elasticsearch.repository.{ElasticsearchRepository,ReactiveElasticsearchRepository}
    - org.springframework.data.neo4j.repository.Neo4jRepository
functions:
  domainOf(repository): repository.modelOf(Repository) | repository.class().decorators(Defined).first().$domainClass
  # The repository of a method without a body, unless the program implements that.
  holder(method): >-
    if(not(method.class().subclasses().find([not(it.isAbstract()), it.method(method.name()).where(not(it.isAbstract())).first()])),
    method.boundTo())
  isRead(name): name.shows('^(find|read|get|query|search|stream|count|exists|list|retrieve)([A-Z]|$)')
  isRemoval(name): name.shows('^(delete|remove)([A-Z]|$)')
  isWrite(name): name.isRemoval() | name.shows('^(save|insert|update|persist)([A-Z]|$)')
  # The properties in the name of a derived query.
  properties(name): >-
    name.match('By([A-Z].*)').1.replace('(OrderBy|And|Or|Asc|Desc)([A-Z])', ' ${2}').split(' ')
    .map(it.replace('(All)?Ignor(e|ing)Case$', '')
    .replace('(Is)?(Not)?(Between|(Less|Greater)Than(Equal)?|Before|After|Like|Null|Empty|In|True|False|Equals|Containing|Contains|(Start|End)(ing|s)With|Regex|Exists|Near|Within|Asc|Desc)?$', ''))
    .where(it.shows('^[A-Z]')).map(it.lowerFirst())
  # What an inherited method gives.
  result(repository, entity, name, given): >-
    if(not(repository.isA(Reactive)), if(name.is('save', 'saveAndFlush', 'insert'), given.isInstance())
    | if(name.is('save', 'saveAndFlush', 'insert', 'findById', 'findOne', 'getOne', 'getById', 'getReferenceById'), entity.instance())
    | if(name.is('findAll', 'findAllById', 'saveAll'), instance([entity])))

  isJpa(entity): entity.decorators(jpa::Entity).first()
  # A `Specification` is handed the entity's root.
  specify(given, entity): >-
    given.isFunction().call(wrap(entity, jpa::From)) | given.isLibrary().chain().map(it.arguments().map(it.specify(entity)))
  operate(entity, name):
    - when: name.shows('^(count|exists)')
      run: jpa::reads(entity)
    - when: name.isRead()
      unless: name.shows('^(count|exists|getReferenceById$)')
      run: jpa::loads(entity)
    - when: name.isWrite()
      run: if(name.shows('InBatch$'), jpa::writes(entity), if(name.isRemoval(), jpa::removes(entity), jpa::saves(entity)))
rules:
  - call: Repository.*
    let: {entity: owner.domainOf()}
    when: entity.isJpa()
    run: "[operate(entity, name), if(name.isRead(), $0.specify(entity))]"
    returns: result(owner, entity, name, $0)
    then:
      when: name.shows('[fF]lush$')
      writes: {changed: true}
    else:
      when: [not(entity), name.isRead() | name.isWrite(), not(owner.class().subclasses().first())]
      misses: {facts: tables, because: the entity of this repository}
  - call: abstract
    let:
      entity: owner.boundTo().domainOf()
      query: owner.decorators(Query).first()
      text: query.$value
      named: jpa::named(query.$name | entity.name() + '.' + name)
    when: [entity.isJpa(), owner.holder()]
    then:
      - when: text
        run: if(query.$nativeQuery | query.name().is('NativeQuery'), jpa::native(text.replace('[:?]#\{[^}]*\}', '?')), jpa::jpql(text, entity))
        else:
          when: named
          run: jpa::run(named)
          else:
            run: "[operate(entity, name), name.properties().map(entity.jpa::names(it))]"
      - run: "[owner.decorators(Graph).first().$attributePaths].flat().map(entity.jpa::joins(it))"
  - subclass: Other
    misses: {facts: tables, because: the store of this repository}
  - subclass: Repository
    let: {entity: class.domainOf()}
    when: entity
    unless: >-
      entity.isJpa() | entity.isAbstract() | entity.decorators(Cached).first() | class.subclasses().first()
      | class.spring-mongodb::entityOf() | class.spring-relational::entityOf()
    misses: {facts: tables, because: the store of this repository}
