format: 1
id: jdbi-java@v1
libraries: [org.jdbi.v3, org.jdbi:jdbi3-core, org.jdbi:jdbi3-sqlobject, org.skife.jdbi, io.dropwizard.jdbi3]
types:
  Jdbi:
    - org.jdbi.v3.core.Jdbi()
    - org.jdbi.v3.core.Jdbi.create()
    - org.skife.jdbi.v2.DBI()
    - io.dropwizard.jdbi3.JdbiFactory().build()
    - Jdbi.{installPlugin,installPlugins,setSqlLogger,registerRowMapper}()
  SqlObject: [org.jdbi.v3.sqlobject.SqlObject()]
  Handle:
    - org.jdbi.v3.core.Handle()
    - org.skife.jdbi.v2.Handle()
    - Jdbi.open()
    - SqlObject.getHandle()
    - Source.{withHandle,useHandle,inTransaction,useTransaction}().<0>
  Source: [Jdbi, Handle, SqlObject]
  Statement:
    - org.jdbi.v3.sqlobject.statement.{SqlQuery,SqlUpdate,SqlBatch,SqlScript}()
    - org.skife.jdbi.v2.sqlobject.{SqlQuery,SqlUpdate,SqlBatch}()
functions:
  # A template's `<name>` is pasted in at run time.
  filled(text): jdbc::statement(text).rewrite('<(\w+)>', unknown('attribute'))
rules:
  - call: org.jdbi.v3.core.Jdbi.create
    when: $0.isText()
    connects: {address: $0.jdbc::address(), technology: jdbc::technologyOf($0)}
  - call: Handle.{createQuery,createUpdate,createStatement,createScript,prepareBatch,execute,select}
    sql: filled($0)
  - call: Handle.createBatch().add
    sql: filled($0)
  - call: Source.{onDemand,attach}
    returns: $0.isClass().instance()
  - call: Jdbi.{withExtension,useExtension}
    returns: $1.call($0.isClass().instance())
  - call: abstract
    each: {statement: owner.decorators(Statement)}
    # Without a statement, the annotation or the method names a file.
    sql: if(statement.$value.shows('\s'), filled(statement.$value), unknown())
