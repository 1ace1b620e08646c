format: 1
id: bun-go@v1
libraries:
  - github.com/uptrace/bun
  - github.com/uptrace/bun/driver/pgdriver
  - github.com/uptrace/bun/dialect/pgdialect
  - github.com/uptrace/bun/dialect/mysqldialect
  - github.com/uptrace/bun/dialect/sqlitedialect
types:
  Bun: [github.com/uptrace/bun]
  Base: [Bun.BaseModel]
  Tag: [tag.bun()]
  Db: ["Bun.{DB,IDB,Tx,Conn,NewDB}()", "Db.{Begin,BeginTx,Conn,WithNamedArg}()", Db.RunInTx().<1>]
  Maker: [Db, Query]
  Select: [Maker.NewSelect(), Bun.SelectQuery()]
  Change: ["Maker.{NewInsert,NewUpdate,NewDelete,NewMerge,NewTruncateTable}()", "Bun.{InsertQuery,UpdateQuery,DeleteQuery}()"]
  Definition: ["Db.{NewCreateTable,NewDropTable,NewAddColumn,NewDropColumn}()"]
  Start: [Select, Change, Definition]
  Query: [Start, "Query.*!{DB,String}()"]
functions:
  tagOf(field): field.decorators(Tag).first().$0.isText()
  option(field, key): field.tagOf().match('(?:^|,)' + key + ':([^,]*)').1
  # A tag may start with a name.
  nameIn(field): field.tagOf().match('^([^,:]+)(?:,|$)').1
  isRelation(field): field.option('rel') | field.option('m2m')
  columnsOf(class): >-
    class.structs::stored().where(not(it.isRelation() | it.tagOf().shows('^-$|,scanonly')))
    .map({name: it.option('column') | it.nameIn() | it.get('name').inflect('bun-snake'), field: it})
  associated(path, class):
    let:
      parts: path.isText().match('^([^.]+)(?:\.(.+))?$')
      field: class.fields().find(it.get('name').is(parts.1))
      target: model(field.structs::related())
    when: target
    returns: "[field.option('m2m'), target, if(parts.2, parts.2.associated(target))].flat()"
  # The text with the identifier that is given for its first placeholder.
  written(call): >-
    if(call.$0.shows('\?'), call.$0.replace('^([^?]*)\?0?', '${1}' + (call.$1.isText().isKnown() | '?')), call.$0)
  tableIn(call): >-
    call.written().sql::own().choices(if(it.shows('^\s*\?'), unknown(), if(not(it.shows('\(')), it.replace('(?i)\s+as\s+\?\d*\s*$', ''))))
  use(start, table):
    - when: start.isA(Select)
      reads: {table: table}
    - when: start.isA(Change)
      writes: {table: table}
    - when: start.name().isKnown().is('NewCreateTable')
      migrates: {creates: "table.isText() | if(isMigrating(), table.table())"}
    - when: [isMigrating(), "start.name().isKnown().is('NewDropTable')"]
      migrates: {drops: table.isText() | table.table()}
tables:
  - let:
      base: class.fields().find(it.type.isA(Base))
      written: base.option('table') | base.nameIn() | class.name().inflect('bun-snake').inflect('gorm-plural')
    name: written.replace('^.*\.|"', '')
    schema: written.match('^"?([^"]*)"?\.').1
    columns: class.columnsOf()
    doubted: if(not(base.option('table') | base.nameIn()), 'service'.remembered('inflector'))
rules:
  - call: github.com/uptrace/bun/driver/pgdriver.{WithDSN,WithAddr}
    connects: {address: $0, technology: postgres}
  - call: github.com/uptrace/bun/schema.SetTableNameInflector
    run: remember('service', 'inflector', 'a call of `SetTableNameInflector`')
  - call: Bun.{Ident,Name,Safe}
    returns: $0
  - call: Db.{NewRaw,Exec,Query,QueryRow,Prepare}
    sql: sql::statement(this.written())
  - call: Db.{ExecContext,QueryContext,QueryRowContext,PrepareContext}
    sql: sql::statement($1)

  - call: Query.ModelTableExpr
    run: "[remember(Start, 'table', true), use(Start, this.tableIn())]"
  - call: Query.Model
    run: remember(Start, 'model', $0)
    then:
      phase: finish
      unless: Start.remembered('table')
      run: use(Start, model($0))
  # Beside a model, these are further tables to read.
  - call: Query.{Table,TableExpr}
    let: {table: "if(name.is('Table'), ($0..).map(it.sql::own()), this.tableIn())"}
    when: [Start.isA(Change), "Start.remembered('model') | Start.remembered('table')"]
    reads: {table: table}
    else:
      run: "[remember(Start, 'table', if(Start.isA(Change), true)), use(Start, table.flat().where(not(it.isText().isKnown().is(this.chain().where(it.name().is('With')).map(it.$0)))).oneOf())]"
  - call: Query.Relation
    reads: {table: "$0.associated(model(Start.remembered('model')).isClass())"}
  - call: Query.Join
    let: {text: this.written()}
    when: text.shows('(?i)\bjoin\s+\?')
    reads: {table: unknown()}
    else:
      run: sql::joined(text)
  - call: Query.{Where,WhereOr,Having,ColumnExpr}
    run: sql::condition($0)
  - call: Query.{Column,ColumnExpr}
    when: [isMigrating(), "Start.name().isKnown().is('NewDropColumn')"]
    let: {table: "this.chain().find(it.name().is('Table')).$0 | model(Start.remembered('model')).table() | unknown()"}
    migrates: {alters: table, drops: this.written()}
  # In a second round, after the queries have been stated.
  - phase: finish
    then:
      phase: finish
      each: {class: models()}
      run: class.structs::declare(class.columnsOf())
