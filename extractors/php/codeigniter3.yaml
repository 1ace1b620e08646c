format: 1
id: codeigniter3-php@v2
libraries: [codeigniter/framework]
routes: {syntax: regex}
types:
  Controller: [CI_Controller, MX_Controller, RestController]
  RestController: [REST_Controller, Restserver\Libraries\REST_Controller, chriskacerguis\RestServer\RestController]
  Migration: [CI_Migration]
  # All of them reach what has been loaded.
  Instance: [Controller, CI_Model, Migration, get_instance()]
  Loader: [Instance.load]
  Database:
    - Instance.db
    - Loader.database()
    - Database.*!{get,get_where,query,count_all,count_all_results,insert_id,affected_rows,escape}()
  Forge: [Instance.dbforge]
rules:
  - phase: declare
    when: appFolder()
    run:
      - vendored(files('**/system/core/CodeIgniter.php').map(files(it.folder().folder() + '/**/*.php')))
      - define('APPPATH', appFolder().absolute() + '/')
      - define('ENVIRONMENT', 'production')
  - phase: start
    when: appFolder()
    at: appFolder() + '/config/routes.php'
    run: assignedBy('routes', 'route').entries().map(serve(it.key, it.value))
  # Every public method of a controller is served by its name.
  - subclass: Controller
    let: {controller: "class.path().match('/controllers/(.+)\\.php$').1.split('/').lowerFirst().join('/')"}
    when: [controller, not(class.isAbstract())]
    doubted: =routing by convention
    then:
      each: {action: "codeigniter::actionsOf(class).where(it.class().path().matches('/(controllers|core)/'))"}
      let: {parts: "action.name().match(if(class.isA(RestController), '^(\\w+)_(get|post|put|patch|delete)$', '(.+)'))"}
      when: parts
      run: codeigniter::serveByName(action, parts.2 | '*', controller, parts.1)

  # A model is a member by its own name or by the one that it was loaded with.
  - call: Loader.model
    when: $1.isText()
    run: remember($1, 'model', $0)
  - member: Instance.*!{db,dbforge,load,input,output,config,session,uri,lang,router,security,form_validation}
    returns: modelNamed(remembered(name, 'model') | name)
  # The builder is the connection itself, and keeps the table of `from` for the next statement.
  - call: Database.from
    run: language::readSource(tablesIn($0))
  - call: Database.join
    run: language::readSource(prefixed($0))
  - call: Database.{get,get_where,count_all,count_all_results,get_compiled_select}
    run: language::readSource(tablesIn($0))
  - call: Database.{insert,insert_batch,replace,update,update_batch,delete,empty_table,truncate}
    writes: {table: "tablesIn($0) | tablesIn(language::chained(this, 'from').$0) | unknown()"}
  - call: Database.{query,simple_query}
    sql: $0
  - call: Database.dbprefix
    returns: prefixed($0)
  - subclass: Migration
    phase: start
    run: language::migrate(class, 'codeigniter', ['up'])
  - call: Forge.create_table
    migrates: {creates: prefixed($0)}
  - call: Forge.add_column
    migrates: {alters: prefixed($0), columns: $1.isDictionary().keys()}
  - call: Forge.drop_column
    migrates: {alters: prefixed($0), drops: $1}
  - call: Forge.modify_column
    each: {column: $1.isDictionary().entries().where(it.value.isDictionary().name)}
    migrates: {alters: prefixed($0), renames: column.key, to: column.value.name}
  - call: Forge.drop_table
    migrates: {drops: prefixed($0)}
  - call: Forge.rename_table
    migrates: {renames: prefixed($0), to: prefixed($1)}
functions:
  appFolder(): files('application/config/routes.php', 'src/application/config/routes.php').first().folder().folder()
  # A file of the configuration fills an array.
  assignedBy(file, variable):
    let: {array: {}}
    run: "load(appFolder() + '/config/' + file + '.php', dictionary([{key: variable, value: array}]))"
    returns: array
  serve(key, target):
    each: {verb: "target.isDictionary().entries() | [{key: '*', value: target}]"}
    unless: key.is('404_override', 'translate_uri_dashes') | verb.key.lower().is('cli')
    at: key
    route:
      method: verb.key
      path: if(key.is('default_controller'), '/', key.replace('\(:(any|num)\)|:(any|num)', '(?P<${1}${2}>.+)'))
      handler: verb.value.isFunction() | actionAt(language::known(verb.value))
  # `admin/users/edit/$1`: folders, then a controller, then its method.
  actionAt(target):
    let:
      controllers: files(appFolder() + '/controllers/**/*.php')
      file: controllers.find((target.lower() + '/').startsWith(idOf(it) + '/'))
      segment: target.split('/').at(idOf(file).split('/').count())
    returns: language::action(classes(file).first(), segment | 'index')
  idOf(file): file.removePrefix(appFolder() + '/controllers/').removeSuffix('.php').lower()
  modelNamed(named):
    - unless: remembered('models', 'listed')
      run: remember('models', 'listed', true)
      then:
        each: {class: "classes().where(it.path().matches('(^|/)models/'))"}
        run: remember(class.name().lower(), 'class', class)
    - returns: remembered(named.isText().split('/').last().lower(), 'class').instance()
  tablesIn(given):
    unless: language::known(given).is('')
    returns: given.flat().map(if(it.shows('\('), it, prefixed(it.split(',').trim(' ')))).flat()
  prefixed(table):
    let:
      stated: assignedBy('database', 'db').default.dbprefix | ''
      prefix: remembered('tables', 'prefix') | remember('tables', 'prefix', stated)
    returns: table.prefix(prefix)
