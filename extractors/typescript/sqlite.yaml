format: 1
id: sqlite-ts@v2
libraries: [better-sqlite3, sqlite3, sqlite, "@libsql/client"]
technology: sqlite
types:
  Db:
    - better-sqlite3()
    - better-sqlite3.Database()
    - sqlite3.Database()
    - sqlite3.verbose().Database()
    - sqlite.{open,Database,DatabaseSync}()
    - bun:sqlite.Database()
    - "@libsql/client.{createClient,Client}()"
    - "@cloudflare/workers-types.D1Database()"
    - global.D1Database()
rules:
  - call: Db.{prepare,exec,execute,run,get,all,each,query}
    sql: $0.sql|$0
