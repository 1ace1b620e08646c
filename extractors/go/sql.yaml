format: 1
id: sql-go@v1
libraries:
  - database/sql
  - github.com/jmoiron/sqlx
  - github.com/georgysavva/scany
  - github.com/lib/pq
  - github.com/go-sql-driver/mysql
  - github.com/mattn/go-sqlite3
  - modernc.org/sqlite
  - github.com/XSAM/otelsql
types:
  Sqlx: [github.com/jmoiron/sqlx]
  Opened:
    - database/sql.Open()
    - Sqlx.{Open,MustOpen,Connect,MustConnect}()
    - github.com/XSAM/otelsql.Open()
    - github.com/uptrace/opentelemetry-go-extra/otelsql.Open()
    - entgo.io/ent/dialect/sql.Open()
  Plain:
    - database/sql.{DB,Tx,Conn,Open,OpenDB}()
    - Opened
    - Plain.{Begin,BeginTx,Conn}()
    - pgx::Standard
    - gorm::Db.DB()
  Extended:
    - Sqlx.{DB,Tx,Conn,NewDb,Open,MustOpen,Connect,MustConnect,ConnectContext}()
    - Sqlx.{Ext,ExtContext,Execer,ExecerContext,Queryer,QueryerContext,Preparer,PreparerContext}()
    - Extended.{Beginx,BeginTxx,MustBegin,MustBeginTx,Connx,Unsafe}()
    - Extended.{DB,Tx}
  Handle: [Plain, Extended, "Extended.{Begin,BeginTx,Conn}()"]
  Scanner: [github.com/georgysavva/scany/sqlscan, github.com/georgysavva/scany/pgxscan]
data:
  technologies:
    {postgres: postgres, pgx: postgres, pgx/v5: postgres, mysql: mysql, sqlite: sqlite, sqlite3: sqlite, sqlserver: mssql,
     mssql: mssql, clickhouse: clickhouse, oracle: oracle, godror: oracle}
functions:
  technologyOf(driver): technologies.get(driver.isText().isKnown()).isText()
  # What a library without a rule gives, such as the text of a file, may be any statement.
  statement(given): if(given.isText(), given, if(given.isUnknown(), unknown()))
  # Without the catalogues of the database itself.
  own(table): table.choices(if(not(it.shows('(?i)^\W?(information_schema|pg_catalog|performance_schema)\W|^(sqlite|pg)_')), it))
  # The pieces of SQL that a builder takes may name tables of their own.
  joined(text):
    sql: "'SELECT 1 FROM dual ' + text.isText()"
  condition(text):
    sql: >-
      'SELECT 1 FROM dual WHERE ' + text.shows('(?is)\(\s*select\b.*\bfrom\b')
rules:
  - call: database/sql.Open
    connects: {address: $1, technology: technologyOf($0)}
  - call: Sqlx.{Open,MustOpen,Connect,MustConnect}
    connects: {address: $1, technology: technologyOf($0)}
  - call: Sqlx.ConnectContext
    connects: {address: $2, technology: technologyOf($1)}
  - call: github.com/XSAM/otelsql.Open
    connects: {address: $1, technology: technologyOf($0)}
  - call: github.com/uptrace/opentelemetry-go-extra/otelsql.Open
    connects: {address: $1, technology: technologyOf($0)}
  - call: entgo.io/ent/dialect/sql.Open
    connects: {address: $1, technology: technologyOf($0)}

  - call: Handle.{Exec,Query,QueryRow,Prepare,MustExec,Queryx,QueryRowx,Preparex,NamedExec,NamedQuery,PrepareNamed}
    sql: statement($0)
  - call: Handle.{ExecContext,QueryContext,QueryRowContext,PrepareContext,Get,Select,MustExecContext,QueryxContext}
    sql: statement($1)
  - call: Handle.{QueryRowxContext,PreparexContext,NamedExecContext,NamedQueryContext,PrepareNamedContext}
    sql: statement($1)
  - call: Handle.{GetContext,SelectContext}
    sql: statement($2)
  - call: Sqlx.{MustExec,Preparex,NamedExec,NamedQuery}
    sql: statement($1)
  - call: Sqlx.{Get,Select,MustExecContext,PreparexContext,NamedExecContext,NamedQueryContext}
    sql: statement($2)
  - call: Sqlx.{GetContext,SelectContext}
    sql: statement($3)
  - call: Scanner.{Get,Select}
    sql: statement($3)
  - call: Sqlx.{In,Named}
    returns: $0
  - call: Sqlx.{Rebind,BindNamed}
    returns: $1
  - call: Handle.{Rebind,BindNamed}
    returns: $0
  - call: github.com/lib/pq.QuoteIdentifier
    returns: $0
  - call: github.com/lib/pq.CopyIn
    writes: {name: $0}
    columns: {of: $0, uses: $1..}
  - call: github.com/lib/pq.CopyInSchema
    writes: {name: $1, schema: $0}
  # An interface that a database and a transaction both meet, such as the `DBTX` of sqlc.
  - call: abstract
    when: name.shows('^(Must|Named)?(Exec|Query|QueryRow|Prepare|Get|Select)x?(Context)?$')
    sql: this.arguments().slice(0, 3).find(it.isStatement())
