format: 1
id: jdbc-java@v1
libraries:
  - java.sql
  - javax.sql
  - com.zaxxer.hikari
  - com.zaxxer:HikariCP
  - org.springframework.jdbc
  - org.springframework:spring-jdbc
  - org.springframework.r2dbc
  - org.apache.commons.dbutils
  - commons-dbutils:commons-dbutils
  - org.flywaydb.core
  - org.flywaydb:flyway-core
  - org.liquibase:liquibase-core
types:
  Source:
    - javax.sql.DataSource()
    - com.zaxxer.hikari.HikariDataSource()
    - io.agroal.api.AgroalDataSource()
    - org.springframework.jdbc.datasource.{DriverManagerDataSource,SimpleDriverDataSource}()
    - org.apache.commons.dbcp2.BasicDataSource()
    - org.postgresql.ds.PGSimpleDataSource()
    - Configured.build()
  Configured: [com.zaxxer.hikari.HikariConfig(), org.springframework.boot.jdbc.DataSourceBuilder.create(), Configured.*()]
  Connection:
    - java.sql.Connection()
    - java.sql.DriverManager.getConnection()
    - Source.getConnection()
    - org.flywaydb.core.api.migration.Context().getConnection()
    - org.springframework.jdbc.datasource.DataSourceUtils.getConnection()
    - Template.{update,query}().<0>
    - jpa::Manager.{doWork,doReturningWork}().<0>
  Statement: [java.sql.Statement(), Connection.createStatement()]
  Template:
    - org.springframework.jdbc.core.{JdbcTemplate,JdbcOperations}()
    - org.springframework.jdbc.core.namedparam.{NamedParameterJdbcTemplate,NamedParameterJdbcOperations}()
    - org.springframework.jdbc.core.support.JdbcDaoSupport().getJdbcTemplate()
    - org.springframework.jdbc.core.namedparam.NamedParameterJdbcDaoSupport().{getJdbcTemplate,getNamedParameterJdbcTemplate}()
    - Template.{getJdbcTemplate,getJdbcOperations}()
  Client:
    - org.springframework.jdbc.core.simple.JdbcClient()
    - org.springframework.jdbc.core.simple.JdbcClient.create()
    - org.springframework.r2dbc.core.DatabaseClient()
    - org.springframework.r2dbc.core.DatabaseClient.create()
    - spring-relational::Template.getDatabaseClient()
  Insert: [org.springframework.jdbc.core.simple.SimpleJdbcInsert(), "Insert.*!{execute,executeBatch,executeAndReturnKey}()"]
  Migration: ["org.flywaydb.core.api.migration.{BaseJavaMigration,JavaMigration}"]
data:
  addresses:
    - spring.datasource.url
    - spring.datasource.hikari.jdbc-url
    - spring.datasource.druid.url
    - spring.datasource.druid.master.url
    - spring.datasource.dynamic.datasource.master.url
    - spring.r2dbc.url
    - quarkus.datasource.jdbc.url
    - quarkus.datasource.reactive.url
    - datasources.default.url
functions:
  # What a library without a rule gives, such as the text of a file, may be any statement.
  statement(given): if(given.isText(), given, if(given.isUnknown() | given.isLibrary().package().shows('^java\.(lang|nio|io)'), unknown()))
  address(url): url.replace('^(jdbc|r2dbc|vertx-reactive):(pool:|p6spy:|log4jdbc:|otel:)?', '')
  technologyOf(url): >-
    url.byDefault().shows('^\w+:').address().match('^(postgres|mysql|mariadb|sqlite|sqlserver|oracle|clickhouse|h2|hsqldb|derby)').1
    .replace('mariadb', 'mysql').replace('sqlserver', 'mssql')
rules:
  - phase: loaded
    each: {key: addresses}
    let: {url: settings::property(key).isText()}
    when: url
    at: settings::place(key)
    connects: {address: url.address(), technology: technologyOf(url)}
  - call: java.sql.DriverManager.getConnection
    connects: {address: $0.address(), technology: technologyOf($0)}
  - call: Source.{setJdbcUrl,setUrl,setURL}
    connects: {address: $0.address(), technology: technologyOf($0)}
  - call: Configured.{setJdbcUrl,url}
    connects: {address: $0.address(), technology: technologyOf($0)}

  - call: Connection.{prepareStatement,prepareCall}
    sql: statement($0)
  - call: Statement.{execute,executeQuery,executeUpdate,executeLargeUpdate,addBatch}
    sql: statement($0)
  - call: Template.{query,queryForObject,queryForList,queryForMap,queryForRowSet,queryForStream,update,execute}
    sql: statement($0)
  - call: Template.batchUpdate
    each: {given: "if($1.isText(), $0.., [$0].flat())"}
    sql: statement(given)
  - call: org.springframework.jdbc.core.PreparedStatementCreatorFactory
    sql: statement($0)
  - call: Client.sql
    sql: statement($0.isFunction().call() | $0)
  - call: org.apache.commons.dbutils.QueryRunner().{query,update,insert,batch,insertBatch,execute}
    sql: statement($0.isText() | $1)
  - call: Insert.{withTableName,setTableName}
    run: remember(this.chain().first(), 'table', $0)
  - call: Insert.{withSchemaName,setSchemaName}
    run: remember(this.chain().first(), 'schema', $0)
  - call: Insert.{execute,executeBatch,executeAndReturnKey,executeAndReturnKeyHolder}
    phase: finish
    let: {start: this.chain().first()}
    writes: {name: "start.remembered('table') | unknown()", schema: "start.remembered('schema')"}

  # Flyway orders its classes among the scripts of the same package.
  - subclass: Migration
    phase: start
    when: class.name().shows('^[VR].*__')
    run: exclude(class.path())
    then:
      phase: finish
      let: {place: "class.path().absolute().removePrefix('/repository/').replace('src/main/java/', 'src/main/resources/')"}
      run: migration(place.folder(), place, class.method('migrate').invoke())
