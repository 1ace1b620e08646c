format: 1
id: sqlite-py@v2
libraries: [aiosqlite]
technology: sqlite
types:
  Package: [sqlite3, sqlite3.dbapi2, aiosqlite]
  Connection: ["Package.{connect,Connection,Cursor}()", Connection.cursor()]
rules:
  - call: Package.connect
    connects: {address: $0|$database}
  - call: Connection.{execute,executemany,executescript,execute_fetchall,execute_insert}
    sql: $0
