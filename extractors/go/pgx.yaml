format: 1
id: pgx-go@v1
libraries: [github.com/jackc/pgx, github.com/jackc/pgconn]
technology: postgres
types:
  Pgx: [github.com/jackc/pgx]
  Pool: [github.com/jackc/pgx/pgxpool]
  Standard: ["github.com/jackc/pgx/stdlib.{OpenDB,OpenDBFromPool}()"]
  Handle:
    - Pgx.{Conn,Tx,Connect,ConnectConfig,ConnectWithOptions}()
    - Pool.{Pool,Conn,Tx,New,NewWithConfig,Connect,ConnectConfig}()
    - Handle.{Begin,BeginTx,Acquire,Conn,Hijack}()
    - Handle.{BeginFunc,BeginTxFunc,AcquireFunc}().<0>
    - Pgx.{BeginFunc,BeginTxFunc}().<0>
rules:
  - call: Pgx.{Connect,ConnectConfig,ConnectWithOptions}
    connects: {address: $1}
  - call: Pool.{New,NewWithConfig,Connect,ConnectConfig}
    connects: {address: $1}
  - call: github.com/jackc/pgx/stdlib.OpenDB
    connects: {address: $0}
  - call: Handle.{Exec,Query,QueryRow,QueryFunc}
    sql: sql::statement($1)
  - call: Handle.Prepare
    sql: sql::statement($2)
  - call: Pgx.Batch().Queue
    sql: sql::statement($0)
  - call: Pgx.Identifier
    returns: $0..
  - call: Handle.CopyFrom
    writes: {table: "$1.isList().join('.') | unknown()"}
    columns: {of: "$1.isList().join('.')", uses: $2}
