format: 1
id: jpa-java@v1
libraries:
  - jakarta.persistence
  - javax.persistence
  - jakarta.persistence.criteria
  - javax.persistence.criteria
  - jakarta.persistence:jakarta.persistence-api
  - javax.persistence:javax.persistence-api
  - org.hibernate
  - org.hibernate.query
  - org.hibernate.annotations
  - org.hibernate:hibernate-core
  - org.hibernate.orm:hibernate-core
  - com.querydsl.jpa
  - com.querydsl.core
  - com.querydsl:querydsl-jpa
  - io.quarkus.hibernate
  - io.dropwizard.hibernate
# Rust walks the mapping, and reads JPQL.
code: jpa
types:
  Jpa: [javax.persistence, jakarta.persistence]
  Criteria: [javax.persistence.criteria, jakarta.persistence.criteria]
  Entity: [Jpa.Entity()]
  Mark:
    - Jpa.{Entity,Table,MappedSuperclass,Embeddable,Inheritance,SecondaryTable,SecondaryTables,Id,Column,Transient}()
    - Jpa.{ManyToOne,OneToOne,OneToMany,ManyToMany,ElementCollection,JoinColumn,JoinColumns,JoinTable,CollectionTable}()
    - Jpa.{AttributeOverride,AttributeOverrides}()
    - org.hibernate.annotations.{Formula,Subselect}()
  Constant: ["Jpa.{FetchType,CascadeType,InheritanceType}.*"]
  Named: ["Jpa.{NamedQuery,NamedNativeQuery}()", "org.hibernate.annotations.{NamedQuery,NamedNativeQuery}()"]
  Boot: [org.springframework.boot.autoconfigure.SpringBootApplication(), org.springframework.boot.autoconfigure.EnableAutoConfiguration()]
  Physical:
    - org.hibernate.boot.model.naming.{PhysicalNamingStrategy,PhysicalNamingStrategyStandardImpl,PhysicalNamingStrategySnakeCaseImpl}
    - org.hibernate.boot.model.naming.CamelCaseToUnderscoresNamingStrategy
    - org.springframework.boot.orm.jpa.hibernate.SpringPhysicalNamingStrategy
    - org.hibernate.cfg.{NamingStrategy,ImprovedNamingStrategy}
  Transactional:
    - org.springframework.transaction.annotation.Transactional()
    - jakarta.transaction.Transactional()
    - javax.transaction.Transactional()
    - io.dropwizard.hibernate.UnitOfWork()

  Factory: [Jpa.EntityManagerFactory(), Jpa.Persistence.createEntityManagerFactory(), org.hibernate.SessionFactory()]
  Dao: [io.dropwizard.hibernate.AbstractDAO]
  Manager:
    - Jpa.EntityManager()
    - org.hibernate.{Session,StatelessSession}()
    - Factory.{createEntityManager,openSession,getCurrentSession,openStatelessSession}()
    - Factory.{inTransaction,fromTransaction,inSession,fromSession,runInTransaction,callInTransaction}().<0>
    - Manager.unwrap()
    - Dao().currentSession()
    - Panache.{getEntityManager,getSession}()
  Query: ["Manager.{createQuery,createSelectionQuery,createNamedQuery}()", "Query.*!{getResultList,getSingleResult,list,uniqueResult}()"]
  Builder: [Criteria.CriteriaBuilder(), Manager.getCriteriaBuilder()]
  Selection:
    - Builder.{createQuery,createTupleQuery}()
    - Criteria.{CriteriaQuery,Subquery}()
    - Dao().criteriaQuery()
    - Selection.{subquery,select,multiselect,distinct,where}()
  Change: ["Builder.{createCriteriaUpdate,createCriteriaDelete}()"]
  # Its owner is an entity.
  From: []
  Root: ["Criteria.{Root,Join,From,Path}()"]

  Queries: [com.querydsl.jpa.impl.JPAQueryFactory(), com.querydsl.jpa.JPQLQueryFactory(), com.querydsl.jpa.JPAExpressions]
  Support: [org.springframework.data.jpa.repository.support.QuerydslRepositorySupport()]
  Dsl:
    - Queries
    - Support
    - com.querydsl.jpa.impl.{JPAQuery,JPAUpdateClause,JPADeleteClause}()
    - com.querydsl.jpa.JPQLQuery()
    - Dsl.*!{fetch,fetchOne,fetchFirst,fetchCount,execute}()

  Defaults:
    - io.quarkus.hibernate.orm.panache.{PanacheRepository,PanacheRepositoryBase}
    - io.quarkus.hibernate.reactive.panache.{PanacheRepository,PanacheRepositoryBase}
  Implemented: []
  Active:
    - io.quarkus.hibernate.orm.panache.{PanacheEntity,PanacheEntityBase}
    - io.quarkus.hibernate.reactive.panache.{PanacheEntity,PanacheEntityBase}
  Panache: [Implemented, Active]
data:
  physicalKeys:
    - spring.jpa.properties.hibernate.physical_naming_strategy
    - spring.jpa.hibernate.naming.physical-strategy
    - quarkus.hibernate-orm.physical-naming-strategy
  implicitKeys:
    - spring.jpa.properties.hibernate.implicit_naming_strategy
    - spring.jpa.hibernate.naming.implicit-strategy
    - quarkus.hibernate-orm.implicit-naming-strategy
  schemaKeys: [spring.jpa.properties.hibernate.default_schema, quarkus.hibernate-orm.database.default-schema]
functions:
  # Each takes a class, a row or a list, and gives the entities.
  reads(entities): code
  writes(entities): code
  # These also act on the relations that are fetched eagerly, or that cascade.
  loads(entities): code
  saves(entities): code
  removes(entities): code
  # A path of attributes. Both give the class at its end; the first reads every relation on it.
  joins(entity, path): code
  names(entity, path): code
  # `root` is the entity of a query that may leave it out. Gives the first entity.
  jpql(query, root): code
  # The entity of one of Querydsl's classes, and the path that was taken from it.
  queryType(value): code
  physical(name): code
  transactional(method): code

  # What the naming asks for.
  stated(keys): keys.map(settings::property(it).isText()).first()
  once(key, value): remember('service', key, [value])
  isBoot(): >-
    ('service'.remembered('boot') | once('boot', dependsOn('org.springframework.boot:spring-boot-starter-data-jpa')
    | classes().find(it.decorators(Boot).first()))).first()
  isMicronaut(): dependsOn('io.micronaut.data:micronaut-data-hibernate-jpa', 'io.micronaut.sql:micronaut-hibernate-jpa')
  isSnake(): if(stated(physicalKeys), stated(physicalKeys).shows('CamelCaseToUnderscores|SpringPhysical|SnakeCase'), isBoot() | isMicronaut())
  joinsByAttribute(): if(stated(implicitKeys), stated(implicitKeys).shows('SpringImplicit'), isBoot())
  defaultSchema(): stated(schemaKeys)
  physicalDoubt(): >-
    if(stated(physicalKeys), if(not(stated(physicalKeys).shows('^org\.(hibernate|springframework)\.')), 'the physical naming strategy'),
    'service'.remembered('strategy')) | 'service'.remembered('mapping')
  snakeDoubt(): "'service'.remembered('factory')"
  implicitDoubt(): >-
    if([stated(implicitKeys), not(stated(implicitKeys).shows('^org\..*(SpringImplicit|JpaCompliant|ComponentPath)'))], 'the implicit naming strategy')

  # Where a query is written apart from its use.
  named(name): "'queries'.remembered(name.isText().isKnown())"
  run(query): if(query.name().is('NamedNativeQuery'), native(query.$query), jpql(query.$query | unknown(), null))
  native(text):
    sql: jdbc::statement(text).replace('\{h-(schema|catalog|domain)\}', '')
  # A path of Querydsl, or each in an expression.
  dsl(path): if(path.queryType().isList(), path.queryType().at(0).joins(path.queryType().at(1)))
  namesIn(value): >-
    [value.queryType().isList().at(0).names(value.queryType().at(1)), value.isLibrary().chain().map(it.arguments().map(it.isLibrary().namesIn()))]
  entityOf(panache): panache.owner().modelOf(Defaults) | panache.owner().class()
  rowsOf(entity, isMany): if(isMany, instance([entity]), entity.instance())
rules:
  - subclass: Physical
    phase: prepare
    run: remember('service', 'strategy', 'the naming strategy `' + class.name() + '`')
  - call: org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean
    when: isBoot()
    run: remember('service', 'factory', 'an entity manager factory that may not have the naming of Spring Boot')
  - file: "**/META-INF/persistence.xml"
    phase: prepare
    when: file.read().shows('naming_strategy')
    run: remember('service', 'mapping', 'a naming strategy in `persistence.xml`')
  - file: ["**/*orm.xml", "**/*.hbm.xml"]
    when: file.read().shows('<(entity|class)\s')
    misses: {facts: tables, because: the entities that this file maps}
  - decorator: Jpa.TableGenerator
    on: field
    defines: {name: $table.physical()}
  - decorator: Jpa.TableGenerator
    defines: {name: $table.physical()}
  - decorator: Named
    phase: prepare
    run: remember('queries', $name, this)
  - decorator: Jpa.{NamedQueries,NamedNativeQueries}
    phase: prepare
    run: "[$value].flat().map(remember('queries', it.$name, it))"
  - decorator: Transactional
    unless: $readOnly
    each: {method: "target.isFunction() | target.methods().where([it.isPublic(), not(it.decorators(Transactional).first())])"}
    run: transactional(method)

  - call: Manager.{find,get,load,byId,byNaturalId,bySimpleNaturalId,byMultipleIds,createCriteria}
    let: {entity: loads($0)}
    run: entity
    returns: if(name.is('find', 'get', 'load'), entity.instance())
  - call: Manager.getReference
    returns: $0.isClass().instance()
  - call: Manager.refresh
    run: reads($0)
  - call: Manager.{persist,merge,save,saveOrUpdate,update,insert,upsert}
    run: saves($last)
    returns: if(name.is('merge'), $last)
  - call: Manager.{remove,delete}
    run: removes($last)
  - call: Manager.flush
    writes: {changed: true}
  - call: Manager.{createQuery,createSelectionQuery,createMutationQuery}
    run: jpql(jdbc::statement($0), null)
  - call: Manager.{createNativeQuery,createNativeMutationQuery,createSQLQuery}
    run: native($0)
  - call: Manager.{createNamedQuery,getNamedQuery,getNamedNativeQuery}
    run: run(named($0))
  - call: Query.{getResultList,getSingleResult,list,uniqueResult}
    returns: this.chain().map(it.$1.isClass()).first().rowsOf(name.is('getResultList', 'list'))

  - call: Selection.from
    returns: wrap(reads($0), From)
  - call: Builder.{createCriteriaUpdate,createCriteriaDelete}
    run: writes($0)
  - call: Change.from
    returns: wrap($0, From)
  - call: From.{join,fetch,joinSet,joinList,joinCollection,get}
    let: {path: $0.isText() | $0.isLibrary().name()}
    returns: wrap(if(name.is('get'), owner.names(path), owner.joins(path)), From)
  - call: Root.{join,fetch,joinSet,joinList,joinCollection,get}
    returns: forward(wrap(Root.<0>.isClass(), From).member(name))

  - call: Dsl.{selectFrom,from,join,innerJoin,leftJoin,rightJoin}
    each: {path: "if(name.is('from'), $0.., [$0])"}
    run: if(path.queryType().at(1).isKnown().is(''), reads(path.queryType().at(0)), dsl(path) | reads(unknown()))
  - call: Dsl.{update,delete,insert}
    run: writes($0.queryType().at(0))
  - call: com.querydsl.jpa.impl.{JPAUpdateClause,JPADeleteClause}
    run: writes($1.queryType().at(0))
  - call: Dsl.{select,where,on,having,set,setNull,orderBy,groupBy}
    run: ($0..).map(it.isLibrary().namesIn())
  - call: Dsl.{fetch,fetchOne,fetchFirst}
    returns: this.chain().find(it.name().is('selectFrom')).$0.queryType().at(0).isClass().rowsOf(name.is('fetch'))

  - call: Panache.{findById,findByIdOptional,findAll,listAll,streamAll}
    let: {entity: loads(this.entityOf())}
    run: entity
    returns: if(name.isNot('findAll'), entity.rowsOf(name.endsWith('All')))
  - call: Panache.{find,list,stream,count}
    let: {entity: this.entityOf()}
    run: "[reads(entity), if($0.shows('^#'), run(named($0.removePrefix('#'))), jpql($0.isText(), entity))]"
    returns: if(name.is('list', 'stream'), entity.rowsOf(true))
  - call: Panache.find().{firstResult,firstResultOptional,singleResult,singleResultOptional,list}
    returns: this.entityOf().rowsOf(name.is('list'))
  - call: Panache.{persist,persistAndFlush}
    run: saves($0.isInstance() | this.entityOf())
  - call: Panache.{delete,deleteById,deleteAll,update}
    run: "[if($0.isText(), writes(this.entityOf()), removes(this.entityOf())), jpql($0.isText().where(not(it.shows('(?i)^\\s*from\\b'))).first(), this.entityOf())]"

  - call: Dao().get
    returns: loads(owner.modelOf(Dao)).instance()
  - call: Dao().persist
    run: saves(owner.modelOf(Dao))
    returns: $0
  - call: Dao().query
    run: jpql($0, null)
  - call: Dao().{namedQuery,namedTypedQuery}
    run: run(named($0))
  - call: Dao().criteria
    run: reads(owner.modelOf(Dao))
