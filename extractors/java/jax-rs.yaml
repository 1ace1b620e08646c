format: 1
id: jax-rs-java@v1
libraries: [javax.ws.rs, jakarta.ws.rs, org.glassfish.jersey, org.jboss.resteasy, io.dropwizard.jersey, io.dropwizard.setup, io.dropwizard.core, io.dropwizard:dropwizard-core]
routes: {syntax: braces}
types:
  Rs: [javax.ws.rs, jakarta.ws.rs]
  Path: [Rs.Path()]
  Verb: ["Rs.{GET,POST,PUT,PATCH,DELETE,HEAD,OPTIONS}()", io.dropwizard.jersey.PATCH()]
  Root: [Rs.ApplicationPath()]
  Dropwizard: [io.dropwizard.setup.Environment(), io.dropwizard.core.setup.Environment()]
  Servlet: [org.glassfish.jersey.servlet.ServletContainer, org.jboss.resteasy.plugins.server.servlet.HttpServletDispatcher]
  Container: [Servlet, Servlet()]
functions:
  uses(regex): annotations::libraries().shows(regex)
  # Dropwizard is told its file when it starts.
  servers(): >-
    if(uses('io\.dropwizard(:dropwizard-core|\.(core\.)?setup)'),
    files('*.{yml,yaml}', '{conf,config,src/main/resources}/*.{yml,yaml}').where(not(it.shows('compose|test|^\.'))).map(it.load().server.isDictionary()))
  filled(text): settings::expand(text.replace(':-', ':'))
  stated(): >-
    settings::property('spring.jersey.application-path') | allRemembered('rs', 'path').first()
    | settings::property('quarkus.rest.path') | settings::property('quarkus.resteasy-reactive.path')
    | settings::property('quarkus.resteasy.path') | servers().map(filled(it.rootPath)).first()
    | servlets::declared().find(it.class.shows('jersey|resteasy|cxf|\.ws\.rs\.')).paths
  contextPath(): >-
    settings::property('quarkus.http.root-path') | spring-web::contextPath() | remembered('rs', 'context')
    | servers().map(filled(it.applicationContextPath) | if(it.type.is('simple'), '/application')).first()
  makeRoot():
    let:
      root: group(group(application(), contextPath()), settings::expand(stated()).replace('/?\*$', ''))
      isHosted: uses('io\.quarkus|io\.dropwizard(:dropwizard-core|\.(core\.)?setup)|spring-boot-starter-jersey|io\.helidon')
      hasSeveral: >-
        allRemembered('rs', 'path').distinct().at(1) | servers().map(it.rootPath).distinct().at(1)
        | servers().map(it.applicationContextPath).distinct().at(1)
    run: if(not(stated() | isHosted) | hasSeveral, doubtRouter(root, 'the path at which the application is served'), doubtRouter(root, settings::unread()))
    returns: remember('rs', 'root', root)
  root(): remembered('rs', 'root') | makeRoot()
  pathOf(marks): marks.decorators(Path).first().$value
  # A parameter with a regular expression may take the rest of the path.
  pattern(path): path.replace('\{\s*\w+\s*:\s*\.[*+]\s*\}$', '{wildcard}')
  serve(class, router, outer):
    each: {member: annotations::members(class)}
    let:
      verb: member.decorators(Verb).first()
      path: pattern(pathOf(member))
      marks: web-guards::marksOf(member, class)
      inner: located(member.method)
    when: verb
    at: if(verb.path().is(member.method.path()), verb, member.method)
    route: {router: router, method: verb.name(), path: path | '', handler: member.method, through: "[outer, marks]"}
    else:
      when: [path, inner.first()]
      run: "inner.map(serve(it, group(router, path), [outer, marks].flat().map(merge(it, {optional: true}))))"
      else:
        when: path
        at: member.method
        misses: {facts: endpoints, because: the class of a sub-resource}
  located(method):
    let: {declared: annotations::declaredType(method)}
    returns: >-
      [declared.isClass().where(not(it.isAbstract())).first() | invoke(method).map(it.class().isClass()).oneOf()
      | declared.isClass()].map(it)
rules:
  - subclass: io.dropwizard.Application
    run: class.instance().method('run').invoke()
  - subclass: io.dropwizard.core.Application
    run: class.instance().method('run').invoke()
  - decorator: Root
    run: remember('rs', 'path', $value)
  - call: Dropwizard.jersey().setUrlPattern
    run: remember('rs', 'path', $0)
  - call: Dropwizard.getApplicationContext().setContextPath
    run: remember('rs', 'context', $0)
  - call: servlets::Context.addServlet
    when: "[$0, $0.isCall().$last].find(it.isA(Container))"
    run: remember('rs', 'path', $1)
  - call: javax.ws.rs.container.ResourceContext().{getResource,initResource}
    returns: $0.isClass().instance() | $0
  - call: jakarta.ws.rs.container.ResourceContext().{getResource,initResource}
    returns: $0.isClass().instance() | $0
  - decorator: Path
    on: class
    phase: finish
    each: {served: "if(class.isAbstract(), class.subclasses().where(not(it.isAbstract() | it.decorators(Path).first())), [class])"}
    unless: annotations::inherited(served).decorators(http-interfaces::RestClient).first()
    run: serve(served, group(root(), $value), null)
