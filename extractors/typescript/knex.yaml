format: 1
id: knex-ts@v3
libraries: [knex]
# Rust follows aliases through a query builder, in code that it shares with Objection and TypeORM.
code: knex
types:
  Maker: [knex, knex.knex]
  Made: [Maker()]
  Knex:
    - Made
    - knex.{Knex,Transaction}()
    - knex.Knex.Transaction()
    - Knex.transaction()
    - Knex.transaction().<0>
    - Knex.withUserParams()
  Query: [knex.Knex.QueryBuilder()]
  Builder: [Knex, Query]
  Schema: [Knex.schema, Schema.*()]
  Altered: ["Schema.{createTable,createTableIfNotExists,alterTable,table}()"]
  Raw: [Knex.raw(), Raw.wrap()]
  Presumed: []
  # Objection's `wrapIdentifier`, and the function that any is handed to quote with.
  SnakeCase: []
  Quoting: []
rules:
  - call: Schema.raw
    sql: $0
  - call: Knex.batchInsert
    writes: {table: $0}
  - call: Altered.<0>.*
    run: alter(Altered.$0)
functions:
  # Applies a method of a table builder.
  alter(table):
    - when: name.is('dropColumn', 'dropColumns')
      migrates: {alters: table, drops: $0..}
    - when: name.is('renameColumn')
      migrates: {alters: table, renames: $0, to: $1}
    - when: name.is('dropTimestamps')
      migrates: {alters: table, drops: [=created_at, =updated_at]}
    - when: name.is('timestamps')
      migrates: {alters: table, columns: [=created_at, =updated_at]}
    - unless: name.matches('^(drop|rename|index$|unique$|primary$|foreign$|comment$|engine$|charset$|collate$|check|set)')
      migrates: {alters: table, columns: [$0.isText()]}
