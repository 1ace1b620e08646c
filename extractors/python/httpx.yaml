format: 1
id: httpx-py@v3
libraries: [httpx]
types:
  Session: ["httpx.{Client,AsyncClient}()"]
rules:
  - call: httpx.{get,post,put,patch,delete,head,options}
    calls: {method: name, url: $0|$url, body: $json|$data}
  - call: httpx.{request,stream,Request}
    calls: {method: $0|$method, url: $1|$url}
  - call: Session.{get,post,put,patch,delete,head,options}
    returns: requests::verb()
  - call: Session.{request,stream,build_request}
    run: requests::send($0 | $method, $1 | $url)
