format: 1
id: postgres-py@v2
libraries: [psycopg, psycopg2, psycopg2-binary, psycopg-pool, asyncpg, aiopg]
technology: postgres
types:
  Package: [psycopg, psycopg2, aiopg, pg8000]
  Opened:
    - Package.connect()
    - psycopg.{Connection,AsyncConnection}.connect()
    - psycopg_pool.{ConnectionPool,AsyncConnectionPool,NullConnectionPool}()
    - psycopg2.pool.{SimpleConnectionPool,ThreadedConnectionPool}()
    - aiopg.create_pool()
    - asyncpg.{connect,create_pool}()
  Connection:
    - Opened
    - Package.{Connection,AsyncConnection,Cursor,AsyncCursor,Pool}()
    - psycopg2.extensions.{connection,cursor}()
    - asyncpg.{Connection,Pool}()
    - asyncpg.{connection,pool}.{Connection,Pool,PoolConnectionProxy}()
    - Connection.{connection,getconn,acquire,cursor}()
rules:
  - call: Package.connect
    connects: {address: this}
  - call: psycopg.{Connection,AsyncConnection}.connect
    connects: {address: this}
  - call: psycopg_pool.{ConnectionPool,AsyncConnectionPool,NullConnectionPool}
    connects: {address: this}
  - call: psycopg2.pool.{SimpleConnectionPool,ThreadedConnectionPool}
    connects: {address: $2|this}
  - call: aiopg.create_pool
    connects: {address: this}
  - call: asyncpg.{connect,create_pool}
    connects: {address: this}
  - call: Connection.{execute,executemany,fetch,fetchrow,fetchval,fetchmany,prepare,copy,copy_expert,stream}
    sql: $0|$query
  - call: psycopg2.extras.{execute_values,execute_batch}
    sql: $1|$sql
  - call: Connection.{copy_records_to_table,copy_to_table,copy_from_table}
    when: $schema_name
    doubts: {facts: tables, because: "the option `schema_name`"}
  - call: Connection.{copy_records_to_table,copy_to_table}
    writes: {table: $0|$table_name}
  - call: Connection.copy_from_table
    reads: {table: $0|$table_name}
  - call: Connection.copy_from
    writes: {table: $1|$table}
  - call: Package.sql.SQL
    returns: $0
