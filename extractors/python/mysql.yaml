format: 1
id: mysql-py@v2
libraries: [pymysql, mysqlclient, mysql-connector-python, aiomysql, asyncmy, mariadb, flask-mysqldb, flask-mysql]
technology: mysql
types:
  Package: [pymysql, MySQLdb, mysql.connector, mysql.connector.pooling, aiomysql, asyncmy, mariadb]
  Connection:
    - Package.{connect,Connect,create_pool,Connection,MySQLConnection,MySQLConnectionPool,Cursor}()
    - flask_mysqldb.MySQL().connection
    - flaskext.mysql.MySQL().{connect,get_db}()
    - Connection.{acquire,get_connection,cursor}()
rules:
  - call: Package.{connect,Connect,create_pool,MySQLConnectionPool}
    connects: {address: this}
  - call: Connection.{execute,executemany}
    sql: $0|$query|$operation
