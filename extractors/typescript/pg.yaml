format: 1
id: pg-ts@v3
libraries: [pg, pg-pool, node-pg-migrate, "@fastify/postgres", "@neondatabase/serverless", "@vercel/postgres"]
technology: postgres
types:
  Package: [pg, pg.native, "@neondatabase/serverless"]
  Client:
    - Package.{Pool,Client,PoolClient,ClientBase}()
    - pg-pool()
    - "@vercel/postgres.{createPool,createClient}()"
    - "@vercel/postgres.{db,sql}"
    - "@neondatabase/serverless.neon()"
    - fastify::Instance.pg
    - fastify::Instance.pg.pool
    - fastify::Instance.pg.transact().<0>
    - Client.connect()
    - Client.connect().<1>
  Migration: [node-pg-migrate.MigrationBuilder()]
functions:
  tableOf(given): (given.isDictionary().name | given).prefix(given.isDictionary().schema + '.')
rules:
  - call: Client.{query,sql}
    sql: $0.text|$0
  - call: Client
    sql: $0
  - call: Migration.{sql,runSql}
    sql: $0
  - call: sql-template-strings
    returns: $0
  - call: sql-template-strings.SQL
    returns: $0
  - call: Migration.{createTable,dropTable,renameTable}
    then:
      - {when: "name.is('createTable')", migrates: {creates: tableOf($0)}}
      - {when: "name.is('dropTable')", migrates: {drops: tableOf($0)}}
      - {when: "name.is('renameTable')", migrates: {renames: tableOf($0), to: tableOf($1)}}
  - call: Migration.{createTable,addColumn,addColumns}
    migrates: {alters: tableOf($0), columns: "$1.isDictionary().keys() | [$1.isText()]"}
  - call: Migration.{dropColumn,dropColumns,removeColumn}
    migrates: {alters: tableOf($0), drops: $1.isDictionary().keys() | $1}
  - call: Migration.renameColumn
    migrates: {alters: tableOf($0), renames: $1, to: $2}
