format: 1
id: pg-ts@v1
libraries: [pg]
types:
  Client: ["pg.{Pool,Client,PoolClient,ClientBase}()", Client.connect(), Client.connect().<1>]
rules:
  - call: Client.query
    sql: $0.text|$0
