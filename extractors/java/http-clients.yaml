format: 1
id: http-clients-java@v1
libraries:
  - okhttp3
  - com.squareup.okhttp3:okhttp
  - org.apache.http
  - org.apache.hc
  - org.apache.httpcomponents:httpclient
  - org.apache.httpcomponents.client5:httpclient5
types:
  Builder: [java.net.http.HttpRequest.newBuilder(), okhttp3.Request.Builder()]
  Connection: [uris::Url.openConnection()]
  Methods: [org.apache.http.client.methods, org.apache.hc.client5.http.classic.methods]
  Requests: ["Methods.{HttpGet,HttpPost,HttpPut,HttpPatch,HttpDelete,HttpHead,HttpOptions}"]
  Apache:
    - Methods.RequestBuilder
    - org.apache.hc.core5.http.io.support.ClassicRequestBuilder
    - org.apache.hc.client5.http.async.methods.SimpleRequestBuilder
    - org.apache.http.client.fluent.Request
    - org.apache.hc.client5.http.fluent.Request
  Started: ["Apache.{get,post,put,patch,delete,head,options,Get,Post,Put,Patch,Delete,Head,Options}()"]
  Pending: [Started, Pending.*()]
  Clients: [javax.ws.rs.client, jakarta.ws.rs.client]
  ClientBuilder: [Clients.ClientBuilder.newBuilder(), io.dropwizard.client.JerseyClientBuilder(), "ClientBuilder.*!{build}()"]
  Client: [Clients.Client(), Clients.ClientBuilder.newClient(), ClientBuilder.build(), "Client.{register,property}()"]
  Target: [Clients.WebTarget(), Client.target(), "Target.*!{request}()"]
  Invocation: [Target.request(), "Invocation.{accept,header,headers,cookie,property,async,rx,acceptLanguage,cacheControl}()"]
  Micronaut: ["io.micronaut.http.HttpRequest.{GET,POST,PUT,PATCH,DELETE,HEAD}()"]
functions:
  send(method, url):
    calls: {method: method, url: uris::text(url), base: "uris::baseFor(url, null)"}
  targetOf(target):
    let: {before: "targetOf(target.isCall().receiver()) | unknown('baseUrl')"}
    when: target.isA(Target).isCall()
    returns: if(target.name().is('target'), uris::discovered(uris::text(target.$0)), if(target.name().is('path'), uris::append(before, uris::part(target.$0)), before))
rules:
  - call: Builder.{uri,url}
    run: set(receiver, 'address', uris::text($0))
  - call: Builder.{GET,POST,PUT,DELETE,HEAD,get,post,put,patch,delete,head}
    run: set(receiver, 'verb', name)
  - call: Builder.method
    run: set(receiver, 'verb', $0)
  - call: Builder.*!{build}
    returns: receiver
  - call: Builder.build
    run: send(receiver.assigned('verb').choices(it | 'GET'), receiver.assigned('address') | receiver.$0 | unknown())
  - call: Connection.setRequestMethod
    run: remember(receiver, 'verb', $0)
  - call: Connection.{setDoOutput,getOutputStream}
    unless: $0.is(false)
    run: remember(receiver, 'sends', true)
  - call: uris::Url.{openConnection,openStream}
    when: receiver.isCall()
    phase: finish
    unless: uris::text(receiver).shows('^(jar|classpath|ftp):')
    run: send(allRemembered(this, 'verb').oneOf() | if(remembered(this, 'sends'), 'POST', 'GET'), receiver)
  - call: Requests
    when: $0
    run: send(name.removePrefix('Http'), $0)
  - call: Requests().{setURI,setUri}
    run: send(receiver.name().removePrefix('Http'), $0)
  - member: Started
    when: $0
    run: send(name, $0)
  - call: Pending.setUri
    run: send(Started.name, $0)
  - call: Invocation.{get,post,put,delete,head,options,method,buildGet,buildPost,buildPut,buildDelete}
    run: send(if(name.is('method'), $0, name.removePrefix('build')), targetOf(receiver.nearest(Target)) | unknown())
  - member: Micronaut
    run: send(name, $0)
