format: 1
id: flask-rest-py@v3
libraries: [flask-restx, flask-restplus, flask-restful]
routes: {syntax: angle}
types:
  Package: [flask_restx, flask_restplus, flask_restful, "flask_restx.{api,namespace,resource}", flask_restful_swagger_2]
  Api: [Package.Api()]
  Namespace: [Package.Namespace(), Api.namespace()]
  Holder: [Api, Namespace]
  Resource: [Package.Resource]
functions:
  routerOf(holder):
    router: {of: holder, prefix: "holder.assigned('prefix') | holder.assigned('_path')"}
    run: doubtRouter(holder, holder.overrides('_complete_url', 'ns_urls', 'path'))
    returns: holder
  attach(api):
    each: {app: "($0 | $app).choices(it.isRouter()).flat()"}
    mount: {on: app, router: api}
  nameSpace():
    let: {path: $2 | $path}
    router: {prefix: "if(not(path.isKnown().is('')), path) | $0 | $name"}
  # The decorators of an API stand before the resources of its namespaces too.
  decorate(namespace, api):
    each: {decorator: "api.keywords().get('decorators').reverse()"}
    middleware: {on: namespace, use: decorator, kind: =decorator}
  add(holder, resource, urls, methods): resource.choices(flask::serve(routerOf(holder), urls, it, methods))
rules:
  - call: Package.Api
    router: {prefix: "$prefix | if(package(this).startsWith('flask_restful'), $1)"}
    run:
      - if($url_part_order.isNot('bae'), doubtRouter(this, 'the option `url_part_order`'))
      - attach(this)
  - call: Api.init_app
    run: attach(routerOf(Holder))
  - call: Package.Namespace
    run: nameSpace()
  - call: Api.namespace
    run: nameSpace()
    then:
      - mount: {on: routerOf(receiver.nearest(Holder)), router: this}
      - run: decorate(this, receiver.nearest(Holder))
  - call: Api.add_namespace
    let: {path: $1 | $path}
    mount: {on: routerOf(Holder), router: $0 | $ns, prefix: "if(not(path.isKnown().is('')), path)", replaces: true}
    run: decorate($0 | $ns, Holder)
  - call: Holder.add_resource
    run: add(Holder, $0, $1.., $methods)
  - call: Holder.{route,resource}()
    let: {made: callee, holder: callee.receiver()}
    when: $0
    at: made
    run: >-
      holder.addThrough('add_resource', it.apply([$0, made.arguments()].flat(), made.keywords()),
      add(holder, $0, made.arguments(), made.$methods))
    returns: $0
  - call: flask_restful_swagger.swagger.docs
    returns: $0
