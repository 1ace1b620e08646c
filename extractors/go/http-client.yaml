format: 1
id: http-client-go@v1
libraries: [net/http/httputil, github.com/hashicorp/go-retryablehttp, github.com/hashicorp/go-cleanhttp]
types:
  Package: [net/http, github.com/hashicorp/go-retryablehttp]
  Client:
    - Package
    - net/http.DefaultClient
    - Package.{Client,NewClient}()
    - Client.StandardClient()
    - github.com/hashicorp/go-cleanhttp.{DefaultClient,DefaultPooledClient}()
    - golang.org/x/oauth2.NewClient()
    - golang.org/x/oauth2.Config().Client()
    - golang.org/x/oauth2/clientcredentials.Config().Client()
functions:
  send(method, url, body):
    calls: {method: method, url: url, body: encoded(body)}
  # The value behind `bytes.NewReader(json.Marshal(value))`.
  encoded(body): >-
    body.choices(if(it.isCall().name().is('NewReader', 'NewBuffer', 'NewBufferString'), encoded(it.$0))
    | if(it.isCall().name().is('Marshal'), it.$0) | unknown())
  # A proxy calls its target with any method and path.
  forwardTo(target):
    calls: {method: =all, url: "unknown('path')", base: urls::text(target) | unknown()}
rules:
  - call: Client.{Get,Head,Post,PostForm}
    run: send(name.removeSuffix('Form'), $0, $2)
  - call: Package.NewRequest
    run: send($0, $1, $2)
  - call: Package.NewRequestWithContext
    run: send($1, $2, $3)
  - call: go.opentelemetry.io/contrib/instrumentation/net/http/otelhttp.{Get,Head,Post,PostForm}
    run: send(name.removeSuffix('Form'), $1, $3)
  - call: Client.Do
    when: $0.isCall().libraryPath().is('net/http.Request()')
    run: send($0.$Method | 'GET', urls::text($0.$URL | unknown()), $0.$Body)
  - call: net/http/httputil.NewSingleHostReverseProxy
    run: forwardTo($0)
  - call: net/http/httputil.ProxyRequest().SetURL
    run: forwardTo($0)
  # A director says where a request goes by changing it.
  - call: net/http/httputil.ReverseProxy
    let: {url: "{}"}
    when: $Director
    run: ["$Director.call({URL: url})", "forwardTo('http://' + url.Host)"]
