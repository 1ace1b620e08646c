format: 1
id: drizzle-ts@v3
libraries: [drizzle-orm]
types:
  Creator:
    - drizzle-orm/pg-core.pgTableCreator()
    - drizzle-orm/mysql-core.mysqlTableCreator()
    - drizzle-orm/sqlite-core.sqliteTableCreator()
  Namespace: [drizzle-orm/pg-core.pgSchema(), drizzle-orm/mysql-core.mysqlSchema()]
  Maker:
    - drizzle-orm/pg-core.pgTable
    - drizzle-orm/mysql-core.mysqlTable
    - drizzle-orm/sqlite-core.sqliteTable
    - drizzle-orm/singlestore-core.singlestoreTable
    - Creator
    - Namespace.table
    - Maker.withRLS
  Table: [Maker()]
  View:
    - drizzle-orm/pg-core.{pgView,pgMaterializedView}()
    - drizzle-orm/mysql-core.mysqlView()
    - drizzle-orm/sqlite-core.sqliteView()
    - Namespace.{view,materializedView}()
    - View.*()
  Driver:
    - drizzle-orm/aws-data-api/pg
    - drizzle-orm/better-sqlite3
    - drizzle-orm/bun-sql
    - drizzle-orm/bun-sqlite
    - drizzle-orm/d1
    - drizzle-orm/durable-sqlite
    - drizzle-orm/expo-sqlite
    - drizzle-orm/libsql
    - drizzle-orm/libsql/http
    - drizzle-orm/libsql/node
    - drizzle-orm/libsql/sqlite3
    - drizzle-orm/libsql/wasm
    - drizzle-orm/libsql/ws
    - drizzle-orm/libsql/web
    - drizzle-orm/mysql2
    - drizzle-orm/mysql-proxy
    - drizzle-orm/neon-http
    - drizzle-orm/neon-serverless
    - drizzle-orm/node-postgres
    - drizzle-orm/node-sqlite
    - drizzle-orm/op-sqlite
    - drizzle-orm/pg-proxy
    - drizzle-orm/pglite
    - drizzle-orm/planetscale-serverless
    - drizzle-orm/postgres-js
    - drizzle-orm/singlestore
    - drizzle-orm/sqlite-proxy
    - drizzle-orm/tidb-serverless
    - drizzle-orm/vercel-postgres
    - drizzle-orm/xata-http
  Made: [Driver.drizzle()]
  Db:
    - Made
    - Driver.{NodePgDatabase,PostgresJsDatabase,NeonHttpDatabase,NeonDatabase,VercelPgDatabase,PgliteDatabase}()
    - Driver.{MySql2Database,PlanetScaleDatabase,BetterSQLite3Database,BunSQLiteDatabase,LibSQLDatabase,DrizzleD1Database}()
    - drizzle-orm/pg-core.{PgDatabase,PgTransaction}()
    - drizzle-orm/mysql-core.{MySqlDatabase,MySqlTransaction}()
    - drizzle-orm/sqlite-core.{BaseSQLiteDatabase,SQLiteTransaction}()
    - Db.transaction().<0>
    - Db.{with,$withCache}()
    - Db.$primary
  Query:
    - Db.{select,selectDistinct,selectDistinctOn,update,$with}()
    - Query.*!{map,filter,find,reduce}()
  Sql: [drizzle-orm.sql(), drizzle-orm.sql.raw(), drizzle-orm/sql.sql()]
  Relation: []
functions:
  # A relational query names a table by its key in the schema. A database may be known only by its type.
  keyed(key):
    let: {schemas: "[Made.arguments().map(it.isDictionary().schema), allRemembered('drizzle', 'files').distinct().map(it.load())]"}
    returns: schemas.flat().map(it.member(key)).find(it.isA(Table) | it.isA(View)) | unknown()
  read(options, table):
    reads: {table: table}
    then:
      each: {related: options.isDictionary().with.isDictionary().entries().where(it.key.isKnown())}
      run: read(related.value, remembered(table, 'relations').isDictionary().get(related.key) | unknown())
tables:
  - {type: Table, name: "if(Creator, Creator.$0.call($0), $0)", schema: Namespace.$0}
rules:
  - call: Maker
    defines: {table: this}
  - call: Maker
    each: {column: "($1.isFunction().call(unknown()) | $1).isDictionary().entries()"}
    let: {made: column.value.chain().first()}
    at: made
    columns: {of: this, maps: column.key, to: made.arguments().first().isText()}
  - member: Table.*!{enableRLS,_}
    columns: {of: Table, uses: name}
  - call: Table.enableRLS
    returns: receiver
  - call: Query.{from,leftJoin,rightJoin,innerJoin,fullJoin,crossJoin}
    reads: {table: $0}
  - call: Db.$count
    reads: {table: $0}
  - call: Db.{insert,update,delete}
    writes: {table: $0}
  - call: drizzle-orm.{aliasedTable,alias}
    returns: $0
  - call: drizzle-orm/pg-core.{alias,withReplicas}
    returns: $0
  - call: drizzle-orm/mysql-core.{alias,withReplicas}
    returns: $0
  - call: drizzle-orm/sqlite-core.{alias,withReplicas}
    returns: $0
  - call: Maker
    run: remember('drizzle', 'files', this.path())
  - call: drizzle-orm.relations
    run: remember($0, 'relations', $1.call(new(Relation)))
  - call: Relation.{one,many}
    returns: $0
  - call: Db.{query,_query}.*.{findMany,findFirst}
    run: read($0, keyed(receiver.name))
    returns: unknown()
  - call: Db.{execute,run,all,get,values}
    sql: $0.isA(Sql).$0 | $0
