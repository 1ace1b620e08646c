format: 1
id: mysql-ts@v2
libraries: [mysql2, mysql, mariadb, promise-mysql, "@fastify/mysql"]
technology: mysql
types:
  Package: [mysql2, mysql2/promise, mysql, mariadb, promise-mysql]
  Connection:
    - Package.{createConnection,createPool,createPoolCluster,Connection,Pool,PoolConnection}()
    - Connection.{promise,getConnection,of}()
    - Connection.getConnection().<1>
    - fastify::Instance.mysql
rules:
  - call: Connection.{query,execute,prepare,batch}
    sql: $0.sql|$0
  - call: Package.format
    returns: $0
