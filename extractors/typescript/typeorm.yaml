format: 1
id: typeorm-ts@v3
libraries: [typeorm, "@nestjs/typeorm"]
# Rust follows entities, relations and naming strategies across data sources.
code: typeorm
types:
  Entity: [typeorm.Entity()]
  View: [typeorm.ViewEntity()]
  Child: [typeorm.ChildEntity()]
  Tree: [typeorm.Tree()]
  Described: [typeorm.EntitySchema()]
  Relation: ["typeorm.{OneToOne,OneToMany,ManyToOne,ManyToMany}()"]
  JoinTable: [typeorm.JoinTable()]
  JoinColumn: [typeorm.JoinColumn()]
  Custom: [typeorm.EntityRepository()]
  Inject: ["@nestjs/typeorm.InjectRepository()", typeorm-typedi-extensions.InjectRepository()]
  InjectSource: ["@nestjs/typeorm.{InjectDataSource,InjectConnection,InjectEntityManager}()"]
  # Those that name tables as TypeORM does by default.
  Strategy: [typeorm.DefaultNamingStrategy(), typeorm-naming-strategies.SnakeNamingStrategy()]
  Source: ["typeorm.{DataSource,Connection,createConnection,getConnection}()", "Source.{initialize,connect}()"]
  Runner: [typeorm.QueryRunner(), Source.createQueryRunner()]
  Manager:
    - typeorm.{EntityManager,getManager}()
    - Source.manager
    - Runner.manager
    - Repository.manager
    - Source.createEntityManager()
    - Access.transaction().<0>
  Access: [Source, Manager, Runner.connection, Manager.connection]
  Registry: [typeorm, Access]
  Repository:
    - typeorm.{Repository,TreeRepository,MongoRepository}()
    - Registry.{getRepository,getTreeRepository,getMongoRepository}()
    - typeorm.BaseEntity.getRepository()
  # An active record's class has the methods of a repository.
  Store: [Repository, typeorm.BaseEntity]
  Builder: ["typeorm.{SelectQueryBuilder,QueryBuilder,UpdateQueryBuilder,DeleteQueryBuilder}()"]
  Related: []
rules:
  - call: Access.query
    sql: $0
  - call: Runner.query
    sql: $0
  - call: Store.query
    sql: $0
  - call: Manager.withRepository
    returns: $0
  - call: Source.setOptions
    when: $0.entityPrefix|$0.schema|$0.namingStrategy
    doubts: {facts: tables, because: the options that `setOptions` changes}
  - decorator: >-
      typeorm.{Column,PrimaryColumn,PrimaryGeneratedColumn,CreateDateColumn,UpdateDateColumn,DeleteDateColumn,VersionColumn}
    on: field
    at: target
    columns: {of: class, maps: target.get('name'), to: $last.isDictionary().name}
  - decorator: typeorm.{ManyToOne,OneToOne}
    on: field
    let: {joined: target.decorators(JoinColumn).first()}
    when: name.is('ManyToOne') | joined
    at: target
    columns: {of: class, maps: target.get('name'), to: joined.arguments().first().isDictionary().name | target.get('name') + 'Id'}
