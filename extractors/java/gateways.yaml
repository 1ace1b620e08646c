format: 1
id: gateways-java@v1
# A route of a gateway is an endpoint, and a call of the service behind it.
libraries:
  - org.springframework.cloud:spring-cloud-starter-gateway
  - org.springframework.cloud:spring-cloud-starter-netflix-zuul
routes: {syntax: braces}
types:
  Locator: [org.springframework.cloud.gateway.route.builder.RouteLocatorBuilder().routes(), Locator.route()]
  Route: [Locator.route().<0>, org.springframework.cloud.gateway.route.builder.PredicateSpec(), "Route.*!{uri}()"]
  Filters: [Filters.*()]
  Mvc: [org.springframework.cloud.gateway.server.mvc.handler.GatewayRouterFunctions.route()]
data:
  sections:
    - spring.cloud.gateway
    - spring.cloud.gateway.server.webflux
    - spring.cloud.gateway.mvc
    - spring.cloud.gateway.server.webmvc
functions:
  pass(methods, path, target, forwarded):
    # Where the deployment decides the target, it decides the route.
    route: {router: "spring-web::root()", method: methods, path: "if(target.shows('.'), path, unknown('route').withDefault(path))"}
    then:
      let: {base: "target.replace('^lb:(\\w+:)?//', 'http://')"}
      unless: target.byDefault().shows('^(forward|no):')
      calls: {method: methods, url: "forwarded | unknown('path')", base: base}
      run: forwards(start(path), uris::append(base, start(forwarded)))
  start(path): path.shows('^[^{]*\{wildcard\}$').removeSuffix('{wildcard}')
  # Spring Cloud Gateway takes only the host of the target.
  serve(predicates, filters, target):
    each: {path: "spring-web::pattern(predicates.where(it.name.is('path')).map(it.given).flat().oneOf() | '/**')"}
    let: {methods: "predicates.find(it.name.is('method')).given"}
    run: pass(methods | '*', path, uris::text(target).replace('^([\w:]+://[^/]+)/.*', '${1}'), filtered(filters, path))
  filtered(filters, path):
    let: {filter: filters.first(), first: filter.given.first()}
    when: filter
    returns: >-
      filtered(filters.slice(1), if(filter.name.is('stripprefix'), path.replace('^(/+[^/]*){0,' + (first | '1') + '}', '').replace('^$', '/'),
      if(filter.name.is('prefixpath'), first + path,
      if(filter.name.is('setpath'), first,
      if(filter.name.is('rewritepath'), path.replace(first, filter.given.at(1).replace('\\', '')), path)))))
    else: {returns: path}
  # `Name=a,b`, or a dictionary with `name` and `args`.
  entry(written):
    let: {short: "plain(written.isText()).match('^(\\w+)=?(.*)')"}
    returns:
      name: (short.1 | plain(written.name)).lower()
      given: >-
        (short.2.split(',') | if(written.args.regexp, [plain(written.args.regexp), plain(written.args.replacement)])
        | written.args.values().flat().map(plain(it.isText()).split(','))).flat().trim(' ')
  # What another profile may change is one hole, with the whole text as its default.
  plain(text): if(text.shows('.'), text, text.byDefault())
  called(steps): "steps.map({name: it.name().lower(), given: it.arguments().flat().where(not(it.is(true, false)))})"
  zuul(id, route):
    let:
      key: "'zuul.routes[' + id + '].'"
      path: spring-web::pattern('/' + plain(route.isText() | route.path | id + '/**').replace('^/', ''))
      prefix: settings::property('zuul.prefix')
      own: if(settings::property(key + 'strip-prefix').is('false'), path, path.replace('^[^{]*/\{', '/{'))
    run: >-
      pass('*', path.prefix(prefix), route.isDictionary().url | 'http://' + (settings::property(key + 'service-id') | id),
      own.prefix(if(settings::property('zuul.strip-prefix').is('false'), prefix)))
rules:
  - phase: loaded
    each: {section: sections}
    then:
      - each: {route: "settings::property(section + '.routes')"}
        at: route
        when: route.uri
        run: serve(route.predicates.map(entry(it)), [settings::property(section + '.default-filters'), route.filters].flat().map(entry(it)), route.uri)
      - when: settings::property(section + '.discovery.locator.enabled').is('true')
        at: settings::place(section + '.discovery.locator.enabled')
        misses: {facts: calls, because: the routes that the gateway makes for each registered service}
  - phase: loaded
    each: {route: settings::property('zuul.routes').isDictionary().entries()}
    at: settings::place('zuul.routes[' + route.key + ']')
    run: zuul(route.key, route.value)
  - decorator: org.springframework.cloud.netflix.zuul.EnableZuulProxy
    unless: settings::property('zuul.ignored-services').flat().find(it.byDefault().shows('^\*$'))
    misses: {facts: calls, because: the routes that Zuul makes for each registered service}
  - call: Route.uri
    let: {steps: receiver.chain(Route).where(it.isCall())}
    run: serve(called(steps), called(steps.where(it.name().is('filters')).map(it.$0.call(new(Filters)).chain()).flat()), $0)
  - member: Mvc
    misses: {facts: calls, because: the routes of `GatewayRouterFunctions`}
