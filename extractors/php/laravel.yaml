format: 1
id: laravel-php@v4
libraries: [laravel/framework, laravel/lumen-framework, illuminate/routing, illuminate/support]
# Rust boots the application in its order, and holds the configuration and the open groups that other Rust asks for.
code: laravel
routes: {syntax: laravel}
types:
  Lumen: [Laravel\Lumen\Application()]
  Application:
    - Illuminate\Foundation\Application()
    - Illuminate\Contracts\Foundation\Application()
    - Illuminate\Container\Container()
    - Illuminate\Container\Container.getInstance()
    - Illuminate\Contracts\Container\Container()
    - Illuminate\Support\Facades\App
    - App
    - Lumen
    - Provider.app
    - Illuminate\Console\Command.laravel
    - Builder.create()
  Builder: [Illuminate\Foundation\Application.configure(), "Builder.*!{create}()"]
  RouteProvider: [Illuminate\Foundation\Support\Providers\RouteServiceProvider]
  Provider:
    - Illuminate\Support\ServiceProvider
    - RouteProvider
    - Illuminate\Foundation\Support\Providers\AuthServiceProvider
    - Illuminate\Foundation\Support\Providers\EventServiceProvider
  DefaultProviders: [Illuminate\Support\ServiceProvider.defaultProviders(), "DefaultProviders.{merge,replace,except}()"]
  Facade: [Illuminate\Support\Facades\Facade]
  Settings:
    - Illuminate\Support\Facades\Config
    - Config
    - Illuminate\Config\Repository()
    - Illuminate\Contracts\Config\Repository()
    - Application.config
  Router:
    - Illuminate\Support\Facades\Route
    - Route
    - Illuminate\Routing\Router()
    - Illuminate\Contracts\Routing\Registrar()
    - Laravel\Lumen\Routing\Router()
    - Application.router
  # The router with the attributes of a fluent group, such as `Route::prefix('a')->name('b')`.
  Registrar:
    - Router
    - Registrar.{as,can,controller,domain,metadata,middleware,missing}()
    - Registrar.{name,namespace,prefix,scopeBindings,withoutMiddleware,withoutScopedBindings}()
    - Registrar.{where,whereAlpha,whereAlphaNumeric,whereNumber,whereUlid,whereUuid,whereIn}()
  # A route that has been added, and the routes that the router gives back.
  Added:
    - Registrar.{get,post,put,patch,delete,options,any,match,addRoute}()
    - Registrar.{redirect,permanentRedirect,view,inertia,livewire,fallback}()
    - Added.*()
  Listed: [Router.getRoutes(), Listed.*, Listed()]
  RouterClass: [Illuminate\Routing\Router]
  ResourceRegistrar: [Illuminate\Routing\ResourceRegistrar]
  # Each has macros of its own.
  RegistrarClass: [Illuminate\Routing\RouteRegistrar]
  RouteClass: [Illuminate\Routing\Route]
  PendingClass:
    - Illuminate\Routing\PendingResourceRegistration
    - Illuminate\Routing\PendingSingletonResourceRegistration
  Resource: ["Registrar.{resource,apiResource,singleton,apiSingleton}()"]
  PendingResource: [Resource, PendingResource.*()]
  Guard:
    - Illuminate\Support\Facades\Auth
    - Auth
    - auth()
    - Illuminate\Contracts\Auth\Guard()
    - Illuminate\Contracts\Auth\StatefulGuard()
    - Illuminate\Auth\AuthManager()
    - Guard.guard()
  Request:
    - Illuminate\Http\Request()
    - Illuminate\Foundation\Http\FormRequest()
    - Illuminate\Support\Facades\Request
    - request()
  Strings: [Illuminate\Support\Str, Str]
  Files: [Illuminate\Support\Facades\File, File, Illuminate\Filesystem\Filesystem()]
  Collections:
    - Illuminate\Support\Collection
    - Illuminate\Database\Eloquent\Collection
    - Illuminate\Support\LazyCollection
  Collection:
    - Collections()
    - Illuminate\Pagination\LengthAwarePaginator()
    - Illuminate\Contracts\Pagination\LengthAwarePaginator()
  Disk:
    - Illuminate\Support\Facades\Storage
    - Storage
    - Illuminate\Contracts\Filesystem\Factory()
    - Illuminate\Filesystem\FilesystemManager()
    - Disk.{disk,drive,cloud}()
  Upload: [Illuminate\Http\UploadedFile(), Request.file()]
  Schedule:
    - Illuminate\Console\Scheduling\Schedule()
    - Illuminate\Support\Facades\Schedule
    - Schedule
    - Schedule.*!{command,job,call,exec}()
  ClosureCommand: [Illuminate\Support\Facades\Artisan.command(), Artisan.command()]
  Task: ["Schedule.{command,job,call,exec}()", ClosureCommand]
  Scheduled: [Task, Scheduled.*()]
  Folder:
    - base_path
    - app_path
    - config_path
    - database_path
    - resource_path
    - Application.{basePath,path,configPath,databasePath,resourcePath}
  ResourceVerbs: [Router.resourceVerbs, ResourceRegistrar.verbs]
  Passing: [optional, with]
  AuthRoutes: [Guard.routes, Router.auth]
  Group: []
# These also serve the packs of packages.
functions:
  # What the files of the configuration give a dotted key; the same, or else the framework's default.
  stated(key): code
  configured(key): stated(key) | fallback(key)
  # A default, or the dictionary of those directly below the key.
  fallback(key):
    let:
      below: >-
        defaults.entries().where(it.key.startsWith(key + '.'))
        .map({key: it.key.removePrefix(key + '.'), value: settingOf(it.value)})
    returns: settingOf(defaults.get(key)) | if(below.first(), below.dictionary())
  settingOf(given): given.isText() | env(given.at(0), given.at(1)).isText()
  configure(key, defaults): code
  redisSettings(connection): code
  redisPrefix(connection): code
  # The class that a name stands for where the router is called, and a router for the routes of that call.
  controller(call, named): code
  groupOf(call): code
  service(key): code
  bind(key, definition): code
  below(folder, path): if(path, joinPaths([folder.absolute(), path]), folder.absolute())
  jobOf(job):
    returns: if(name.is('call'), language::target(job), language::action(job, 'handle') | job.isLibrary().name() | job)

  # Options may be chained after the call, so the routes are added when everything has been seen.
  declare(names, class, options):
    when: [names, class]
    run: serve(remember(this, 'group', groupOf(this)), names, controller(this, class), options, allRemembered('resources', 'verbs'))
  serve(group, names, class, options, verbs):
    phase: finish
    each: {action: resourceActions}
    let:
      called: action.at(0)
      # Laravel loads routes after its providers have booted, so verbs that any of them sets count.
      renamed: flat([allRemembered('resources', 'ofProviders'), verbs]).map(it.get(action.at(3).isNot(''))).last()
      ending: (renamed | action.at(3).isNot('')).prefix('/')
      isMember: if(action.at(2), not(isSingleton()))
      shallow: option(options, 'shallow')
    when: hasAction(called, options)
    route:
      router: group
      method: action.at(1)
      path: names.choices(resourcePath(it, isMember, if(isMember, shallow), options)).suffix(ending)
      handler: language::action(class, called)
      through:
        - {use: class, kind: =controller}
        - options.isDictionary().middleware
        - allRemembered(this, 'middlewareFor').where(called.is(it.at(0))).map(it.at(1))
        - {use: unknown(), kind: =name}
    doubted: >-
      if(remembered('resources', 'registrar'), 'the subclass of `ResourceRegistrar`')
      | if(shallow.isUnknown(), 'the options of the resource')
  option(options, key):
    let: {given: "remembered(this, key) | options.get(key)"}
    returns: if(given, given)
  isSingleton(): name.shows('(?i)singleton')
  hasAction(action, options):
    let:
      isCreatable: option(options, 'creatable')
      isOffered: >-
        not(isSingleton()) | action.is('show', 'edit', 'update') | if(isCreatable, action.isNot('index'))
        | if(option(options, 'destroyable'), action.is('destroy'))
      # An API resource is one whose `only` has a default.
      only: option(options, 'only') | if(name.shows('^api'), action.isNot('create', 'edit') | [], action)
    returns: if([isOffered, action.is(only), action.isNot(option(options, 'except'))], true)
  # `a/b.c` is `a/b/{b}/c`, followed by `{c}` for a member.
  resourcePath(resource, isMember, isShallow, options):
    let:
      parts: resource.isText().isKnown().match('^(?:(.*)/)?(?:(.*)\.)?([^./]*)$')
      parents: if(not(isShallow), parts.2.split('.').map('/' + it + parameterOf(it, options)).join(''))
      whole: parts.3.prefix('/').prefix(parents).prefix(parts.1).suffix(if(isMember, parameterOf(parts.3, options)))
    returns: whole | resource.suffix(if(isMember, '/{id}'))
  parameterOf(segment, options):
    let:
      all: flat([options.isDictionary().parameters, allRemembered(this, 'parameters')])
      renamed: all.map(it.isDictionary().get(segment).isText()).last()
    returns: "'/{' + (renamed | segment.singular()).replace('-', '_') + '}'"
data:
  # The settings that the framework supplies where an application has no file for them: a text, or a variable with its
  # default.
  defaults:
    database.default: [DB_CONNECTION, sqlite]
    database.connections.sqlite.driver: sqlite
    database.connections.mysql.driver: mysql
    database.connections.mysql.host: [DB_HOST, 127.0.0.1]
    database.connections.mysql.port: [DB_PORT, '3306']
    database.connections.mysql.database: [DB_DATABASE, laravel]
    database.connections.pgsql.driver: pgsql
    database.connections.pgsql.host: [DB_HOST, 127.0.0.1]
    database.connections.pgsql.port: [DB_PORT, '5432']
    database.connections.pgsql.database: [DB_DATABASE, laravel]
    database.redis.default.host: [REDIS_HOST, 127.0.0.1]
    database.redis.default.port: [REDIS_PORT, '6379']
    queue.default: [QUEUE_CONNECTION, database]
    queue.connections.database.queue: [DB_QUEUE, default]
    queue.connections.redis.queue: [REDIS_QUEUE, default]
    queue.connections.sqs.queue: [SQS_QUEUE, default]
    queue.connections.beanstalkd.host: [BEANSTALKD_QUEUE_HOST, localhost]
    queue.connections.beanstalkd.queue: [BEANSTALKD_QUEUE, default]
    # From `vladimir-yuldashev/laravel-queue-rabbitmq`.
    queue.connections.rabbitmq.host: [RABBITMQ_HOST, 127.0.0.1]
    queue.connections.rabbitmq.port: [RABBITMQ_PORT, '5672']
    queue.connections.rabbitmq.queue: [RABBITMQ_QUEUE, default]
    filesystems.disks.s3.driver: s3
    filesystems.disks.s3.bucket: [AWS_BUCKET]
    kafka.brokers: [KAFKA_BROKERS, 'localhost:9092']
  # Each action of a resource with its methods, whether it is about one member, and the verb that ends its path.
  resourceActions:
    - [index, get, false, '']
    - [create, get, false, create]
    - [store, post, false, '']
    - [show, get, true, '']
    - [edit, get, true, edit]
    - [update, [put, patch], true, '']
    - [destroy, delete, true, '']
  folders:
    {base_path: ., basePath: ., app_path: app, path: app, config_path: config, configPath: config,
    database_path: database, databasePath: database, resource_path: resources, resourcePath: resources}
  # The option that switches a route of `Auth::routes()`, its method and path, and its controller and action.
  authRoutes:
    - [login, get, login, Login, showLoginForm]
    - [login, post, login, Login, login]
    - [logout, post, logout, Login, logout]
    - [register, get, register, Register, showRegistrationForm]
    - [register, post, register, Register, register]
    - [reset, get, password/reset, ForgotPassword, showLinkRequestForm]
    - [reset, post, password/email, ForgotPassword, sendResetLinkEmail]
    - [reset, get, 'password/reset/{token}', ResetPassword, showResetForm]
    - [reset, post, password/reset, ResetPassword, reset]
    - [confirm, get, password/confirm, ConfirmPassword, showConfirmForm]
    - [confirm, post, password/confirm, ConfirmPassword, confirm]
    - [verify, get, email/verify, Verification, show]
    - [verify, get, 'email/verify/{id}/{hash}', Verification, verify]
    - [verify, post, email/resend, Verification, resend]
rules:
  - call: Folder
    returns: below(folders.get(name), $0)
  - call: module_path
    let: {places: "['Modules/', 'modules/'] + language::known($0)"}
    returns: below(places.find(files(it + '/**/*').first()), $1)
  - call: Files.{files,allFiles,glob}
    let: {ending: "if(name.is('files'), '/*', if(name.is('glob'), '', '/**/*'))"}
    when: language::known($0)
    returns: files($0.path() + ending).map(it.absolute())
  - call: Files.directories
    returns: call(import('glob'), $0 + '/*', 'GLOB_ONLYDIR')
  - call: tap
    run: call($1, $0)
    returns: $0
  - call: Passing
    returns: if($1, call($1, $0) | unknown(), $0)
  - call: class_basename
    returns: $0.isKnown().name() | $0.isImport().name()
  - call: Strings.slug
    returns: $0.deployed().lower().replace('[^\pL\pN _-]', '').replace('[ _-]', $1 | '-') | unknown()
  - {call: Strings.plural, returns: $0.plural()}
  - {call: Strings.pluralStudly, returns: "$0.inflect('laravel-plural')"}
  - {call: Strings.singular, returns: $0.singular()}
  - {call: Strings.snake, returns: "$0.inflect('laravel-snake').replace('_', $1 | '_')"}
  - {call: Strings.kebab, returns: "$0.inflect('laravel-snake').replace('_', '-')"}
  - {call: Strings.studly, returns: $0.pascal()}
  - {call: Strings.camel, returns: $0.camel()}
  - {call: Strings.lower, returns: $0.lower()}
  - {call: Strings.upper, returns: $0.upper()}
  - call: Strings.*!{slug,plural,pluralStudly,singular,snake,kebab,studly,camel,lower,upper}
    returns: unknown()

  - member: Resource
    run: declare($name | $0, $controller | $1, $options | $2)
  - call: Registrar.{resources,apiResources,softDeletableResources,singletons,apiSingletons}
    run: $0.entries().map(declare(it.key.isText() | unknown(), it.value, $options | $1))
  - call: PendingResource.{only,except}
    run: remember(Resource, name, flat([this.arguments(), this.keywords().values()]))
  - call: PendingResource.{shallow,creatable,destroyable,parameters}
    run: remember(Resource, name, $0 | true)
  - call: PendingResource.middleware
    middleware: {on: "remembered(Resource, 'group')", use: this.arguments()}
  - call: PendingResource.withoutMiddleware
    middleware: {on: "remembered(Resource, 'group')", without: this.arguments()}
  - call: PendingResource.middlewareFor
    run: remember(Resource, name, this.arguments())
  # It is left out for some actions only.
  - call: PendingResource.withoutMiddlewareFor
    middleware: {on: "remembered(Resource, 'group')", use: {use: $1, kind: =perhaps}}
  - call: PendingResource.parameter
    run: "remember(Resource, 'parameters', dictionary([{key: $0, value: $1}]))"
  - call: ResourceVerbs
    run: remember('resources', 'verbs', $verbs | $0)
    then: {when: "this.path().shows('Provider')", run: "remember('resources', 'ofProviders', $verbs | $0)"}
  - subclass: ResourceRegistrar
    run: remember('resources', 'registrar', class)
  - call: AuthRoutes
    each: {row: authRoutes}
    let:
      class: controller(this, 'Auth\' + row.at(3) + 'Controller').isClass()
      usual: if(row.at(0).is('confirm'), class, row.at(0).isNot('verify'))
    when: $0.isDictionary().get(row.at(0)) | usual
    run: new(Router).callMethod(row.at(1), row.at(2), [class | unknown(), row.at(4)])

  # A frequency is a chain of calls, so a task is stated when everything has been seen.
  - member: Task
    then:
      phase: finish
      let: {job: $0 | this.keywords().first(), frequency: "this.assigned('frequency')"}
      # `Artisan::command` defines a command, which is scheduled only if it is given a frequency.
      when: [job, frequency | not(this.isA(ClosureCommand))]
      schedules: {job: jobOf(job), schedule: frequency | 'everyMinute'}
  - call: Scheduled.*
    when: >-
      name.shows('^(every|hourly|daily|twice|weekly|monthly|quarterly|yearly)|^(cron|at|between|lastDayOfMonth)$')
      | name.shows('^((week|mon|tues|wednes|thurs|fri|satur|sun)?days|weekends)$')
    let: {words: "flat([Task.assigned('frequency'), name.isNot('cron'), this.arguments(), this.keywords().values()])"}
    run: set(Task, 'frequency', words.map(it.isText() | it.isNumber() | unknown('time')).join(' ').byDefault())
