format: 1
id: sequelize-ts@v3
libraries: [sequelize, sequelize-typescript, "@nestjs/sequelize"]
# Rust names tables and join tables from options, associations and the library's version.
code: sequelize
types:
  Package: [sequelize, sequelize.Sequelize, sequelize-typescript, "@sequelize/core"]
  Class: [sequelize, Package.Sequelize]
  New: [Class()]
  Connection: [New, Interface.sequelize, Model.sequelize, Row.sequelize]
  Interface: [Package.QueryInterface(), Connection.getQueryInterface(), Interface.context]
  Defined: [Connection.define()]
  Moved: ["Model.{schema,withSchema}()"]
  # Carries a model that the code does not define itself: that of a join table, or one that is moved to another schema.
  Derived: []
  Model: [Defined, Moved, Package.Model, "Package.{ModelStatic,ModelCtor}()"]
  Rows: ["Model.{findAll,bulkCreate,findOrCreate,findOrBuild,upsert}()", Model.findAndCountAll().rows]
  Row:
    - Model()
    - Model.{findOne,findByPk,findById,find,create,build}()
    - Row.{save,update,reload,set}()
    - Rows.*
    - Rows.{map,forEach}().<0>
  Table: [sequelize-typescript.Table(), "@sequelize/core/decorators-legacy.Table()"]
  Association: ["sequelize-typescript.{HasOne,HasMany,BelongsTo,BelongsToMany}()"]
  Inject: ["@nestjs/sequelize.InjectModel()"]
rules:
  - call: Connection.query
    sql: $0.query|$0
  - call: Model.{scope,unscoped,withScope}
    returns: receiver
  - call: Connection.beforeDefine
    doubts: {facts: tables, because: "a `beforeDefine` hook"}
  - call: Interface.{bulkInsert,bulkUpdate,bulkDelete}
    writes: {table: $0.tableName|$0}
  - call: Connection.define
    run: mapColumns(this, $1)
  - call: Model.init
    run: mapColumns(owner, $0)
  - decorator: sequelize-typescript.Column
    on: field
    at: target
    columns: {of: class, maps: target.get('name'), to: $0.isDictionary().field}
  - member: Row.*!{save,update,destroy,reload,get,set,toJSON,then}
    columns: {of: Defined | owner.class(), uses: name}
functions:
  mapColumns(model, attributes):
    each: {column: attributes.isDictionary().entries()}
    at: column.value.isDictionary().type | column.value
    columns: {of: model, maps: column.key, to: column.value.isDictionary().field}
