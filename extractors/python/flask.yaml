format: 1
id: flask-py@v1
libraries: [flask, quart, apiflask, flask-smorest, flask-openapi3]
routes: {syntax: angle, application: App}
types:
  Package: [flask, "flask.{app,blueprints,globals,views}", quart, quart.views]
  AppClass: ["Package.{Flask,Quart}", apiflask.APIFlask, flask_openapi3.OpenAPI, flask_api.FlaskAPI]
  BlueprintClass: [Package.Blueprint, flask_smorest.Blueprint, apiflask.APIBlueprint, flask_openapi3.APIBlueprint]
  App: [AppClass()]
  Router: [App, BlueprintClass()]
  View: ["Package.{View,MethodView}", flask-rest::Resource]
  Config: []
rules:
  - call: BlueprintClass
    router: {prefix: $url_prefix}
  - call: Router.{get,post,put,patch,delete}()
    route: {router: Router, method: name, path: callee.$0|callee.$rule, handler: $0}
    returns: $0
  - call: Router.{register_blueprint,register_api}
    mount: {on: Router, router: $0|$blueprint, prefix: $url_prefix, replaces: true}
  - call: View.as_view
    returns: owner
