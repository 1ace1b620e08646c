format: 1
id: jdbc-java@v1
libraries: [java.sql]
types:
  Connection: [java.sql.Connection(), java.sql.DriverManager.getConnection(), javax.sql.DataSource().getConnection()]
  Statement: [java.sql.Statement(), Connection.createStatement()]
rules:
  - call: Connection.{prepareStatement,prepareCall}
    sql: $0
  - call: Statement.{execute,executeQuery,executeUpdate,executeLargeUpdate,addBatch}
    sql: $0
