format: 1
id: flask-py@v3
libraries: [flask, quart, apiflask, flask-smorest, flask-openapi3]
# Rust keeps `app.config`, which the Rust of other packs reads.
code: flask
routes: {syntax: angle, application: App}
types:
  Package: [flask, "flask.{app,blueprints,globals,views}", quart, quart.views]
  AppClass: ["Package.{Flask,Quart}", apiflask.APIFlask, flask_openapi3.OpenAPI, flask_api.FlaskAPI]
  BlueprintClass: [Package.Blueprint, flask_smorest.Blueprint, apiflask.APIBlueprint, flask_openapi3.APIBlueprint]
  App: [AppClass()]
  Router: [App, BlueprintClass()]
  View: ["Package.{View,MethodView}", flask-rest::Resource]
  Config: []
functions:
  setting(name): code
  applications(): allRemembered('flask', 'applications')
  # `get` and its like call `route`, which calls `add_url_rule`. A subclass may override either.
  decorate(router, made, view):
    let:
      isShorthand: made.name().isNot('route')
      options: "if(isShorthand, merge(made.keywords(), {methods: [made.name().upper()]}), made.keywords())"
      rule: made.$0 | made.$rule
      added: >-
        router.addThrough('add_url_rule', it.apply([rule | unknown(), made.$endpoint | '', view], options.without('rule', 'endpoint')),
        add(router, rule, view, options))
    at: made
    run: if(isShorthand, router.addThrough('route', it.apply(made.arguments(), options).call(view), added), added)
  add(router, rule, view, options):
    let: {holder: view.isFunction() | view.isClass(), listed: "options.has('methods').methods | holder.member('methods').isList()"}
    when: rule
    unless: options.has('build_only').build_only | options.has('websocket').websocket
    then:
      - run: serve(router, rule, view, listed)
        doubted: if([options.isOpen(), not(listed)], 'the options of the route')
      - each: {required: "[holder.member('required_methods').isList()]"}
        run: serve(router, rule, view, required)
  # The routes of a view function or class.
  serve(router, rule, view, listed):
    let:
      methods: listed | view.isClass().field('methods')
      own: view.isClass().verbs()
      through: [{use: view, kind: =view}, "steps(router.keywords().get('decorators').reverse(), 'decorator')"]
    then:
      - each: {method: methods.flat()}
        route: {router: router, method: method, path: rule, handler: view.isClass().method(method.isKnown().lower()) | view, through: through}
      - unless: methods
        route: {router: router, method: "if(not(own.first()), 'GET')", path: rule, handler: view, through: through}
  # The prefix is that of the call, or else what the blueprint has at this moment.
  register(parent, isNested):
    each: {blueprint: "($0 | $blueprint | $blp).flat()"}
    let:
      given: keywords(this).has('url_prefix').url_prefix
      prefix: given | blueprint.assigned('url_prefix')
      # The application's own method adds each of a blueprint's routes.
      doubt: >-
        blueprint.overrides('make_setup_state') | Router.isA(App).overrides('add_url_rule')
        | if([keywords(this).isOpen(), not(prefix)], 'the options of `register_blueprint`')
    when: blueprint.isRouter()
    mount: {on: parent, router: blueprint, prefix: prefix, replaces: true}
    run:
      - doubtRouter(blueprint, doubt)
      - "if([isNested, not(given)], remember('flask', 'nested', {blueprint: blueprint, prefix: prefix}))"
rules:
  - call: AppClass
    router: {}
    run: remember('flask', 'applications', owner | this)
  # A server's command line names the factory, so no code calls it. It must run before the handlers that rely on it.
  - phase: loaded
    each: {factory: "if(dependsOn('flask', 'quart'), functionsNamed('create_app', 'make_app'))"}
    unless: applications().first()
    run: factory.invoke()
  - member: Package.current_app.*
    let: {key: name}
    returns: applications().map(it.assigned(key)).oneOf()
  # APIFlask's takes a tag and a switch before Flask's own arguments.
  - call: BlueprintClass
    router: {prefix: "if(name.is('APIBlueprint'), $7, $5) | $url_prefix"}
  - call: Router.{route,get,post,put,patch,delete}()
    when: $0
    run: decorate(Router, callee, $0)
    returns: $0
  - call: Router.add_url_rule
    run: add(Router, $0 | $rule, $2 | $view_func | unknown(), keywords(this))
  - call: Router.{register_blueprint,register_api}
    run: register(Router, not(Router.isA(App)))
  - call: flask_smorest.Api().register_blueprint
    run: register(application(), null)
  - call: Router.{before_request,before_app_request}
    middleware: {on: "if(name.is('before_request'), Router, applications().oneOf())", use: $0, kind: =before}
  - call: View.as_view
    returns: owner
  - call: werkzeug.middleware.dispatcher.DispatcherMiddleware
    each: {mounted: "[($1 | $mounts).entries(), {key: '', value: $0 | $app}].flat()"}
    let: {inner: mounted.value}
    when: mounted.key.isKnown()
    mount: {on: application(), router: "if(inner.isLibrary().name().is('wsgi_app'), inner.receiver(), inner)", prefix: mounted.key}
  # An application may change each path with its class of rules, or with middleware that is given a prefix.
  - phase: finish
    each: {app: applications()}
    run:
      - >-
        if((app.assigned('url_rule_class') | app.isInstance().field('url_rule_class')).overrides('__init__'),
        doubtRouter(app, 'the option `url_rule_class`'))
      - >-
        if(app.assigned('wsgi_app').isInstance().values().find(it.isText().byDefault().shows('^/')),
        doubtRouter(app, 'the middleware that is given a path'))
  # Flask reads a nested blueprint's prefix only when the outermost one is registered.
  - phase: finish
    each: {nested: "allRemembered('flask', 'nested')"}
    when: nested.blueprint.assigned('url_prefix').isNot(nested.prefix | false)
    run: doubtRouter(nested.blueprint, 'the `url_prefix` that is assigned later')
