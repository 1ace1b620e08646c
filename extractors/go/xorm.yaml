format: 1
id: xorm-go@v1
libraries: [xorm.io/xorm, xorm.io/builder, xorm.io/core, github.com/go-xorm/xorm]
types:
  Xorm: [xorm.io/xorm, github.com/go-xorm/xorm]
  Names: [xorm.io/xorm/names, xorm.io/core, github.com/go-xorm/core]
  Mapper: ["Names.{SnakeMapper,SameMapper,GonicMapper,NewPrefixMapper,NewSuffixMapper,NewCacheMapper}()", Names.LintGonicMapper]
  Tag: [tag.xorm()]
  Db:
    - Xorm.{Engine,EngineGroup,EngineInterface,Session,Interface,NewEngine,NewEngineWithParams,NewEngineWithDB,NewEngineGroup}()
    - Db.*!{DB,Dialect,TableName,TableInfo,Quote,Rows,DBMetas}()
    - Db.Transaction().<0>
  Builder: ["xorm.io/builder.{Select,Dialect,MySQL,Postgres,SQLite}()", "Builder.*!{ToSQL,ToBoundSQL}()"]
functions:
  tagOf(field): field.decorators(Tag).first().$0.isText()
  mapper(): "'service'.remembered('mapper')"
  mapped(name, mapper):
    let: {kind: mapper.isA(Mapper).name()}
    returns: >-
      if(kind.is('NewPrefixMapper'), name.mapped(mapper.$0).prefix(mapper.$1))
      | if(kind.is('NewSuffixMapper'), name.mapped(mapper.$0).suffix(mapper.$1))
      | if(kind.is('NewCacheMapper'), name.mapped(mapper.$0))
      | if(kind.is('SameMapper'), name)
      | if(kind.is('GonicMapper', 'LintGonicMapper'),
      name.replace('([^A-Z])([A-Z])', '${1}_${2}').replace('([A-Z])([A-Z][^A-Z])', '${1}_${2}').lower(),
      name.replace('([A-Z])', '_${1}').removePrefix('_').lower())
  columnsOf(class): >-
    class.structs::stored().where(not(it.tagOf().shows('^\s*(-|extends)\s*$')))
    .map({name: it.tagOf().replace('(?i)default\s*\x27[^\x27]*\x27', '').match('(?:^|\s)\x27([^\x27]+)\x27').1
    | it.get('name').mapped(mapper()), field: it})
  latest(db, method): db.chain().where(it.name().is(method)).last()
  # A name, a bean, or a name with its alias.
  given(table): >-
    table.isText().sql::own().where(not(it.shows('\('))).oneOf() | table.isList().first().isText()
    | if(not(table.isText() | table.isA(Builder)), model(table))
  tableOf(db, rows): if(db.latest('Table'), given(db.latest('Table').$0), model(rows) | unknown())
  nameOf(table): table.isText() | model(table).table() | unknown()
tables:
  - let: {own: class.structs::ownName()}
    name: own | class.name().mapped(mapper())
    columns: class.columnsOf()
    doubted: >-
      if(not(own), if([mapper(), not(mapper().isA(Mapper))], 'the mapper of names'))
      | class.structs::doubt(class.fields().find(it.tagOf().where(not(it.shows('extends'))).first()))
rules:
  - call: Xorm.{NewEngine,NewEngineWithParams,NewEngineGroup}
    connects: {address: $1, technology: sql::technologyOf($0)}
  - call: Db.{SetMapper,SetTableMapper}
    run: remember('service', 'mapper', $0)
  # The program's own interface for an engine or a session.
  - call: abstract
    when: [owner.class().method('Cols'), owner.class().method('Insert')]
    returns: forward(new(Db).member(name))

  - call: Db.{Sync,Sync2,SyncWithOptions,CreateTables,CreateTable}
    each: {given: "if(name.is('SyncWithOptions'), $1.., $0..)"}
    let: {table: "this.latest('Table').$0.isText()", class: model(given)}
    when: table
    migrates: {creates: table}
    else:
      run: [structs::mark(class), class.isClass().structs::migrate(class.columnsOf())]
      defines: {table: class.isUnknown()}
  - call: Db.{DropTables,DropTable}
    when: isMigrating()
    migrates: {drops: ($0..).map(nameOf(it))}
  - phase: finish
    run: model(structs::selfNamed().where(it.fields().find(it.tagOf())))
    then:
      each: {class: models()}
      run: class.structs::declare(class.columnsOf())

  # These change no table, and a function that is handed the same value again need not be evaluated again.
  - call: Db.{Context,Unscoped,NoAutoCondition,NoAutoTime,Limit}
    returns: receiver.isLibrary()
  - call: Db.NewSession
    returns: >-
      'service'.remembered('session') | remember('service', 'session', import(this.package()).member('Session').instance())
  - call: Db.{SQL,Exec,Query,QueryString,QueryInterface,QuerySliceString}
    sql: sql::statement($0)
  - call: Db.{Get,Find,FindAndCount,Count,Exist,Iterate,Rows,Sum,SumInt,Sums,SumsInt}
    unless: this.latest('SQL')
    reads: {table: "this.tableOf($0)"}
  - call: Db.{Insert,InsertOne,InsertMulti,Update,Delete,Truncate}
    let: {table: "this.tableOf(if(name.is('Insert'), $0.., $0))"}
    run: structs::mark(table)
    writes: {table: table}
  - call: Db.Join
    reads: {table: given($1)}
  - call: Db.{Where,And,Or,Having,Select}
    run: sql::condition($0)
  - call: Builder.{From,InnerJoin,LeftJoin,RightJoin,FullJoin,CrossJoin}
    reads: {table: given($0.isText())}
  - call: Builder.Join
    reads: {table: given($1.isText())}
  - call: xorm.io/builder.Expr
    run: sql::condition($0)
