# Yii 2.
format: 1
id: yii-php@v2
libraries: [yiisoft/yii2]
routes: {syntax: slim}
types:
  Application: [Yii.app, yii\BaseYii.app, yii\web\Application(), yii\base\Application()]
  UrlManager: [Application.urlManager, Application.getUrlManager()]
  Controller: [yii\web\Controller, yii\rest\Controller, ActiveController]
  ActiveController: [yii\rest\ActiveController]
  Record: [yii\db\ActiveRecord]
  Migration: [yii\db\Migration]
  Made: [yii\db\Query(), yii\db\ActiveQuery(), "Record.{find,findBySql,hasOne,hasMany}()"]
  Query: [Made, "Query.*!{one,all,each,batch,count,sum,average,min,max,exists,scalar,column,createCommand}()"]
  Connection:
    - Application.*
    - Application.{get,getDb}()
    - yii\db\Connection()
    - Record.getDb()
    - Migration.db
    - Migration.getDb()
  Command: [Connection.createCommand(), yii\db\Command(), Migration]
data:
  restPatterns: {'PUT,PATCH {id}': update, 'DELETE {id}': delete, 'GET {id}': view, POST: create, GET: index}
tables:
  - subclass: Record
    let:
      stated: if(class.method('tableName'), class.callMethod('tableName'))
      isBase: class.isAbstract() | class.subclasses().first()
    name: unquoted(stated) | if(isBase, false, unquoted(defaultName(class)))
rules:
  - phase: declare
    when: isUsed()
    # A class of this name in the repository is there for editors.
    run: vendored(files('Yii.php', '*/Yii.php', 'config/__autocomplete.php'))
  - call: yii\helpers\ArrayHelper.merge
    returns: language::mergeAll($0..)
  - call: yii\base\BaseObject.className
    returns: owner.class()
  - call: Record.className
    returns: owner.class()
  - phase: loaded
    when: isUsed()
    then:
      - each: {file: "configurations('urlManager').where(not(it.matches('(^|/)(console|common)\\b')))"}
        let:
          config: language::mergeAll([load('common/config/main.php'), load(file)])
          manager: config.isDictionary().components.urlManager
        # Another class may switch pretty URLs on by itself.
        when: manager.enablePrettyUrl | if([manager.class, manager.rules], true)
        at: file
        doubted: if(not(manager.enablePrettyUrl), 'the class of the URL manager')
        run: serveApplication(config, manager)
      - unless: remembered('application', 'controllers')
        when: language::concreteClasses().find(it.isA(Controller))
        misses: {facts: endpoints, because: the actions that the parameter `r` names}
  - call: UrlManager.addRules
    then: {phase: finish, run: "serveRules($0, {controllers: remembered('application', 'controllers')})"}

  - subclass: Record
    unless: class.isAbstract()
    defines: {table: class}
  - subclass: ActiveController
    let: {model: "language::ownClass(class.field('modelClass'))"}
    reads: {table: model}
    then: {unless: "class.method('actions')", writes: {table: model}}
  - call: Record.tableName
    returns: defaultName(owner.class())
  - call: Record.{find,findOne,findAll,refresh}
    reads: {table: owner}
    run: set(this, 'model', owner.class())
    returns: if(name.is('findOne'), owner.class().instance(), if(name.is('findAll'), [owner.class().instance()]))
  - call: Record.findBySql
    sql: plain($0)
    run: set(this, 'model', owner.class())
  - call: Record.{hasOne,hasMany}
    run: readModel(language::ownClass($0) | $0)
  - call: yii\db\ActiveQuery
    run: readModel($0.isClass())
  - call: Record.{save,insert,update,delete,updateAll,deleteAll,updateAllCounters,updateCounters,updateAttributes}
    writes: {table: owner}
  # A relation is read as a property.
  - member: Record.*
    let: {related: "relation(owner.isInstance(), name.isText())", row: modelOf(related).instance()}
    when: related.isA(Query)
    returns: if(language::chained(related, 'hasMany'), [row], row)
  - call: Query.one
    returns: modelOf(this).instance()
  - call: Query.{all,each}
    returns: if(modelOf(this), [modelOf(this).instance()])
  - call: Query.{with,joinWith,innerJoinWith}
    each: {entry: "if(name.is('with'), $0.., [$0]).map(it.isDictionary().keys() | it).flat()"}
    run: relation(modelOf(this).instance(), language::known(entry).match('^\w+').0)
  - call: Query.{from,leftJoin,innerJoin,rightJoin,viaTable}
    run: readSources($0)
  - call: Query.join
    run: readSources($1)
  - call: Connection.createCommand
    sql: plain($0)
  - call: Migration.execute
    sql: plain($0)
  - call: Command.{insert,batchInsert,upsert,update,delete,truncateTable}
    writes: {table: unquoted($0)}
  - subclass: Migration
    phase: start
    run: language::migrate(class, 'yii', ['up', 'safeUp'])
  - call: Command.createTable
    migrates: {creates: unquoted($0), columns: $1.keys().where(it.isText())}
  - call: Command.dropTable
    migrates: {drops: unquoted($0)}
  - call: Command.renameTable
    migrates: {renames: unquoted($0), to: unquoted($1)}
  - call: Command.addColumn
    migrates: {alters: unquoted($0), columns: [$1]}
  - call: Command.dropColumn
    migrates: {alters: unquoted($0), drops: $1}
  - call: Command.renameColumn
    migrates: {alters: unquoted($0), renames: $1, to: $2}
functions:
  isUsed(): dependsOn('yiisoft/yii2') | files('yii').first()
  configurations(word):
    returns: files('**/config/*.php').where([not(it.matches('test|codeception')), it.read().matches(word)])
  # `PostTag` is `post-tag`, and `APIKey` is `apikey`.
  idOf(word, separator): word.replace('([^A-Z])([A-Z])', '${1}' + separator + '${2}').lower()

  serveApplication(config, manager):
    let:
      controllers: controllersIn(config.controllerNamespace | 'app\controllers', config.modules, '').dictionary()
      context: {controllers: controllers, suffix: manager.suffix}
    run: ["remember('application', 'controllers', controllers)", "serveRules(manager.rules, context)"]
    then:
      unless: manager.enableStrictParsing
      run: controllers.entries().map(serveByConvention(it.value, it.key, manager.suffix))
      doubted: =routing by convention
  # Entries of each controller's id, with the ids of the modules above it, and its class.
  controllersIn(namespace, modules, above):
    let:
      own: language::concreteClasses().where([it.fullName().startsWith(namespace + '\'), it.isA(Controller)])
      below: modules.entries().map(controllersOfModule(it.value, above + it.key + '/'))
    returns: "flat([own.map({key: above + controllerId(it, namespace), value: it}), below])"
  controllerId(class, namespace):
    let: {path: "class.fullName().removePrefix(namespace + '\\').removeSuffix('Controller').split('\\')"}
    returns: flat([path.slice(0, -1), idOf(path.last(), '-')]).join('/')
  controllersOfModule(module, above):
    let:
      options: module.isDictionary()
      class: language::ownClass(options.class | module)
      usual: class.field('controllerNamespace') | language::namespaceOf(class) + '\controllers'
    when: class
    returns: controllersIn(options.controllerNamespace | usual, options.modules, above)
  serveByConvention(class, id, suffix):
    each: {action: "class.methods().where([it.isPublic(), it.name().matches('^action[A-Z0-9]')])"}
    let:
      named: idOf(action.name().removePrefix('action'), '-')
      filter: if(class.method('behaviors'), class.instance().callMethod('behaviors')).find(it.isDictionary().actions)
      isDefault: named.is(class.field('defaultAction') | 'index')
    at: action
    route:
      method: filter.actions.get(named).isList() | '*'
      path: "[id + '/' + named, if(isDefault, id)].suffix(suffix)"
      handler: action

  # `context` has the `controllers`, the `suffix`, and a group's `prefix` and `routePrefix`.
  serveRules(rules, context):
    each: {entry: rules.entries()}
    let:
      rule: entry.value.isDictionary()
      kind: rule.class.fullName().trim('\')
      prefix: rule.prefix.trim('/')
    then:
      - when: entry.value.isText()
        at: entry.key
        run: serveRule(entry.key, entry.value, {}, context)
      - when: kind.is('yii\rest\UrlRule')
        run: serveRest(rule, context)
      - when: kind.is('yii\web\GroupUrlRule')
        run: "serveRules(rule.rules, merge(context, {prefix: prefix, routePrefix: rule.routePrefix | prefix}))"
      # A rule of mode 2 only creates URLs.
      - when: [rule.pattern, not(rule.mode.is(2) | rule.mode.name().is('CREATION_ONLY'))]
        at: rule.pattern
        run: serveRule(rule.pattern, rule.route, rule, context)
        doubted: if(kind.isNot('yii\web\UrlRule'), 'the class of the rule')
      - unless: entry.value.isText() | rule.pattern | kind.is('yii\rest\UrlRule', 'yii\web\GroupUrlRule')
        misses: {facts: endpoints, because: a URL rule of the application's own}
  serveRest(rule, context):
    each: {entry: "rule.controller.isText().split(' ').entries() | rule.controller.entries()"}
    let:
      segment: entry.key.isText() | if(language::isOff(rule.pluralize), entry.value, entry.value.plural())
      class: context.controllers.get(entry.value)
      inner: {controllers: context.controllers, prefix: "segment.prefix(rule.prefix + '/')", suffix: rule.suffix}
      tokens: "rule.tokens | {}"
    at: entry.value
    then:
      each: {pattern: "merge(rule.patterns | restPatterns, rule.extraPatterns).entries()"}
      let:
        parts: pattern.key.match('^((?:[A-Z]{3,7},?)*)(?:\s+|$)(.*)') | pattern.key.match('()(.*)')
        path: parts.2.rewrite('\{\w+\}', tokens.get(it.0))
        isMissing: not(class.isA(ActiveController) | class.method('actions') | actionOf(class, pattern.value))
      when: pattern.value.is(if(rule.only.first(), rule.only, pattern.value))
      unless: pattern.value.is(rule.except, 'options') | if(class, isMissing)
      run: "serveRule(path, entry.value + '/' + pattern.value, {verb: parts.1.isNot('').split(',')}, inner)"
  serveRule(pattern, route, options, context):
    let:
      parts: pattern.match('^((?:[A-Z]{3,7},?)+)\s+(.*)') | pattern.match('()(.*)')
      verbs: options.verb.flat().upper() | parts.1.isNot('').split(',')
      target: route.trim('/').prefix(context.routePrefix + '/').match('^(.+)/([\w-]+)$')
      # A parameter with a default is optional.
      path: >-
        parts.2.replace('^(\w+:)?//[^/]*', '').prefix(context.prefix + '/').rewrite('(/?)<([\w.-]+):?[^>]*>',
        if(options.defaults.has(it.2), '[' + it.1 + '{' + it.2 + '}]', it.1 + '{' + it.2 + '}'))
      class: context.controllers.get(target.1)
    route:
      method: if(verbs.find(it.is('GET')), verbs.where(it.isNot('HEAD')), verbs) | '*'
      path: path.trim('/').suffix(if(path.isNot(''), options.suffix | context.suffix))
      handler: actionOf(class, target.2) | class
  actionOf(class, id): class.method('action' + id.split('-').upperFirst().join(''))

  defaultName(class): "'{{%' + idOf(class.name(), '_') + '}}'"
  tablePrefix():
    let:
      stated: >-
        configurations('tablePrefix').map(load(it)).map(it.tablePrefix | it.components.db.tablePrefix)
        .where(it.isText()).oneOf()
    returns: remembered('tables', 'prefix') | remember('tables', 'prefix', stated | '')
  unquoted(text): text.rewrite('\{\{(%?)([^{}%]+)(%?)\}\}', withPrefix(it.1) + it.2 + withPrefix(it.3))
  withPrefix(mark): if(mark.is('%'), tablePrefix(), '')
  plain(sql): unquoted(sql).replace('\[\[([\w. -]+)\]\]', '${1}')
  readModel(model):
    reads: {table: model}
    run: set(this, 'model', model)
  modelOf(query): query.chain(Made).map(it.assigned('model')).first().isClass()
  relation(record, named): if(record.method('get' + named.upperFirst()), record.callMethod('get' + named.upperFirst()))
  # A name, names with commas between them, or an array of names and subqueries by alias.
  readSources(given):
    each: {source: "if(language::isArray(given), given.values(), [given])"}
    unless: source.isA(Query)
    run: language::readSource(unquoted(if(source.shows('\('), source, source.split(',').trim(' '))))
