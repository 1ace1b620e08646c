format: 1
id: kysely-ts@v3
libraries: [kysely, nestjs-kysely]
# Rust tells tables from the aliases and common table expressions of a query.
code: kysely
types:
  Db:
    - kysely.{Kysely,Transaction,ControlledTransaction,QueryCreator}()
    - Db.{withSchema,withPlugin,withoutPlugins,withTables,with,withRecursive}()
    - Db.{with,withRecursive}().<0>
    - Begun.execute().<0>
    - Db.startTransaction().execute()
  # They change no table's name, or are modelled.
  KnownPlugin: ["kysely.{CamelCasePlugin,WithSchemaPlugin,DeduplicateJoinsPlugin,ParseJSONResultsPlugin,HandleEmptyInListsPlugin}()"]
  Begun: ["Db.{transaction,connection}()", "Begun.{setIsolationLevel,setAccessMode}()"]
  Expressions:
    - kysely.{ExpressionBuilder,expressionBuilder}()
    - Query.{select,where,having,orderBy,groupBy,set,values,expression,returning,distinctOn,doUpdateSet}().<0>
    - Query.{union,unionAll,intersect,except,innerJoin,leftJoin,innerJoinLateral,leftJoinLateral,crossJoinLateral}().<0>
    - Db.{selectFrom,selectNoFrom}().<0>
    - Expressions.eb
  Source: [Db, Expressions]
  Query:
    - kysely.{SelectQueryBuilder,UpdateQueryBuilder,InsertQueryBuilder,DeleteQueryBuilder}()
    - Source.{selectFrom,selectNoFrom,insertInto,replaceInto,updateTable,deleteFrom,mergeInto}()
    - Query.*!{execute,executeTakeFirst,executeTakeFirstOrThrow,stream,compile}()
    - Query.$if().<0>
    - Query.{$call,onConflict}().<0>
  Schema: [Db.schema, Schema.withSchema()]
  Altered: ["Schema.{createTable,alterTable}()"]
  Altering: [Altered, Altering.*()]
  # Carries a table's name as the code writes it.
  Named: []
  Raw: [kysely.sql(), kysely.sql.raw()]
rules:
  - call: Raw.execute
    sql: Raw.$0
  - call: kysely.sql.{table,ref,id}
    returns: $0
  - call: Altering.addColumn
    migrates: {alters: Altered.$0, columns: [$0]}
  - call: Altering.dropColumn
    migrates: {alters: Altered.$0, drops: $0}
  - call: Altering.renameColumn
    migrates: {alters: Altered.$0, renames: $0, to: $1}
