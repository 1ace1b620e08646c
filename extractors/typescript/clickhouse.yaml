format: 1
id: clickhouse-ts@v2
libraries: ["@clickhouse/client", "@clickhouse/client-web"]
technology: clickhouse
types:
  Package: ["@clickhouse/client", "@clickhouse/client-web"]
  Client: ["Package.{createClient,ClickHouseClient}()"]
rules:
  - call: Client.{query,command,exec}
    sql: $0.query
  - call: Client.insert
    writes: {table: $0.table}
