format: 1
id: httpx-py@v1
libraries: [httpx]
types:
  Client: ["httpx.{Client,AsyncClient}()"]
rules:
  - call: httpx.{get,post,put,patch,delete,head,options}
    calls: {method: name, url: $0|$url}
  - call: httpx.{request,stream,Request}
    calls: {method: $0|$method, url: $1|$url}
  - call: Client.{get,post,put,patch,delete,head,options}
    calls: {method: name, url: $0|$url, base: Client.$base_url}
  - call: Client.{request,stream,build_request}
    calls: {method: $0|$method, url: $1|$url, base: Client.$base_url}
