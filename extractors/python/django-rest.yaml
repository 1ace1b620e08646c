format: 1
id: django-rest-py@v3
libraries: [djangorestframework, drf-nested-routers, drf-extensions]
# Rust fills a router's table of routes, and reads `mapping` decorators from the syntax.
code: django-rest
routes: {syntax: regex}
types:
  Routers: [rest_framework.routers, rest_framework_nested.routers, rest_framework_extensions.routers, adrf.routers]
  Nested: ["Routers.{NestedSimpleRouter,NestedDefaultRouter}()"]
  Router: [Nested, "Routers.{SimpleRouter,DefaultRouter,ExtendedSimpleRouter,ExtendedDefaultRouter}()"]
  # What drf-extensions gives for a registration, to register further ones below it.
  Item: [Router.register(), Item.register()]
  Urls: [Router.urls, Router.get_urls()]
