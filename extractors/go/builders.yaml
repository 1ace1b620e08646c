format: 1
id: builders-go@v1
libraries: [github.com/Masterminds/squirrel, github.com/doug-martin/goqu, github.com/huandu/go-sqlbuilder]
types:
  Squirrel: [github.com/Masterminds/squirrel]
  Statements: [Squirrel, Squirrel.StatementBuilder, Squirrel.StatementBuilderType(), "Statements.{PlaceholderFormat,RunWith,Where}()"]
  Select: [Statements.Select(), Squirrel.SelectBuilder(), Select.*()]
  Change: ["Statements.{Insert,Replace,Update,Delete}()", "Squirrel.{InsertBuilder,UpdateBuilder,DeleteBuilder}()", Change.*()]
  Delete: [Statements.Delete(), Squirrel.DeleteBuilder(), Delete.*()]
  Built: [Select, Change]

  Goqu: [github.com/doug-martin/goqu]
  Database: [Goqu, "Goqu.{Dialect,New,Database,TxDatabase,DialectWrapper}()", "Database.{DB,Begin,BeginTx}()", Database.WithTx().<0>]
  Dataset:
    - Database.{From,Select,Insert,Update,Delete,Truncate}()
    - Goqu.{SelectDataset,InsertDataset,UpdateDataset,DeleteDataset}()
    - Dataset.*()
  Named: ["Goqu.{T,I}()", Goqu.S().Table()]
  Identifier: [Named, "Identifier.{As,Schema}()"]

  Flavor: [github.com/huandu/go-sqlbuilder, "github.com/huandu/go-sqlbuilder.{MySQL,PostgreSQL,SQLite,SQLServer,ClickHouse,DefaultFlavor}"]
  Struct: [Flavor.NewStruct(), "Struct.{For,WithTag,WithoutTag}()"]
  Builder:
    - Flavor
    - Flavor.{NewSelectBuilder,NewInsertBuilder,NewUpdateBuilder,NewDeleteBuilder,SelectBuilder,InsertBuilder,UpdateBuilder,DeleteBuilder}()
    - Struct
    - Builder.*()
functions:
  isCommon(query, name): >-
    name.isKnown().replace('\s.*', '').is(query.chain().where(it.name().is('With', 'WithRecursive')).map(it.$0.isKnown()))
  tableOf(given): given.isText() | given.isA(Identifier).nearest(Named).$0 | given.isUnknown()
rules:
  - call: Select.From
    # A prefix may define the name with `WITH`.
    let: {prefix: "this.chain().where(it.name().is('Prefix')).map(it.$0).join(' ')"}
    when: prefix.shows('(?i)\bwith\b') | $0.shows('[(,]')
    sql: prefix + ' SELECT 1 FROM ' + $0
    else:
      reads: {table: $0.sql::own()}
  - call: Statements.{Insert,Replace,Update,Delete}
    writes: {table: "$0.where(it.isUnknown() | it.shows('\\w')).oneOf()"}
  - call: Change.{Into,Table}
    writes: {table: $0}
  - call: Change.From
    when: this.isA(Delete)
    writes: {table: $0}
    else:
      reads: {table: $0}
  - call: Select.{Join,LeftJoin,RightJoin,InnerJoin,CrossJoin}
    run: sql::joined('JOIN ' + $0)
  - call: Select.JoinClause
    run: sql::joined($0)
  - call: Built.{Where,Having,Column}
    run: sql::condition($0)
  - call: Squirrel.{Eq,NotEq,Lt,LtOrEq,Gt,GtOrEq,Like,ILike,And,Or}
    returns: $0..

  # What is selected from can still become a change.
  - call: Database.From
    phase: finish
    unless: this.remembered('changes')
    reads: {table: ($0..).map(tableOf(it))}
  - call: Database.{Insert,Update,Delete,Truncate}
    writes: {table: tableOf($0)}
  - call: Dataset.{Insert,Update,Delete,Truncate}
    let: {from: "this.chain().find(it.name().is('From'))"}
    run: remember(from, 'changes', true)
    writes: {table: tableOf(from.$0) | unknown()}
  - call: Dataset.{From,Join,InnerJoin,LeftJoin,RightJoin,FullJoin,LeftOuterJoin,RightOuterJoin,FullOuterJoin,CrossJoin}
    unless: this.isCommon(tableOf($0))
    reads: {table: tableOf($0)}

  - call: Builder.{From,SelectFrom,Join}
    reads: {table: "if(name.is('From'), $0.., [$0]).where(not(it.isLibrary()))"}
  - call: Builder.JoinWithOption
    reads: {table: $1.isText()}
  - call: Builder.{InsertInto,InsertIgnoreInto,ReplaceInto,Update,DeleteFrom}
    writes: {table: $0}
