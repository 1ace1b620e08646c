# CodeIgniter 4.
format: 1
id: codeigniter-php@v2
libraries: [codeigniter4/framework, codeigniter4/codeigniter4]
routes: {syntax: regex}
types:
  Services: [CodeIgniter\Config\BaseService, CodeIgniter\Config\Services, Config\Services]
  Routes:
    - CodeIgniter\Router\RouteCollection()
    - CodeIgniter\Router\RouteCollectionInterface()
    - Services.routes()
    - Routes.{get,post,put,patch,delete,head,options,add,match,view,resource,presenter,addPlaceholder}()
  Controller: [CodeIgniter\Controller, ResourceController]
  ResourceController: [CodeIgniter\RESTful\ResourceController, CodeIgniter\RESTful\ResourcePresenter]
  UserModel: [CodeIgniter\Shield\Models\UserModel, Myth\Auth\Models\UserModel]
  Model: [CodeIgniter\Model, Michalsn\Uuid\UuidModel, UserModel]
  Client: [Services.curlrequest(), CodeIgniter\HTTP\CURLRequest(), "Client.{setHeader,setBody,setJSON,setAuth}()"]
  Factory: [CodeIgniter\Database\Config, Config\Database]
  Migration: [CodeIgniter\Database\Migration]
  Connection:
    - db_connect()
    - Factory.connect()
    - CodeIgniter\Database\BaseConnection()
    - CodeIgniter\Database\ConnectionInterface()
    - CodeIgniter\Database\Seeder.db
    - Model.db
    - Migration.db
  Forge: [Factory.forge(), CodeIgniter\Database\Forge(), Migration.forge, "Forge.*!{createTable}()"]
  # Its owner is a model, or the name of a table.
  Builder: [CodeIgniter\Database\BaseBuilder(), "Builder.*!{get,getWhere,countAll,countAllResults,getCompiledSelect}()"]
  Query: [Model, Builder]
data:
  # The method, the end of the path and the action of each route.
  resource:
    - [GET, '', index]
    - [GET, /new, new]
    - [GET, /(:id)/edit, edit]
    - [GET, /(:id), show]
    - [POST, '', create]
    - [PUT, /(:id), update]
    - [PATCH, /(:id), update]
    - [DELETE, /(:id), delete]
  websafe: [[POST, /(:id)/delete, delete], [POST, /(:id), update]]
  presenter:
    - [GET, '', index]
    - [GET, /show/(:id), show]
    - [GET, /new, new]
    - [POST, /create, create]
    - [GET, /edit/(:id), edit]
    - [POST, /update/(:id), update]
    - [GET, /remove/(:id), remove]
    - [POST, /delete/(:id), delete]
    - [GET, /(:id), show]
    - [POST, '', create]
tables:
  - subclass: Model
    let: {table: "class.field('table') | class.instance().assigned('table') | if(class.isA(UserModel), 'users')"}
    name: prefixed(table, class.field('DBGroup')) | false
rules:
  - phase: declare
    when: isUsed()
    let: {app: "mainRoutes().folder().folder() | 'app'"}
    run:
      - vendored(files('system/CodeIgniter.php', '*/system/CodeIgniter.php').map(files(it.folder() + '/**/*.php')))
      - define('APPPATH', app.absolute() + '/')
      - define('ROOTPATH', app.folder().absolute() + '/')
      - define('APP_NAMESPACE', 'App')
      - define('ENVIRONMENT', 'production')
  - phase: start
    when: isUsed()
    then:
      - each: {file: "flat([settings('Routing').routeFiles.map(it.path()), mainRoutes()])"}
        run: loadRoutes(file)
      # A module's routes are discovered if its folder is that of a namespace.
      - each: {file: "files('**/Config/Routes.php').where(not(it.matches('^(\\w+/)?system/')))"}
        let:
          manifest: load('composer.json').autoload.get('psr-4')
          folders: flat([settings('Autoload').psr4.values(), manifest.values()]).map(it.isText().path().isText())
        run: loadRoutes(file)
        doubted: if(not(file.folder().folder().is(folders)), 'a module whose folder is that of no namespace')
  - phase: finish
    when: [isUsed(), "remembered('routes', 'auto') | settings('Routing').autoRoute"]
    each: {class: "language::concreteClasses().where(it.isA(Controller))"}
    run: autoRoutes(class)
    doubted: =auto-routing
  - call: config
    when: isUsed()
    returns: settings($0)
  - call: service
    when: [isUsed(), language::known($0)]
    let: {own: "servicesWith($0).method($0)"}
    returns: own.apply($1..) | new(Services).callMethod($0, $1)
  - call: Client.{get,post,put,patch,delete,head,options}
    calls: {method: name, url: $0, base: baseOf(this), joining: resolve}
  - call: Client.request
    calls: {method: $0, url: $1, base: baseOf(this), joining: resolve}

  - call: Routes.{get,post,put,patch,delete,head,options,add,view,addRedirect}
    let: {method: "if(name.is('add', 'addRedirect'), '*', if(name.is('view'), 'GET', name))"}
    run: serve(method, $0 | $from, if(name.isNot('view', 'addRedirect'), $1 | $to), $2.isDictionary() | $options)
  - call: Routes.match
    run: serve($0.flat().where(it.lower().isNot('cli')), $1, $2, $3)
  - call: Routes.map
    each: {entry: $0.entries()}
    run: serve('*', entry.key, entry.value, $1)
  - call: Routes.{resource,presenter}
    let:
      options: $1 | $options | {}
      controller: options.controller.upperFirst() | $0.split('/').upperFirst().join('\')
    each: {row: "if(name.is('presenter'), presenter, if($1.has('websafe'), merge(resource, websafe), resource))"}
    when: row.at(2).is(options.only.flat().split(',').flat() | row.at(2))
    unless: row.at(2).is(options.except.flat().split(',').flat())
    run: serve(row.at(0), $0 + row.at(1), controller + '::' + row.at(2), options)
  - call: Routes.group
    let:
      options: $1.isDictionary()
      inner:
        router: group(router(here().router), pattern($0))
        namespace: options.namespace | here().namespace
        isOff: here().isOff
    run: inside(inner, call($last, receiver))
  - call: Routes.environment
    when: $0.is('production')
    run: call($1, receiver)
    else: {run: "inside({router: 'another environment', isOff: true}, call($1, receiver))"}
  - call: Routes.setDefaultNamespace
    run: remember('routes', 'namespace', $0)
  - call: Routes.setAutoRoute
    run: remember('routes', 'auto', $0)

  - subclass: Model
    unless: class.isAbstract()
    let: {builds: "class.path().read().split('db->table(').slice(1)"}
    defines: {table: class}
    # Nothing then checks the name that it declares.
    doubted: >-
      if([builds.at(2), not(builds.find(it.shows('^.' + class.field('table') + '\b|^\$this->table')))],
      'a model that builds its queries on other tables than its own')
  - call: model
    when: isUsed()
    returns: modelNamed($0)
  - member: ResourceController.model
    returns: modelNamed(owner.field('modelName'))
  - call: Connection.table
    returns: wrap(prefixed($0, groupOf(this)), Builder)
  - call: Model.builder
    returns: wrap(prefixed($0, owner.field('DBGroup')) | owner, Builder)
  - call: Connection.prefixTable
    returns: prefixed($0, groupOf(this))
  - call: Connection.getPrefix
    returns: prefixed('', groupOf(this))
  - member: Connection.DBPrefix
    returns: prefixed('', groupOf(this))
  - call: Connection.{query,simpleQuery}
    sql: $0 | $sql
  - call: Model.{query,simpleQuery}
    sql: $0 | $sql
  - call: Query.{find,findAll,findColumn,first,paginate,chunk,get,getWhere,countAll,countAllResults,getCompiledSelect}
    run: language::readSource(owner)
  - call: Query.{save,insert,insertBatch,update,updateBatch,upsert,upsertBatch,replace,increment,decrement}
    writes: {table: owner}
  - call: Query.{delete,deleteBatch,purgeDeleted,emptyTable,truncate}
    writes: {table: owner}
  - call: Query.{join,from}
    run: language::readSource($0.flat().map(prefixed(it, owner.isInstance().field('DBGroup'))))
  # A model passes these on to its builder and gives itself, so that its own methods can follow.
  - call: Model.*
    when: >-
      name.shows('(?i)^(or)?(not)?(select|where|like|having|group|order|join|from|limit|offset|distinct)')
      | name.isText().is('set', 'withDeleted', 'onlyDeleted', 'asArray', 'asObject', 'protect', 'skipValidation')
    returns: owner

  - subclass: Migration
    phase: start
    run: language::migrate(class, 'codeigniter', ['up'])
  - call: Forge.addField
    run: remember('forge', 'fields', merge(remembered('forge', 'fields'), $0.isDictionary()))
  - call: Forge.createTable
    migrates:
      creates: prefixed($0, migrationGroup())
      columns: "remembered('forge', 'fields').entries().map({name: it.key, type: it.value.isDictionary().type})"
    run: remember('forge', 'fields', {})
  - call: Forge.addColumn
    migrates: {alters: "prefixed($0, migrationGroup())", columns: $1.isDictionary().keys()}
  - call: Forge.dropColumn
    migrates: {alters: "prefixed($0, migrationGroup())", drops: "$1.isText().split(',').trim(' ') | $1"}
  - call: Forge.modifyColumn
    each: {column: $1.isDictionary().entries().where(it.value.isDictionary().name)}
    migrates: {alters: "prefixed($0, migrationGroup())", renames: column.key, to: column.value.name}
  - call: Forge.dropTable
    migrates: {drops: "prefixed($0, migrationGroup())"}
  - call: Forge.renameTable
    migrates: {renames: "prefixed($0, migrationGroup())", to: "prefixed($1, migrationGroup())"}
functions:
  isUsed(): dependsOn('codeigniter4/framework', 'codeigniter4/codeigniter4') | mainRoutes()
  mainRoutes(): files('app/Config/Routes.php', 'src/app/Config/Routes.php').first()
  # An instance of a class of the configuration. The application's replaces a module's.
  settings(named):
    let: {short: named.name(), ofModule: "classNamed('\\Config\\' + short)"}
    returns: (language::ownClass('Config\' + short) | named.isClass() | language::ownClass(named) | ofModule).instance()
  classNamed(ending):
    when: ending
    returns: >-
      (remembered(ending, 'class') | remember(ending, 'class', classes().find(it.fullName().endsWith(ending)) | false))
      .isClass()
  servicesWith(called):
    let: {all: "remembered('services', 'all') | remember('services', 'all', classes().where(it.name().is('Services')))"}
    returns: all.find([it.isA(Services), it.method(called)])
  baseOf(call): call.chain().first().$0.isDictionary().baseURI
  modelNamed(named):
    let: {class: "language::ownClass(named) | language::ownClass('App\\Models\\' + language::known(named))"}
    returns: (class | classNamed('\Models\' + language::known(named))).isClass().instance() | unknown()
  groupOf(call): call.chain().find(it.name().is('db_connect', 'connect')).$0.isText() | call.owner().field('DBGroup')
  migrationGroup(): owner.field('DBGroup')
  prefixed(table, group):
    let:
      named: group.isText() | settings('Database').field('defaultGroup') | 'default'
      prefix: setting('database.' + named + '.DBPrefix') | settings('Database').field(named).DBPrefix
      isKept: table.shows('[(.]') | language::known(table).startsWith(prefix.isText().isNot(''))
    returns: if(isKept, table, table.prefix(prefix))

  loadRoutes(file):
    unless: file.hasRun()
    run: "inside({router: application()}, load(file, {routes: new(Routes)}))"
  # Outside a route file, nothing is known to use the routes.
  here(): "enclosing() | {router: 'no file'}"
  pattern(path): path.replace('\(:(\w+)\)', '(?P<${1}>.+)').replace('\{locale\}', '(?P<locale>.+)')
  serve(method, path, target, options):
    let:
      namespace: >-
        options.namespace | here().namespace | remembered('routes', 'namespace')
        | settings('Routing').defaultNamespace | 'App\Controllers'
      written: target.isText().match('^([\w\\]+)(?:::(\w+))?')
      class: language::ownClass(namespace.trim('\') + '\' + written.1) | language::ownClass(written.1)
      handler: language::action(class, written.2 | 'index') | language::target(target.isList().slice(0, 2) | target)
    unless: here().isOff
    route: {router: here().router, method: method, path: pattern(path), handler: handler}
  # The improved way takes the verb from the start of a method's name, as in `getIndex`.
  autoRoutes(class):
    each: {action: actionsOf(class)}
    let:
      isImproved: settings('Feature').autoRoutesImproved
      parts: action.name().match(if(isImproved, '^(get|post|put|patch|delete)([A-Z]\w*)', '^()(\w+)'))
      below: class.fullName().match('^App\\Controllers\\(.+)').1.split('\')
      isDashed: if([isImproved, settings('Routing').translateUriToCamelCase], true)
    when: [parts, below]
    run: >-
      serveByName(action, parts.1.isNot('') | '*', spelled(below, isDashed).join('/'), spelled(parts.2, isDashed))
  actionsOf(class): class.methods().where([it.isPublic(), not(it.name().matches('^(_|initController$)'))])
  spelled(words, isDashed): if(isDashed, words.kebab(), words.lowerFirst())
  # Further segments are the arguments of the action, and the default action needs no segment of its own.
  serveByName(action, method, controller, segment):
    let:
      required: action.parameters().where(not(it.optional | it.rest)).map('/{' + it.name + '}').join('')
      optional: action.parameters().where(it.optional | it.rest)
      ending: optional.map('[/{' + it.name + '}').join('') + optional.map(']').join('')
    at: action
    route:
      method: method
      path: "[controller + '/' + segment + required + ending, if([segment.is('index'), required.is('')], controller)]"
      handler: action
      syntax: slim
