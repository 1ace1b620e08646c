format: 1
id: knex-ts@v1
libraries: [knex]
types:
  Knex:
    - knex()
    - knex.{knex,Knex,Transaction}()
    - knex.Knex.Transaction()
    - Knex.transaction()
    - Knex.transaction().<0>
    - Knex.withUserParams()
  Query: [knex.Knex.QueryBuilder()]
  Builder: [Knex, Query]
  Schema: [Knex.schema, Schema.*()]
  Raw: [Knex.raw(), Raw.wrap()]
  Presumed: []
rules:
  - call: Schema.raw
    sql: $0
  - call: Knex.batchInsert
    writes: {table: $0}
