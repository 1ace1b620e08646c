format: 1
id: jooq-java@v1
libraries: [org.jooq, org.jooq.impl, org.jooq:jooq]
types:
  Dsl: [org.jooq.impl.DSL]
  Context:
    - org.jooq.DSLContext()
    - org.jooq.impl.DefaultDSLContext()
    - Dsl.using()
    - Configuration.dsl()
  Configuration: [org.jooq.Configuration(), "Context.{transaction,transactionResult}().<0>"]
  Start: [Context, Dsl]
  Query:
    - Start.{select,selectFrom,selectDistinct,selectCount,selectOne,selectZero,with,withRecursive}()
    - Start.{insertInto,update,delete,deleteFrom,mergeInto}()
    - org.jooq.{SelectQuery,SelectJoinStep,SelectConditionStep,SelectOnConditionStep,SelectWhereStep,SelectSelectStep}()
    - Query.*!{fetch,fetchOne,fetchOptional,fetchInto,execute,field}()
  Any: [Start, Query]
  Name: [Dsl.name()]
  Plain: [Dsl.table()]
  Generated: [org.jooq.impl.TableImpl]
  # Its owner is a table.
  Record: []
  Stored: [org.jooq.impl.UpdatableRecordImpl]
  Dao: [org.jooq.impl.DAOImpl]
functions:
  # Where the build generates the classes, only the constant is seen, which is the table's name in capitals.
  constantIn(table): >-
    table.isLibrary().where(not(it.isA(Query) | it.isA(Plain) | it.isPromised())).first()
    .where(not(it.package().shows('^(org\.jooq|java\.)'))).map(it.chain().first().receiver() | it).first().name().shows('^[A-Z][A-Z\d_]*$').lower()
  nameIn(given): given.isText() | given.isA(Name).arguments().join('.')
  use(table, isWrite):
    let:
      generated: table.isA(Generated).class() | table.isLibrary().owner().isA(Generated).class()
      named: nameIn(table.isLibrary().nearest(Plain).$0 | table.isText() | table.isA(Name)).where(not(it.shows('\('))).first()
      guessed: if(not(generated | named), table.constantIn())
      subject: generated | named | guessed | if(not(table.isA(Query)), table.isUnknown())
    doubted: if(guessed, 'a table whose generated class is not in the repository')
    when: subject
    then:
      when: isWrite
      writes: {table: subject}
      else:
        reads: {table: subject}
  made(class): class.call().arguments().first()
tables:
  - subclass: Generated
    name: nameIn(class.made()) | unknown()
    schema: class.method('getSchema').invoke().isInstance().class().made().isText().isKnown().isNot('')
rules:
  - subclass: Generated
    defines: {table: class}
    then:
      each: {field: class.fields()}
      let: {made: "class.instance().member(field.get('name')).isCall()"}
      when: made.name().is('createField')
      at: field
      columns: {of: class, maps: field.get('name'), to: nameIn(made.$0)}
  - call: Any.{selectFrom,join,innerJoin,leftJoin,leftOuterJoin,rightJoin,rightOuterJoin,fullJoin,crossJoin,naturalJoin,addJoin}
    run: use($0, null)
  - call: Query.{from,addFrom,using}
    run: if(name.isNot('using') | this.chain().find(it.name().is('deleteFrom', 'delete', 'mergeInto')), ($0..).flat().map(use(it, null)))
  - call: Any.{insertInto,update,delete,deleteFrom,mergeInto,truncate,truncateTable,loadInto}
    run: use($0, true)
  - call: Context.{fetch,fetchOne,fetchSingle,fetchOptional,fetchAny,fetchCount,fetchExists,fetchLazy,execute,query,resultQuery}
    when: $0.isText()
    sql: $0
    else:
      run: use($0, null)
  - call: Context.newRecord
    returns: wrap($0, Record)
  - call: Record.{store,insert,update,delete,merge}
    run: use(Record.owner(), true)
  - call: Stored().{store,insert,update,delete,merge}
    run: use(owner.class().made(), true)
  - call: Dao().*
    when: name.shows('^(insert|update|merge|delete|find|fetch|count|exists)')
    run: use(owner.class().made(), name.shows('^(insert|update|merge|delete)'))
