format: 1
id: lucid-ts@v2
libraries: ["@adonisjs/lucid"]
types:
  Orm: ["@adonisjs/lucid/orm", "@ioc:Adonis/Lucid/Orm"]
  Model: [Orm.BaseModel]
  Row: [Model()]
  Column: [Orm.column, "Orm.column.{date,dateTime}"]
  Pivoted: [Orm.manyToMany]
  Relation: [Pivoted, "Orm.{hasOne,hasMany,belongsTo,hasManyThrough}"]
  Database:
    - "@adonisjs/lucid/services/db"
    - "@ioc:Adonis/Lucid/Database"
    - Database.{connection,transaction,query,insertQuery}()
    - Database.transaction().<0>
    - Migration().db
    - Migration().defer().<0>
  Related: [Row.related()]
  Start: [Model.query(), Related.query(), "Database.{from,table}()"]
  Query: [Start, "Query.*!{first,firstOrFail,update,delete,del,increment,decrement}()"]
  Migration: ["@adonisjs/lucid/schema.BaseSchema", "@ioc:Adonis/Lucid/Schema"]
  Schema: [Migration().schema, Schema.*()]
  Altered: ["Schema.{createTable,createTableIfNotExists,alterTable,table}()"]
data:
  # As the package `pluralize` has them. The first rule that matches counts.
  plurals:
    - ['^(advice|agenda|aid|aircraft|audio|cash|clothing|commerce|energy|equipment|firmware|hardware|health)$', '${0}']
    - ['^(homework|information|mail|media|music|personnel|police|research|software|staff|traffic)$', '${0}']
    - ['(deer|fish|sheep|o[iu]s)$', '${0}']
    - ['^(schem|stigm|lemm)a$', '${0}ta']
    - ['^(human|proof)$', '${0}s']
    - ['^quiz$', quizzes]
    - ['m[ae]n$', men]
    - ['child(ren)?$', children]
    - ['pe(rson|ople)$', people]
    - ['(matr|cod|vert|ind|append)(ix|ex)$', '${1}ices']
    - ['(x|ch|ss|sh|zz)$', '${0}es']
    - ['([^ch][ieo][ln])ey$', '${1}ies']
    - ['([^aeiouy]|qu)y$', '${1}ies']
    - ['(kni|wi|li)fe$|(ar|l|ea|eo|oa|hoo)f$', '${1}${2}ves']
    - ['sis$', ses]
    - ['(phenomen|criteri)(a|on)$', '${1}a']
    - ['(agend|addend|dat|strat|errat|symposi|curricul)(a|um)$', '${1}a']
    - ['(her|at|gr)o$', '${0}es']
    - ['(alumn|syllab|vir|radi|cact|termin|foc)(us|i)$', '${1}i']
    - ['(e[mn]u)s?$', '${1}s']
    - ['(alias|[^aou]us|t[lm]as|gas|ris)$', '${0}es']
    - ['s?$', s]
functions:
  pluralize(word):
    let: {rule: plurals.find(word.matches(it.first()))}
    returns: word.replace(rule.first(), rule.last())
  strategy(class): >-
    class.field('namingStrategy') | assigned(import('@adonisjs/lucid/orm').member('BaseModel'), 'namingStrategy')
  ownName(class): class.field('table') | class.member('table').isText()
  relation(model, name): model.class().fields().find(it.name.is(name)).decorators(Relation).first()
  target(relation): relation.arguments().first().call()
  pivot(relation, model): >-
    if(relation.callee().isA(Pivoted),
    relation.arguments().at(1).pivotTable | [model.name(), relation.target().name()].sortBy(it).join('_').snake())
  loads(model, name):
    let: {relation: model.relation(name.isText())}
    reads: {table: relation.target(), name: relation.pivot(model)}
  # The model, or the table, that the call works on.
  subject(): if(Related, owner.relation(Related.$0).target(), if(Start.name().is('from', 'table'), Start.$0, owner))
  readsUnlessChanged():
    phase: finish
    unless: this.remembered('changes')
    reads: {table: subject()}
tables:
  - subclass: Model
    let: {own: class.strategy().isInstance().method('tableName')}
    name: class.ownName() | own.call(class) | class.name().snake().pluralize()
    connection: class.field('connection')
    columns: >-
      class.fields().where(it.decorators(Column).first())
      .map(it.decorators(Column).first().arguments().first().columnName | it.name.snake())
rules:
  # Version 4 takes everything from a container.
  - call: global.use
    when: $0.isText()
    returns: >-
      if($0.is('Model'), import('@adonisjs/lucid/orm').member('BaseModel'))
      | if($0.is('Schema'), import('@adonisjs/lucid/schema').member('BaseSchema'))
      | if($0.is('Database'), import('@adonisjs/lucid/services/db'))
      | files($0.startsWith('App/').lowerFirst() + '.js').first().load().member('default')
  # Mixins add no table.
  - call: "@adonisjs/core/helpers.compose"
    returns: $0
  - call: "@ioc:Adonis/Core/Helpers.compose"
    returns: $0
  - subclass: Model
    unless: class.isAbstract() | if(not(class.ownName()), class.subclasses().first())
    defines: {table: class}
    then:
      # Lucid makes no table, so a pivot that is not named counts only where it is used.
      each: {field: class.fields()}
      at: field
      defines: {name: field.decorators(Pivoted).first().arguments().at(1).pivotTable}

  - call: Model.{find,findOrFail,findBy,findByOrFail,first,firstOrFail,firstOrNew,verifyCredentials}
    reads: {table: owner}
    returns: owner.instance()
  - call: Model.{all,findMany,findManyBy,fetchOrNewUpMany}
    reads: {table: owner}
  - call: Model.{create,createQuietly,createMany,truncate}
    writes: {table: owner}
    returns: if(name.isNot('createMany', 'truncate'), owner.instance())
  - call: Model.{firstOrCreate,updateOrCreate,fetchOrCreateMany,updateOrCreateMany}
    reads: {table: owner}
    writes: {table: owner}
    returns: if(not(name.endsWith('Many')), owner.instance())
  - call: Row.{save,saveQuietly,delete,deleteQuietly}
    writes: {table: owner}
  - call: Row.refresh
    reads: {table: owner}
  - call: Row.{merge,fill,useTransaction,useConnection}
    returns: owner
  - call: Row.{load,loadOnce,loadCount,preload}
    run: owner.loads($0)

  # A query reads, unless it turns out to end in a change.
  - call: Model.query
    run: readsUnlessChanged()
  - call: Related.query
    run: readsUnlessChanged()
  - call: Database.{from,table}
    unless: $0.isFunction() | $0.isLibrary()
    run: readsUnlessChanged()
  - call: Query.{update,delete,del,increment,decrement}
    run: remember(Start, 'changes', true)
    writes: {table: subject()}
  - call: Query.{first,firstOrFail}
    returns: subject().isClass().instance()
  - call: Query.{preload,withCount,has,whereHas,orWhereHas,doesntHave,whereDoesntHave}
    run: subject().loads($0)
  - call: Query.{join,innerJoin,leftJoin,rightJoin,leftOuterJoin,fullOuterJoin,crossJoin}
    reads: {table: $0.isText()}
  - call: Related.{create,createMany,save,saveMany,firstOrCreate,updateOrCreate,fetchOrCreateMany,updateOrCreateMany}
    writes: {table: subject(), name: owner.relation(Related.$0).pivot(owner)}
  - call: Related.{attach,detach,sync}
    writes: {name: owner.relation(Related.$0).pivot(owner)}
  - call: Related.{associate,dissociate}
    writes: {table: owner}
  - call: Database.truncate
    writes: {table: $0}
  - call: Query.{insert,multiInsert}
    run: remember(Start, 'changes', true)
    writes: {table: subject()}
  - call: Database.rawQuery
    sql: $0

  - file: database/migrations/**/*.{ts,js}
    phase: start
    when: dependsOn('@adonisjs/lucid')
    run: exclude(file)
    then:
      phase: loaded
      run: migration('lucid', file, file.load().member('default').isClass().call().callMethod('up'))
  - call: Schema.{createTable,createTableIfNotExists}
    migrates: {creates: $0}
  - call: Schema.{dropTable,dropTableIfExists}
    migrates: {drops: $0}
  - call: Migration().{create,createIfNotExists,createTable}
    migrates: {creates: $0}
  - call: Migration().{drop,dropIfExists,dropTable}
    migrates: {drops: $0}
  - call: Migration().{rename,renameTable}
    migrates: {renames: $0, to: $1}
  - call: Schema.renameTable
    migrates: {renames: $0, to: $1}
  - call: Altered.<0>.*
    run: knex::alter(Altered.$0)
  - decorator: Column
    on: field
    at: target
    columns: {of: class, maps: target.get('name'), to: $0.columnName | target.get('name').snake()}
  - call: Schema.raw
    sql: $0
