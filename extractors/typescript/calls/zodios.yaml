format: 1
id: zodios-ts@v1
libraries: ["@zodios/core"]
types:
  Client: ["@zodios/core.Zodios()"]
functions:
  send(method, path, body):
    calls:
      method: method
      url: path.rewrite(':([A-Za-z_]\w*)', unknown(it.1))
      base: Client.$0.isText()
      body: if(method.is('post', 'put', 'patch'), body)
    returns: unknown()
rules:
  - call: "@zodios/core.{makeApi,makeEndpoint}"
    returns: $0
  - call: Client.{get,post,put,patch,delete}
    returns: send(name, $0, $1)
  # Any other method is the alias of an endpoint.
  - call: Client.*!{get,post,put,patch,delete,use,eject,request}
    let: {alias: name, endpoint: "(Client.$1.isList() | Client.$0.isList()).find(it.isDictionary().alias.isText().is(alias))"}
    returns: if(endpoint, send(endpoint.method, endpoint.path, $0))
    then:
      unless: endpoint
      misses: {facts: calls, because: an alias of a Zodios client}
