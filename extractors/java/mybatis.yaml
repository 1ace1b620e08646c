format: 1
id: mybatis-java@v1
libraries: [org.apache.ibatis, org.mybatis.spring, org.mybatis:mybatis, com.baomidou.mybatisplus, com.github.yulichang, tk.mybatis.mapper]
# Rust finds the mapper files, and puts their statements together.
code: mybatis
types:
  Annotations: [org.apache.ibatis.annotations]
  Mapper: [Annotations.Mapper()]
  Statement: ["Annotations.{Select,Insert,Update,Delete}()"]
  Provider: ["Annotations.{SelectProvider,InsertProvider,UpdateProvider,DeleteProvider}()"]
  Session:
    - org.apache.ibatis.session.SqlSession()
    - org.apache.ibatis.session.SqlSessionFactory().openSession()
    - org.mybatis.spring.SqlSessionTemplate()
    - org.mybatis.spring.support.SqlSessionDaoSupport().getSqlSession()

  # MyBatis-Plus, and the generic mapper of `tk.mybatis`.
  TableName: [com.baomidou.mybatisplus.annotation.TableName(), com.baomidou.mybatisplus.annotations.TableName()]
  Field: ["com.baomidou.mybatisplus.annotation.{TableField,TableId}()"]
  Common: ["tk.mybatis.mapper.common.{Mapper,BaseMapper,MySqlMapper}"]
  Generic:
    - com.baomidou.mybatisplus.core.mapper.BaseMapper
    - com.baomidou.mybatisplus.mapper.BaseMapper
    - com.github.yulichang.base.MPJBaseMapper
    - Common
  Service:
    - com.baomidou.mybatisplus.extension.service.IService
    - com.baomidou.mybatisplus.extension.service.impl.ServiceImpl
    - com.baomidou.mybatisplus.extension.repository.CrudRepository
  Record: [com.baomidou.mybatisplus.extension.activerecord.Model]
  Store: [Generic, Service, Record]
  Joins: [com.github.yulichang.wrapper.MPJLambdaWrapper(), Joins.*()]
functions:
  # Each runs the statement, if a file has one for the method or of the name.
  mapped(method): code
  named(id): code
  # The SQL in the text of an annotation.
  annotated(text): code
  option(key): settings::property('mybatis-plus.global-config.db-config.' + key)
  underlined(name): name.replace('([A-Z])', '_${1}').removePrefix('_').lower()
  markOf(class): "[class, class.ancestors()].flat().map(it.decorators(TableName)).flat().first()"
  entityOf(store): model(store.modelOf(Store) | store.isA(Record).class())
  columnsOf(class): >-
    class.fields().where([it.type, not(it.decorators(Field).first().$exist.is(false) | it.get('name').shows('^[A-Z]|^serialVersionUID$'))])
    .map({name: it.decorators(Field).first().$value.isNot('').trim('`"') | it.get('name').underlined(), field: it})
  operate(entity, name):
    - when: name.shows('^(select|exists|get(ById|One|Map|Obj|Opt)|list|page|count|lambdaQuery$|query$)')
      reads: {table: entity}
    - when: name.shows('^(insert|update|delete|save|remove|lambdaUpdate$)')
      writes: {table: entity}
    - returns: >-
        if(name.is('selectById', 'selectOne', 'selectByPrimaryKey', 'getById', 'getOne'), entity.instance())
        | if(name.is('selectList', 'selectBatchIds', 'selectByIds', 'list', 'listByIds'), instance([entity]))
tables:
  - let:
      own: class.markOf().$value.isNot('') | class.decorators(jpa::Mark).find(it.name().is('Table')).$name
      plain: own.trim('`"') | if(option('table-underline').is('false', false), class.name().lowerFirst(), class.name().underlined())
    name: if(not(own) | class.markOf().$keepGlobalPrefix, plain.prefix(option('table-prefix')), plain).replace('^.*\.', '')
    schema: class.markOf().$schema | own.match('^(.*)\.').1 | option('schema')
    columns: class.columnsOf()
    doubted: "'service'.remembered('dynamic')"
rules:
  - call: abstract
    unless: mapped(owner)
    let: {statement: owner.decorators(Statement).first(), provider: owner.decorators(Provider).first()}
    then:
      - when: statement
        sql: annotated([statement.$value].flat().join(' '))
      - when: provider
        sql: (provider.$type | provider.$value).method(provider.$method | name).invoke().isText() | unknown()
      - when: [not(statement | provider), owner.class().decorators(Mapper).first() | owner.class().isA(Generic)]
        misses: {facts: tables, because: the statement of this mapper's method}
  - call: Session.getMapper
    returns: $0.isClass().instance()
  - call: Session.{selectOne,selectList,selectMap,selectCursor,select,insert,update,delete}
    unless: named($0)
    misses: {facts: tables, because: the statement of this name}

  - call: com.baomidou.mybatisplus.extension.plugins.inner.DynamicTableNameInnerInterceptor
    run: remember('service', 'dynamic', 'an interceptor that changes the names of tables')
  - decorator: TableName
    on: class
    run: model(class)
  - subclass: Generic
    run: class.entityOf()
  - phase: finish
    each: {class: models()}
    at: class
    defines: {table: class}
    then:
      each: {column: class.columnsOf()}
      at: column.field
      columns: {of: class, maps: column.field.get('name'), to: column.get('name')}
  - call: Store.*
    let: {entity: owner.entityOf()}
    when: entity
    returns: operate(entity, name)
  - member: Service.baseMapper
    returns: owner.baseArguments(Service).first().instance()
  - call: Service.getBaseMapper
    returns: owner.baseArguments(Service).first().instance()
  - call: Joins.{leftJoin,rightJoin,innerJoin}
    reads: {table: model($0.isClass())}
