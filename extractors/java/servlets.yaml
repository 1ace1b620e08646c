format: 1
id: servlets-java@v1
libraries: [javax.servlet, jakarta.servlet, javax.servlet.http, jakarta.servlet.http, "javax.servlet:javax.servlet-api", "jakarta.servlet:jakarta.servlet-api"]
routes: {syntax: braces}
types:
  Servlet: [javax.servlet.annotation.WebServlet(), jakarta.servlet.annotation.WebServlet()]
  Registration: [org.springframework.boot.web.servlet.ServletRegistrationBean()]
  Context:
    - org.eclipse.jetty.servlet.{ServletContextHandler,ServletHandler}()
    - org.eclipse.jetty.ee10.servlet.ServletContextHandler()
    - org.eclipse.jetty.ee11.servlet.ServletContextHandler()
  Holder: [org.eclipse.jetty.servlet.ServletHolder(), org.eclipse.jetty.ee10.servlet.ServletHolder(), org.eclipse.jetty.ee11.servlet.ServletHolder()]
  Added: [jax-rs::Dropwizard.servlets().addServlet(), javax.servlet.ServletContext().addServlet(), jakarta.servlet.ServletContext().addServlet()]
functions:
  descriptors(): files('src/main/webapp/WEB-INF/web.xml').map(it.load())
  text(element, name): element.children(name).map(it.get('#text').replace('^\s+|\s+$', ''))
  # The servlets of `web.xml`, each with its `class`, its `paths` and its `place`.
  declared(): >-
    descriptors().children('servlet-mapping').map({place: it, paths: text(it, 'url-pattern'), class: classNamed(text(it, 'servlet-name').first())})
  classNamed(name): text(descriptors().children('servlet').find(text(it, 'servlet-name').first().is(name)), 'servlet-class').first() | name
  handlers(class): >-
    ['Get', 'Post', 'Put', 'Delete', 'Patch', 'Head', 'Options'].map(if(class.method('do' + it), {verb: it, method: class.method('do' + it)}))
  serve(servlet, paths, context):
    let: {class: servlet.class().isClass()}
    when: class
    then:
      each: {handler: "if(handlers(class).first(), handlers(class), [{verb: '*', method: class.method('service') | class}])"}
      route:
        router: group(application(), context | settings::property('quarkus.http.root-path') | spring-web::contextPath())
        method: handler.verb
        path: paths.flat().replace('\*', '{wildcard}')
        handler: handler.method
rules:
  - decorator: Servlet
    run: serve(class, $value | $urlPatterns, null)
  - phase: loaded
    each: {servlet: declared()}
    at: servlet.place
    run: serve(import(servlet.class), servlet.paths, null)
  - call: org.springframework.boot.web.servlet.ServletRegistrationBean
    when: $1
    run: serve($0, $1.., null)
  - call: Registration.{addUrlMappings,setUrlMappings}
    run: serve(receiver.$0 | remembered(receiver, 'servlet'), $0.., null)
  - call: Registration.setServlet
    run: remember(receiver, 'servlet', $0)
  - call: Added.addMapping
    run: serve(receiver.$1, $0.., null)
  - call: Context.setContextPath
    run: remember(receiver, 'path', $0)
  - call: Context.{addServlet,addServletWithMapping}
    phase: finish
    run: serve($0.isA(Holder).$last | $0, $1, remembered(receiver, 'path'))
