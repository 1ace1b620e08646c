format: 1
id: fastapi-py@v1
libraries: [fastapi, fastapi-utils, fastapi-restful]
routes: {syntax: braces, application: App, glued: true}
types:
  AppClass: [fastapi.FastAPI, fastapi.applications.FastAPI, fastapi_offline.FastAPIOffline]
  RouterClass:
    - fastapi.APIRouter
    - fastapi.routing.APIRouter
    - fastapi_utils.inferring_router.InferringRouter
    - fastapi_restful.inferring_router.InferringRouter
  App: [AppClass()]
  Router: [App, RouterClass()]
  Request:
    - fastapi.{Request,WebSocket}()
    - fastapi.requests.Request()
    - starlette.requests.{Request,HTTPConnection}()
rules:
  - call: RouterClass
    router: {prefix: $prefix}
  - call: Router.{get,post,put,patch,delete,head,options,trace}()
    route: {router: Router, method: name, path: callee.$0|callee.$path, handler: $0}
    returns: $0
  - call: Router.api_route()
    route: {router: Router, method: callee.$methods|=GET, path: callee.$0|callee.$path, handler: $0}
    returns: $0
  - call: Router.add_api_route
    route: {router: Router, method: $methods|=GET, path: $0|$path, handler: $1|$endpoint}
  - call: Router.include_router
    mount: {on: Router, router: $0|$router, prefix: $prefix}
  - member: Router.prefix
    returns: Router.$prefix|=
