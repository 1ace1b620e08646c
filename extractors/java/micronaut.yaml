format: 1
id: micronaut-java@v1
libraries: [io.micronaut.http, io.micronaut.core, io.micronaut.runtime]
routes: {syntax: slim}
types:
  Controller: [io.micronaut.http.annotation.Controller()]
  Verb: ["io.micronaut.http.annotation.{Get,Post,Put,Patch,Delete,Head,Options,Trace}()"]
functions:
  # A URI template without its query. `{/id}` is optional, and `{+path}` takes the rest.
  pattern(template): >-
    settings::expand(template).replace('\{[?&#;][^}]*\}|\?.*', '').replace('\{/(\w+):\.[*+]\}', '[/{wildcard}]')
    .replace('\{\+\w+\}|\{\w+:\.[*+]\}', '{wildcard}').replace('\{([/.])(\w+)[^}]*\}', '[${1}{${2}}]')
  written(mark): "[mark.$value, mark.$uri, mark.$uris].flat()"
  pathsOf(mark): if(written(mark).first(), pattern(written(mark)), '')
rules:
  - decorator: Controller
    on: class
    unless: class.isAbstract()
    doubted: settings::unread()
    let: {router: "group(group(application(), settings::property('micronaut.server.context-path')), pathsOf(this))"}
    then:
      each: {member: annotations::members(class)}
      then:
        each: {mark: member.decorators(Verb)}
        at: if(mark.path().is(member.method.path()), mark, member.method)
        route: {router: router, method: mark.name(), path: pathsOf(mark), handler: member.method, through: "web-guards::marksOf(member, class)"}
