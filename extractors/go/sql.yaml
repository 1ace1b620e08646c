format: 1
id: sql-go@v1
libraries: [database/sql]
types:
  Handle:
    - database/sql.{DB,Tx,Conn,Open,OpenDB}()
    - Handle.{Begin,BeginTx,Conn}()
rules:
  - call: Handle.{Exec,Query,QueryRow,Prepare}
    sql: $0
  - call: Handle.{ExecContext,QueryContext,QueryRowContext,PrepareContext}
    sql: $1
