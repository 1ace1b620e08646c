format: 1
id: requests-py@v3
libraries: [requests, requests-toolbelt, requests-oauthlib, requests-cache]
types:
  Session:
    - requests.{Session,session}()
    - requests.sessions.Session()
    - requests_oauthlib.{OAuth1Session,OAuth2Session}()
    - requests_cache.CachedSession()
  Client: [requests, requests.api]
  Based: [requests_toolbelt.sessions.BaseUrlSession()]
functions:
  send(method, url):
    let: {sessions: "[this.chain(Session), this.chain(httpx::Session)].flat().reverse()"}
    calls:
      {method: method, url: url, base: "sessions.map(it.assigned('base_url') | it.$base_url).first()", body: $json|$data}
  # Each verb is a call of `request`, which a subclass may override to move its URL.
  verb():
    when: owner.isInstance().method('request')
    returns: owner.callMethod('request', name.upper(), $0 | $url)
    else: {run: "send(name, $0 | $url)"}
rules:
  - call: Client.{get,post,put,patch,delete,head,options}
    calls: {method: name, url: $0|$url, body: $json|$data}
  - call: Client.request
    calls: {method: $0|$method, url: $1|$url}
  - call: requests.Request
    calls: {method: $0|$method, url: $1|$url}
  - call: Based.{get,post,put,patch,delete,head,options}
    calls: {method: name, url: $0|$url, base: Based.$0|Based.$base_url, joining: resolve}
  - call: Session.{get,post,put,patch,delete,head,options}
    returns: verb()
  - call: Session.request
    run: send($0 | $method, $1 | $url)
