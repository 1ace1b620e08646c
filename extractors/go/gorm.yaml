format: 1
id: gorm-go@v1
libraries:
  - gorm.io/gorm
  - gorm.io/driver/postgres
  - gorm.io/driver/mysql
  - gorm.io/driver/sqlite
  - gorm.io/driver/sqlserver
  - github.com/glebarez/sqlite
  - github.com/jinzhu/gorm
types:
  Gorm: [gorm.io/gorm, github.com/jinzhu/gorm]
  Driver: [gorm.io/driver/postgres, gorm.io/driver/mysql, gorm.io/driver/sqlite, gorm.io/driver/sqlserver, github.com/glebarez/sqlite]
  Base: [Gorm.Model]
  Tag: [tag.gorm()]
  Strategy: [gorm.io/gorm/schema.NamingStrategy()]
  Typed: [Gorm.G()]
  Db:
    - Gorm.{DB,Open}()
    - Typed
    - Db.*!{DB,Migrator,Association,Row,Rows,Callback,Dialect,NewScope}()
    - Db.{Transaction,Connection}().<0>
  Migrator: [Db.Migrator(), gorm.io/gorm.Migrator()]
  Schema: [Db, Migrator]
  Association: [Db.Association()]
  # Its owner is a field with `many2many`.
  JoinTable: []
data:
  base: [ID, CreatedAt, UpdatedAt, DeletedAt]
  finders: [Find, First, Last, Take, FirstOrInit, FirstOrCreate, FindInBatches]
functions:
  option(field, key): field.decorators(Tag).first().$0.isText().match('(?i)(?:^|;)\s*' + key + '\s*(?::([^;]*))?(?:;|$)')
  strategy(): "'service'.remembered('strategy')"
  configured(key): strategy().isA(Strategy).member(key).isKnown().where(not(it.isLibrary())).first()
  snake(name): if(configured('NoLowerCase'), name, name.inflect('gorm-snake'))
  isSingular(): configured('SingularTable') | 'service'.remembered('singular')
  prefixed(name): name.prefix(strategy().isA(Strategy).$TablePrefix)
  named(name): if(isSingular(), name.snake(), name.snake().inflect('gorm-plural')).prefixed()
  handled(name): >-
    import('github.com/jinzhu/gorm').assigned('DefaultTableNameHandler').isFunction().call(unknown(), name) | name
  strange(): >-
    if(strategy(), if(not(strategy().isA(Strategy)) | strategy().$NameReplacer | strategy().$NoLowerCase
    | strategy().$SingularTable.isUnknown(), 'the option `NamingStrategy`'))

  isColumn(field): field.option('serializer') | field.option('type') | not(field.structs::related())
  columnsOf(class): >-
    [if(class.isA(Base), base.map({name: it.snake(), field: {name: it}})),
    class.structs::stored().where(not(it.option('-'))).map(
    if(it.option('embedded'), embedded(it), if(it.isColumn(), {name: it.option('column').1 | it.get('name').snake(), field: it})))].flat()
  embedded(outer): >-
    outer.structs::related().columnsOf().map({name: it.get('name').prefix(outer.option('embeddedPrefix').1), field: it.field})
  joinTable(field): if(field.option('many2many'), wrap(field, JoinTable))
  declare(class):
    run: class.structs::declare(class.columnsOf())
    then:
      each: {field: "class.structs::stored().where(it.option('many2many'))"}
      at: field
      defines: {table: field.joinTable()}

  latest(db, method): db.chain().where(it.name().is(method)).last()
  modelIn(db): db.latest('Model').$0 | db.nearest(Typed).keywords().get('#0')
  # `Table` comes before `Model`, and that before what is read into or written.
  tableOf(db, rows): >-
    if(db.latest('Table'), db.latest('Table').$0.isText().sql::own().where(not(it.shows('[(,]'))).oneOf() | db.latest('Table').$0.isUnknown(),
    model(db.modelIn() | rows) | unknown())
  # What a path of associations such as `Orders.Items` leads through.
  associated(path, class):
    let:
      parts: path.isText().match('^([^.]+)(?:\.(.+))?$')
      field: class.fields().find(it.get('name').is(parts.1))
      target: model(field.structs::related())
    when: target
    run: structs::mark(target)
    returns: "[field.joinTable(), target, if(parts.2, parts.2.associated(target))].flat()"
  preloaded(db, class): >-
    db.chain().where(it.name().is('Preload', 'Joins', 'InnerJoins')).map(
    if(it.$0.isLibrary().name().isKnown().is('Associations'), class.structs::stored().where(not(it.isColumn())).map(it.get('name').associated(class)),
    it.$0.isKnown().shows('^[\w.]+$').associated(class))).flat()
  scoped(scopes, db): if(scopes.first(), scoped(scopes.slice(1), scopes.first().isFunction().call(db).isA(Db) | db), db)
  nameOf(given): given.isText() | model(given).table() | unknown()
  columnOf(given, name): model(given).columnsOf().find(it.field.get('name').is(name)).get('name') | name
tables:
  - let: {own: class.structs::ownName()}
    name: (own | class.name().named()).handled().replace('^.*\.', '')
    schema: (own | class.name().named()).match('^(.*)\.').1
    columns: class.columnsOf()
    doubted: >-
      if(not(own), strange()) | class.structs::doubt(class.isA(Base) | class.fields().find(it.decorators(Tag).first()))
  - type: JoinTable
    let: {given: "owner.option('many2many').1"}
    name: if(given.shows('[A-Z]'), given.named(), given.prefixed()).handled()
    doubted: strange()
rules:
  - call: Driver.{Open,New}
    connects: {address: $0.isText() | $0.$DSN, technology: "sql::technologyOf(this.package().replace('.*/', ''))"}
  - call: github.com/jinzhu/gorm.Open
    connects: {address: $1, technology: sql::technologyOf($0)}
  - call: gorm.io/gorm.Open
    each: {config: $1..}
    run: remember('service', 'strategy', config.assigned('NamingStrategy'))
  - call: Db.SingularTable
    run: remember('service', 'singular', $0)

  - call: Schema.{AutoMigrate,CreateTable}
    each: {given: $0..}
    let: {table: "this.latest('Table').$0", class: model(given)}
    when: table
    migrates: {creates: table}
    else:
      run: [structs::mark(class), class.isClass().structs::migrate(class.columnsOf())]
      defines: {table: class.isUnknown()}
  - call: Db.SetupJoinTable
    run: structs::mark(model($2))
  - call: Schema.{DropTable,DropTableIfExists}
    when: isMigrating()
    migrates: {drops: ($0..).map(nameOf(it))}
  - call: Migrator.RenameTable
    when: isMigrating()
    migrates: {renames: nameOf($0), to: nameOf($1)}
  - call: Migrator.AddColumn
    when: isMigrating()
    migrates: {alters: nameOf($0), columns: "[columnOf($0, $1)]"}
  - call: Migrator.DropColumn
    when: isMigrating()
    migrates: {alters: nameOf($0), drops: "columnOf($0, $1).inflect('gorm-snake')"}
  - call: Migrator.RenameColumn
    when: isMigrating()
    migrates: {alters: nameOf($0), renames: "columnOf($0, $1).inflect('gorm-snake')", to: "columnOf($0, $2)"}
  - phase: finish
    run: model(structs::selfNamed().where(it.isA(Base) | it.fields().find(it.decorators(Tag).first())))
    then:
      each: {class: models()}
      run: declare(class)

  # An empty one only holds the place of a query.
  - call: Gorm.DB
    returns: unknown()
  # These change no table, and a function that is handed the same value again need not be evaluated again.
  - call: Db.{WithContext,Debug,Begin,Unscoped}
    returns: receiver.isLibrary()
  - call: Db.Model
    run: structs::mark(model($0))
  - call: Db.Scopes
    returns: scoped($0.., receiver)
  - call: Db.{Raw,Exec}
    sql: sql::statement(if(Typed, $0.isText() | $1, $0))
  - call: Db.{Find,First,Last,Take,FirstOrInit,FirstOrCreate,FindInBatches}
    unless: this.latest('Raw')
    reads: {table: "this.tableOf($0)"}
    then:
      when: this.latest('Preload') | this.latest('Joins') | this.latest('InnerJoins')
      reads: {table: this.preloaded(model(this.modelIn() | $0).isClass())}
  - call: Db.{Count,Pluck,Scan,Row,Rows}
    unless: this.latest('Raw')
    reads: {table: "this.tableOf(this.latest(finders).$0)"}
  - call: Db.{Create,CreateInBatches,Save,FirstOrCreate,Delete}
    let: {table: "this.tableOf($0)"}
    run: structs::mark(table)
    writes: {table: table}
    then:
      unless: name.is('Delete') | this.latest('Omit') | this.latest('Select')
      each: {field: "$0.isInstance().structs::stored().where(not(it.isColumn()))"}
      when: "[$0.assigned(field.get('name'))].flat().find(it.isInstance())"
      writes: {table: "field.get('name').associated($0.class())"}
  - call: Db.{Update,Updates,UpdateColumn,UpdateColumns}
    writes: {table: "this.tableOf($0.isInstance() | this.latest(finders).$0)"}
  - call: Db.Related
    reads: {table: "$1.associated(model(this.modelIn()).isClass().oneOf()) | model($0)"}
  - call: Association.{Find,Count}
    reads: {table: "Association.$0.associated(model(this.modelIn()).isClass()) | unknown()"}
  - call: Association.{Append,Replace,Delete,Clear}
    writes: {table: "Association.$0.associated(model(this.modelIn()).isClass()).first() | unknown()"}

  - call: Db.{Joins,InnerJoins}
    run: sql::joined($0.shows('(?i)\bjoin\b'))
  - call: Db.Table
    sql: "'SELECT 1 FROM ' + $0.shows('(?is)^[^(]*,|\\bfrom\\b')"
  - call: Db.{Where,Or,Not,Having,Select,Table,Joins,Raw,Exec,Update}
    run: if(name.isNot('Table', 'Raw', 'Exec', 'Joins'), sql::condition($0))
    then:
      each: {subquery: "($1..).where([it.isA(Db), it.latest('Table') | it.modelIn()])"}
      reads: {table: subquery.tableOf(null)}
