format: 1
id: http-interfaces-java@v1
# Interfaces whose methods a library turns into requests.
libraries:
  - feign
  - retrofit2
  - retrofit2.http
  - io.github.openfeign:feign-core
  - org.springframework.cloud:spring-cloud-starter-openfeign
  - org.eclipse.microprofile.rest
types:
  Feign: [org.springframework.cloud.openfeign.FeignClient(), org.springframework.cloud.netflix.feign.FeignClient()]
  RestClient: [org.eclipse.microprofile.rest.client.inject.RegisterRestClient()]
  Micronaut: [io.micronaut.http.client.annotation.Client()]
  Line: [feign.RequestLine()]
  Retrofit: ["retrofit2.http.{GET,POST,PUT,PATCH,DELETE,HEAD,OPTIONS,HTTP}()"]
  FeignBuilder: [feign.Feign.builder(), feign.hystrix.HystrixFeign.builder(), feign.Feign.Builder(), FeignBuilder.*()]
  Factory:
    - retrofit2.Retrofit.Builder()
    - retrofit2.Retrofit()
    - org.springframework.web.service.invoker.HttpServiceProxyFactory.{builder,builderFor}()
    - org.springframework.web.service.invoker.HttpServiceProxyFactory()
    - org.eclipse.microprofile.rest.client.RestClientBuilder.newBuilder()
    - io.quarkus.rest.client.reactive.QuarkusRestClientBuilder.newBuilder()
    - Factory.*()
  Adapter:
    - org.springframework.web.client.support.{RestClientAdapter,RestTemplateAdapter}.create()
    - org.springframework.web.reactive.function.client.support.WebClientAdapter.{create,forClient}()
  Body: [jackson::Body, retrofit2.http.Body()]
functions:
  # The interface that is called may be above the one that names the service.
  marks(class): "{decorators: [annotations::inherited(class).decorators, class.subclasses().where(it.isAbstract()).map(it.decorators())].flat()}"
  withScheme(url): if(url.isKnown().shows('^[\w.-]+(:\d+)?(/|$)'), 'http://' + url, url)
  filled(text):
    let: {value: settings::expand(text)}
    returns: value.where(not(it.replace('(?s).+', 'x').shows('^$'))).first()
  feignBase(mark):
    let: {name: filled(mark.$name | mark.$value | mark.$serviceId)}
    returns: >-
      (withScheme(filled(mark.$url)) | settings::property('spring.cloud.openfeign.client.config.' + (mark.$contextId | name) + '.url') | withScheme(name) | unknown('service'))
      .suffix('/' + filled(mark.$path).replace('^/', ''))
  qualified(class): class.path().replace('^.*src/main/java/|\.java$', '').replace('/', '.')
  restBase(class, mark): >-
    ['"' + qualified(class) + '"', class.name(), mark.$configKey].map(settings::property('quarkus.rest-client.' + it + '.url') | settings::property('quarkus.rest-client.' + it + '.uri')).first()
    | [qualified(class), mark.$configKey].map(settings::property(it + '/mp-rest/url') | settings::property(it + '/mp-rest/uri')).first()
    | mark.$baseUri | settings::required('quarkus.rest-client.' + (mark.$configKey | class.name().kebab()) + '.url')
  micronautBase(mark):
    let: {target: filled(mark.$id | mark.$value), key: "'micronaut.http.services.' + target"}
    returns: >-
      (settings::property(key + '.url').isText() | settings::property(key + '.urls').flat().first().isText() | withScheme(target))
      .suffix('/' + filled(mark.$path).replace('^/', ''))
  baseOf(class):
    let: {all: marks(class)}
    returns: >-
      remembered(class, 'base') | all.decorators(Feign).map(feignBase(it)).first() | all.decorators(Micronaut).map(micronautBase(it)).first()
      | all.decorators(RestClient).map(uris::discovered(restBase(class, it))).first()
  # A dictionary with the `method` and `path` of a request.
  requestOfMethod(method, class):
    let:
      all: marks(class)
      mapping: method.decorators(spring-web::Mapping).first()
      verb: method.decorators(jax-rs::Verb).first()
      line: method.decorators(Line).first().$value.match('^(\w+)\s*(.*)')
      retrofit: method.decorators(Retrofit).first()
      micronaut: method.decorators(micronaut::Verb).first()
    returns: >-
      if([mapping, all.decorators(Feign).first() | mapping.isA(spring-web::Exchange) | remembered(class, 'base')],
      {method: spring-web::methodsOf(mapping) | 'GET', path: joined(spring-web::pathsOf(all.decorators(spring-web::Mapping).first()).first(), spring-web::pathsOf(mapping).first())})
      | if([verb, baseOf(class) | not(class.subclasses().find(not(it.isAbstract())))], {method: verb.name(), path: joined(jax-rs::pathOf(all), jax-rs::pathOf(method))})
      | if(line, {method: line.1, path: line.2})
      | if(retrofit, {method: retrofit.$method | retrofit.name(), path: retrofit.$value | retrofit.$path | unknown('url'), resolves: true})
      | if([micronaut, baseOf(class)], {method: micronaut.name(), path: micronaut::pathsOf(micronaut).first().replace('[\[\]]', '')})
  joined(start, end): if(start, if(end.isText(), uris::append(start, end), start), end | '').replace('^/$', '')
  isBody(parameter): parameter.decorators(Body).first() | if([not(parameter.decorators.find(not(jackson::isDescriptive(it)))), parameter.type.isClass()], parameter)
  make(class, base): "[remember(class, 'base', uris::text(base) | unknown('baseUrl')), class.instance()].last()"
rules:
  - call: abstract
    let:
      class: annotations::holder(owner)
      request: if(owner.decorators().first(), requestOfMethod(owner, class))
      body: this.arguments().at(owner.parameters().until(isBody(it)).count())
      base: baseOf(class) | if(not(request.path.replace('^[^/h].*', 'http').shows('^http')), unknown('baseUrl'))
    when: request
    then:
      - when: [request.resolves, uris::isPath(request.path)]
        calls: {method: request.method, url: request.path, base: base, body: body, joining: resolve}
        else:
          calls: {method: request.method, url: request.path, base: "if(request.resolves, base | unknown('baseUrl'), base)", body: body}
      - run: decoding::into(this, owner.returnType())
  - call: FeignBuilder.target
    when: $0.isClass()
    returns: make($0, $1)
  - call: Factory.{create,createClient,build}
    when: $0.isClass()
    let: {steps: receiver.chain()}
    returns: >-
      make($0, steps.map(if(it.name().is('baseUrl', 'baseUri'), it.$0) | spring-clients::baseOf(it.$0.isA(Adapter).$0)).last())
