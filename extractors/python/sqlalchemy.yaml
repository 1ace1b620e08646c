format: 1
id: sqlalchemy-py@v4
libraries: [sqlalchemy, sqlmodel, flask-sqlalchemy, alembic, flask-migrate, nameko-sqlalchemy, gino]
# Rust follows mappings, sessions and the rows that a program changes, and replays Alembic's migrations.
code: sqlalchemy
types:
  Flask: [flask_sqlalchemy.SQLAlchemy(), flask_sqlalchemy.extension.SQLAlchemy(), flask_sqlalchemy_lite.SQLAlchemy()]
  # Everything is exported from several modules, and by Flask-SQLAlchemy's object.
  Api:
    - sqlalchemy
    - sqlalchemy.{orm,sql,schema,future,engine}
    - sqlalchemy.sql.{expression,schema}
    - sqlalchemy.orm.{session,decl_api,query,scoping}
    - sqlalchemy.engine.{base,url}
    - sqlalchemy.ext.{declarative,asyncio}
    - sqlalchemy.ext.asyncio.{session,engine}
    - sqlalchemy.dialects.{postgresql,mysql,sqlite}
    - sqlmodel
    - sqlmodel.ext.asyncio.session
    - Flask
  Root: ["Api.{DeclarativeBase,DeclarativeBaseNoMeta}"]
  FlaskModel: [Flask.Model]
  SqlModel: [sqlmodel.SQLModel, sqlmodel.main.SQLModel]
  Base: [Root, FlaskModel, Api.declarative_base(), Api.registry().generate_base(), gino.Gino().Model]
  # Declared so that the calls which make them count as known.
  Metadata: ["Api.{MetaData,registry,as_declarative}()"]
  Table: ["Api.{Table,table}()", "Table.{to_metadata,tometadata}()"]
  Relationship: ["Api.{relationship,relation,dynamic_loader,Relationship}()"]
  Mapped: ["Api.{Column,mapped_column,Field,column_property,deferred}()"]
  # A column or a relationship of a model, and what is made of it.
  Column: [Column.*, Column.*()]
  Related: []
  Maker: ["Api.{sessionmaker,async_sessionmaker}()", Api.Session]
  Scoped: ["Api.{scoped_session,async_scoped_session}()", Flask.session]
  Engine: ["Api.{create_engine,create_async_engine,engine_from_config,Engine,AsyncEngine}()", Flask.engine, Flask.get_engine()]
  Session:
    - Api.{Session,AsyncSession,Connection,AsyncConnection}()
    - Maker()
    - Maker.begin()
    - Scoped
    - Scoped()
    - Engine
    - Engine.{connect,begin}()
    - Session.{connection,execution_options}()
    - Api.object_session()
    - Operations.get_bind()
    - dbapi::Database
    - nameko_sqlalchemy.{DatabaseSession,Session}()
    - nameko_sqlalchemy.Database().get_session()
    - nameko_sqlalchemy.Database().session
    - fastapi_sqlalchemy.db.session
    - aiopg.sa.create_engine().acquire()
  Text: [Api.text(), "Text.{bindparams,columns,execution_options}()"]
  # A statement, a query or a result.
  Query:
    - Related
    - Api.{select,insert,update,delete,exists}()
    - Api.{Query,Select}()
    - Table.{select,insert,update,delete}()
    - Session.{query,execute,exec,scalars,stream,stream_scalars}()
    - Flask.paginate()
    - Query.{filter,filter_by,where,order_by,group_by,having,limit,offset,distinct,options,join,outerjoin,join_from}()
    - Query.{select_from,with_entities,with_only_columns,add_columns,with_for_update,execution_options,yield_per}()
    - Query.{union,union_all,params,values,returning,on_conflict_do_update,on_conflict_do_nothing,populate_existing}()
    - Query.{scalars,unique,paginate,select,slice}()
    - Query.items
  Attributes: [sqlalchemy.orm.attributes]
  Operations: [alembic.op, alembic.operations.Operations()]
rules:
  - call: Api.{create_engine,create_async_engine}
    connects: {address: $0|$url}
  - call: Api.{create_engine,create_async_engine}
    when: $execution_options.schema_translate_map
    doubts: {facts: tables, because: "the option `schema_translate_map`"}
  - call: Session.{execute,scalars,scalar,connection}
    when: $execution_options.schema_translate_map
    doubts: {facts: tables, because: "the option `schema_translate_map`"}
  - call: Session.{execution_options,update_execution_options}
    when: $schema_translate_map
    doubts: {facts: tables, because: "the option `schema_translate_map`"}
  - call: Query.execution_options
    when: $schema_translate_map
    doubts: {facts: tables, because: "the option `schema_translate_map`"}
  - call: Api.{aliased,with_polymorphic,make_url}
    returns: $0
  - call: Session.exec_driver_sql
    sql: $0
  - call: Base
    columns: {of: owner.class(), uses: this.keywords()}
  - call: SqlModel
    columns: {of: owner.class(), uses: this.keywords()}
  - member: Table.{c,columns}.*
    columns: {of: Table, uses: name}
