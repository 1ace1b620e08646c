format: 1
id: dbal-php@v3
libraries: [doctrine/dbal, doctrine/migrations, doctrine/doctrine-migrations-bundle]
types:
  Migration: [Doctrine\Migrations\AbstractMigration, Doctrine\DBAL\Migrations\AbstractMigration]
  Connection:
    - Doctrine\DBAL\Connection()
    - Doctrine\DBAL\Driver\Connection()
    - Doctrine\DBAL\DriverManager.getConnection()
    - doctrine::Manager.getConnection()
    - doctrine::Registry.getConnection()
    - Connection.transactional().<0>
    - Migration.connection
  Builder:
    - Connection.createQueryBuilder()
    - Doctrine\DBAL\Query\QueryBuilder()
    - Builder.*!{expr,execute,executeQuery,executeStatement,getSQL,fetchOne,fetchAssociative,fetchAllAssociative,fetchFirstColumn}()
  Schema: [Doctrine\DBAL\Schema\Schema(), "Connection.{createSchemaManager,getSchemaManager}()", Migration.sm]
  Opened: ["Schema.{getTable,createTable}()"]
  Table: [Opened, "Table.{dropColumn,renameColumn,modifyColumn}()"]
rules:
  - call: Connection.{query,exec,prepare,executeQuery,executeCacheQuery,executeStatement,executeUpdate}
    sql: $0|$sql
  - call: Connection.{fetchOne,fetchAssociative,fetchNumeric,fetchAllAssociative}
    sql: $0|$query
  - call: Connection.{fetchAllNumeric,fetchAllKeyValue,fetchAllAssociativeIndexed,fetchFirstColumn}
    sql: $0|$query
  - call: Connection.{fetchAll,fetchAssoc,fetchArray,fetchColumn,iterateAssociative}
    sql: $0|$query
  - call: Connection.{iterateNumeric,iterateKeyValue,iterateAssociativeIndexed,iterateColumn}
    sql: $0|$query
  - call: Connection.{insert,update,delete}
    writes: {table: $0|$table}
  - call: Builder.{insert,update,delete}
    writes: {table: $0|$table}
  - call: Migration.addSql
    sql: $0|$sql
  - call: Builder.from
    when: language::chained(this, 'delete')
    writes: {table: $table | $0}
    else: {run: "language::readSource($table | $0)"}
  - call: Builder.{join,innerJoin,leftJoin,rightJoin}
    run: language::readSource($join | $1)
  - subclass: Migration
    phase: start
    run: exclude(class.path())
    then:
      when: [class.isOwn(), not(class.isAbstract())]
      let: {steps: "['preUp', 'up', 'postUp'].map(class.instance().method(it))"}
      run: migration('doctrine', class.name(), steps.map(invoke(it, new(Schema))))
  - call: Schema.createTable
    migrates: {creates: nameOf($0)}
  - call: Schema.dropTable
    migrates: {drops: nameOf($0)}
  - call: Schema.renameTable
    migrates: {renames: nameOf($0), to: nameOf($1)}
  - call: Table.addColumn
    migrates: {alters: Opened.$0, columns: [$0]}
  - call: Table.dropColumn
    migrates: {alters: Opened.$0, drops: $0}
  - call: Table.renameColumn
    migrates: {alters: Opened.$0, renames: $0, to: $1}
functions:
  # The schema manager is given a `Table`.
  nameOf(table): table.isLibrary().$0 | table
