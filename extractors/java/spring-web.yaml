format: 1
id: spring-web-java@v1
libraries:
  - org.springframework.web
  - org.springframework.http
  - org.springframework.graphql
  - org.springframework:spring-web
  - org.springframework:spring-webmvc
  - org.springframework:spring-webflux
routes: {syntax: braces}
types:
  Web: [org.springframework.web.bind.annotation]
  Controller: [org.springframework.stereotype.Controller(), Web.RestController(), org.springframework.data.rest.webmvc.BasePathAwareController()]
  Exchange: ["org.springframework.web.service.annotation.{HttpExchange,GetExchange,PostExchange,PutExchange,PatchExchange,DeleteExchange}()"]
  Mapping: ["Web.{RequestMapping,GetMapping,PostMapping,PutMapping,PatchMapping,DeleteMapping}()", Exchange]
  Mvc: [org.springframework.web.servlet.config.annotation]
  Paths: [Mvc.PathMatchConfigurer(), org.springframework.web.reactive.config.PathMatchConfigurer(), Paths.*()]
  Choice: ["org.springframework.web.method.HandlerTypePredicate.{forAnnotation,forBasePackage,forAnyHandlerType}()"]
  Views: [Mvc.ViewControllerRegistry()]
  Fn: [org.springframework.web.reactive.function.server, org.springframework.web.servlet.function]
  Start: [Fn.RouterFunctions.route, org.springdoc.webflux.core.fn.SpringdocRouteBuilder.route, org.springdoc.webmvc.core.fn.SpringdocRouteBuilder.route]
  Routes:
    - Start()
    - Fn.RouterFunctions.{nest,resources}()
    - Fn.RouterFunctions.Builder()
    - org.springdoc.webflux.core.fn.SpringdocRouteBuilder()
  Predicate: ["Fn.RequestPredicates.{GET,POST,PUT,PATCH,DELETE,HEAD,OPTIONS,path,method,methods,accept,contentType,queryParam,param,headers,all}()", "Predicate.{and,or,negate}()"]
  Graph: [org.springframework.graphql.data.method.annotation, com.netflix.graphql.dgs]
data:
  verbs: [GET, POST, PUT, PATCH, DELETE, HEAD, OPTIONS]
functions:
  contextPath(): >-
    settings::property('server.servlet.context-path') | settings::property('server.context-path')
    | settings::property('spring.webflux.base-path')
  basePath(): "[contextPath(), settings::property('spring.mvc.servlet.path')].join('/')"
  # A server whose files were not read may give the service a context path.
  root():
    unless: remembered('web', 'root')
    run: "[remember('web', 'root', group(application(), basePath())), if(not(contextPath()), doubtRouter(remembered('web', 'root'), settings::unread()))]"
    then: {returns: "remembered('web', 'root')"}
    else: {returns: "remembered('web', 'root')"}
  # Ant's stars, and a parameter that takes the rest.
  pattern(path): path.replace('\{\*\w*\}|/?\*\*', '/{wildcard}').replace('(\{(?:[^{}]|\{[^{}]*\})*\})|\*', '${1}{}').replace('\}\{\}', '}')
  written(mark): settings::expand([mark.$value, mark.$path, mark.$url].flat()).flat()
  pathsOf(mark): if(written(mark).first(), written(mark), '')
  methodsOf(mark): mark.name().match('^(Get|Post|Put|Patch|Delete)').1 | if(mark.$method.first(), mark.$method.flat())
  serve(class):
    let:
      base: annotations::inherited(class).decorators(Mapping).first()
      prefix: allRemembered('web', 'prefixes').find(not(takes(it.choice, class).is(false)))
      router: group(if(prefix, group(root(), prefix.path), root()), pattern(pathsOf(base)))
    then:
      - each: {member: annotations::members(class)}
        let: {mark: member.decorators(Mapping).first()}
        when: mark
        at: if(mark.path().is(member.method.path()), mark, member.method)
        route:
          router: router
          method: if([methodsOf(mark) | methodsOf(base)], [methodsOf(mark), methodsOf(base)].flat(), '*')
          path: pattern(pathsOf(mark))
          handler: member.method
          through: web-guards::marksOf(member, class)
        doubted: if([prefix, not(takes(prefix.choice, class))], 'which controllers `addPathPrefix` takes')
      - run: openapi-servers::serve(class, router, base)
  # Nothing if that is not known.
  takes(choice, class): >-
    if(choice.isA(Choice), if(choice.name().is('forAnyHandlerType')
    | choice.arguments().flat().find(isOn(it, class) | class.path().shows('/' + it.isText().replace('\.', '/') + '/')), true, false))
  isOn(annotation, class): class.decorators().find((it.class() | it).name().is(annotation.name()))
  # What a predicate lets through: dictionaries with `method` and `path`.
  requests(predicate):
    let: {kind: predicate.isA(Predicate).name(), other: predicate.$0}
    returns: >-
      if(not(kind), [{path: unknown('path')}]) | if(kind.is('or'), [requests(predicate.receiver()), requests(other)].flat())
      | if(kind.is('and'), requests(predicate.receiver()).map(narrowed(it, other)).flat())
      | if(kind.is(verbs), [{method: kind, path: other}]) | if(kind.is('path'), [{path: other}])
      | if(kind.is('method', 'methods'), [{method: predicate.arguments()}]) | [{}]
  narrowed(request, predicate): requests(predicate).map(merge(it, request))
  add(router, predicate, handler):
    each: {request: requests(predicate)}
    route: {router: router, method: request.method | '*', path: pattern(request.path | ''), handler: handler}
  # `inner` is a router, a function that gives one, or one that fills a builder.
  nest(outer, prefix, inner):
    let: {builder: new(Routes), isFilled: inner.isFunction().parameters().first()}
    run: if(isFilled, call(inner, builder))
    then:
      mount: {on: outer, router: "router(if(isFilled, builder, inner.isFunction().call() | inner))", prefix: pattern(prefix)}
  prefixOf(predicate): requests(predicate).map(it.path | '')
rules:
  - subclass: Mvc.{WebMvcConfigurer,WebMvcConfigurerAdapter,WebMvcConfigurationSupport}
    unless: class.isAbstract()
    run: class.instance().method('addViewControllers').invoke()
  - decorator: Controller
    on: class
    phase: finish
    unless: class.isAbstract()
    run: serve(class)
  - decorator: Mapping
    on: class
    phase: finish
    when: [not(class.isAbstract()), class.decorators(beans::Component).first(), not(class.decorators(Controller).first())]
    run: serve(class)
  - call: Paths.addPathPrefix
    run: "remember('web', 'prefixes', {path: $0, choice: $1})"
  - subclass: org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerMapping
    when: class.overrides('getMappingForMethod', 'registerHandlerMethod', 'registerMapping')
    doubts: {facts: endpoints, because: a subclass of `RequestMappingHandlerMapping`}
  - call: org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerMapping().{registerMapping,setPathPrefixes}
    misses: {facts: endpoints, because: a mapping that code registers}
  - call: Views.{addViewController,addRedirectViewController}
    route: {router: root(), method: =GET, path: pattern($0)}
  - call: Start
    when: $1
    run: add(this, $0, $1)
  - call: Fn.RouterFunctions.nest
    run: nest(this, prefixOf($0), $1)
  - call: Routes.{GET,POST,PUT,PATCH,DELETE,HEAD,OPTIONS}
    route:
      router: receiver
      method: name
      path: pattern($0.isText() | if($0.isA(Predicate), prefixOf($0)) | if($0.isFunction(), '') | unknown('path'))
      handler: this.arguments().find(it.isFunction() | it.isInstance())
  - call: Routes.{route,andRoute}
    run: add(receiver, $0, $1)
  - call: Routes.{nest,andNest}
    run: nest(receiver, prefixOf($0), $1)
  - call: Routes.path
    run: nest(receiver, $0, $1)
  - call: Routes.{add,and,andOther}
    mount: {on: receiver, router: router($0)}
  - call: Routes.{filter,before}
    middleware: {on: receiver, use: $0, kind: =function}
  - call: Routes.*
    returns: receiver
  - decorator: beans::Factory
    on: method
    mount: {on: root(), router: beans::made(target).isA(Routes).router()}
  - decorator: Graph.{QueryMapping,MutationMapping,SubscriptionMapping,DgsQuery,DgsMutation,DgsSubscription}
    resolves: {root: "name.replace('^Dgs|Mapping$', '')", field: $name | $value | $field | target.name(), handler: target}
