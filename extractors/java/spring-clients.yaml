format: 1
id: spring-clients-java@v1
types:
  TemplateBuilder: [org.springframework.boot.web.client.RestTemplateBuilder(), org.springframework.boot.restclient.RestTemplateBuilder(), "TemplateBuilder.*!{build}()"]
  Template:
    - org.springframework.web.client.{RestTemplate,RestOperations}()
    - org.springframework.security.oauth2.client.{OAuth2RestTemplate,OAuth2RestOperations}()
    - TemplateBuilder.build()
  Factory: [org.springframework.web.util.DefaultUriBuilderFactory()]
  Entity: [org.springframework.http.RequestEntity(), "org.springframework.http.RequestEntity.{get,post,put,patch,delete,head,method}()"]
  Content: [org.springframework.http.HttpEntity()]
  Built: [Entity, Built.*()]
  Clients: [org.springframework.web.reactive.function.client.WebClient, org.springframework.web.client.RestClient]
  Builder: [Clients.builder(), Clients.Builder(), Client.mutate(), "Builder.*!{build}()"]
  Client: [Clients(), Clients.create(), Builder.build()]
  Verb: ["Client.{get,post,put,patch,delete,head,options,method}()"]
  Request: [Verb, "Request.*!{retrieve,exchange,exchangeToMono,exchangeToFlux}()"]
  Discovery: ["org.springframework.cloud.client.discovery.DiscoveryClient()"]
  Instance: []
functions:
  baseOf(client):
    let: {steps: client.chain()}
    returns: >-
      remembered(client, 'base')
      | steps.map(if(it.name().is('baseUrl', 'rootUri', 'create'), it.$0) | it.$0.isA(Factory).$0).where(not(it.isA(Template))).last()
  send(client, method, url, body):
    calls: {method: method | unknown(), url: uris::text(url) | '', base: "uris::baseFor(url | '/', baseOf(client))", body: body}
  # What an `HttpEntity` holds.
  content(body): if(body.isA(Content), body.$0, body)
  isVerb(value): value.libraryPath().shows('HttpMethod')
  sendEntity(client, made):
    let: {isMade: made.name().is('RequestEntity'), given: made.arguments()}
    run: >-
      if(isMade, send(client, given.find(isVerb(it)), given.since(isVerb(it)).first() | unknown(), null),
      if(made.name().is('method'), send(client, made.$0, made.$1, null), send(client, made.name(), made.$0, null)))
rules:
  - call: Template.{getForObject,getForEntity,delete,headForHeaders,optionsForAllow}
    run: send(receiver, name.replace('For.*', ''), $0, null)
    then: {when: $1, run: "decoding::into(this, $1)"}
  - call: Template.{postForObject,postForEntity,postForLocation,put,patchForObject}
    run: send(receiver, name.replace('For.*', ''), $0, content($1))
    then: {when: $2, run: "decoding::into(this, $2)"}
  - call: Template.{exchange,execute}
    when: $3 | isVerb($1)
    run: send(receiver, $1, $0, content($2))
    then: {run: "decoding::into(this, $3)"}
    else: {run: "if($0.nearest(Entity).isCall(), sendEntity(receiver, $0.nearest(Entity)), send(receiver, null, unknown(), null))"}
  - call: Template.setUriTemplateHandler
    run: remember(receiver, 'base', $0.isCall().$0)
  - call: Request.{retrieve,exchange,exchangeToMono,exchangeToFlux}
    let:
      steps: receiver.chain(Request)
      given: steps.where(it.name().is('uri')).last().$0
      verb: receiver.nearest(Verb)
    run: >-
      send(verb.receiver(), if(verb.name().is('method'), verb.$0, verb.name()), given.isFunction().call(uris::builder(null)) | given,
      steps.where(it.name().is('body', 'bodyValue')).last().$0)
  - call: Request.retrieve().{body,bodyToMono,bodyToFlux,toEntity,toEntityList}
    run: decoding::into(receiver, $0)
  # A registry's name for a service is a host that others can call it by.
  - call: Discovery.getInstances
    returns: "[wrap($0, Instance)]"
  - call: org.springframework.cloud.client.loadbalancer.LoadBalancerClient().choose
    returns: wrap($0, Instance)
  - call: Instance.getUri
    returns: "'http://' + owner"
  - call: Instance.{getHost,getServiceId}
    returns: owner
