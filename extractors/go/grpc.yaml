format: 1
id: grpc-go@v1
libraries: [google.golang.org/grpc, github.com/grpc-ecosystem/grpc-gateway]
# Rust reads the `.proto` files, and the language has no statement for a gRPC method.
code: grpc
routes: {syntax: braces, application: Gateway}
types:
  Connection: ["google.golang.org/grpc.{Dial,DialContext,NewClient,ClientConn,ClientConnInterface}()"]
  Server: ["google.golang.org/grpc.{NewServer,Server,ServiceRegistrar}()"]
  Gateway: ["github.com/grpc-ecosystem/grpc-gateway/runtime.{NewServeMux,ServeMux}()"]
  # A function of a file that a build writes, or of a module without a rule.
  Generated: [unread.*, untyped.*]
  Stub: []
functions:
  host(target): target.choices(it.isText().replace('^(dns|passthrough|xds)://[^/]*/', '') | it)
  target(connection): connection.choices(host(if(it.isA(Connection).isCall(), if(it.name().is('DialContext'), it.$1, it.$0))))
  # `{name=shelves/*}` stands for the segments after its equals sign.
  transcode(mux, method, template, handler):
    let: {path: "template.rewrite('\\{([\\w.]+)(?:=([^}]*))?\\}', (it.2 | '*').replace('\\*+', '{' + it.1.replace('\\.', '_') + '}'))"}
    route: {router: mux, method: method, path: path, handler: handler}
  missServer():
    misses: {facts: endpoints, because: the server that is registered here}
  missRoutes():
    misses: {facts: endpoints, because: "the gateway's routes, as no `.proto` file here gives them"}
rules:
  - call: github.com/grpc-ecosystem/grpc-gateway/runtime.NewServeMux
    run: http::made(this)
  - call: Gateway.HandlePath
    run: transcode(receiver, $0, $1, $2)
