format: 1
id: slim-php@v1
libraries: [slim/slim, php-di/slim-bridge]
routes: {syntax: slim, application: App, glued: true}
types:
  Factory: [Slim\Factory\AppFactory, DI\Bridge\Slim\Bridge]
  App: [Slim\App(), DI\Bridge\Slim\App(), "Factory.{create,createFromContainer}()"]
  Group: [Slim\Routing\RouteCollectorProxy(), Slim\Interfaces\RouteCollectorProxyInterface()]
  Router: [App, Group]
