format: 1
id: angular-ts@v3
libraries: ["@angular/common", angular]
types:
  Client: ["@angular/common/http.HttpClient()", "@angular/http.Http()"]
  Request: ["@angular/common/http.HttpRequest()"]
  # The `$http` of AngularJS.
  Service: [angular.IHttpService(), global.ng.IHttpService()]
rules:
  - call: Client.{get,post,put,patch,delete,head,options}
    calls: {method: name, url: $0, body: "if(name.is('post', 'put', 'patch'), $1)"}
  - call: Client.request
    when: $1
    calls: {method: $0, url: $1}
  - call: "@angular/common/http.HttpRequest"
    calls: {method: $0, url: $1}
  - call: Service.{get,post,put,patch,delete,head}
    calls: {method: name, url: $0}
  - call: Service
    calls: {method: $0.method|=GET, url: $0.url, body: $0.data}
  - call: Request.clone
    when: $0.url
    doubts: {facts: calls, because: an interceptor that changes the URL}
  - call: "@angular/core.inject"
    returns: if($0.isCall(), unknown(), $0.instance())
  - call: "@angular/common/http.withInterceptors"
    run: $0.flat().map(it.callOpen(new(Request)))
  - parameter: $$http
    returns: new(Service)
