format: 1
id: redis-go@v1
libraries: [github.com/redis/go-redis, github.com/go-redis/redis, github.com/gomodule/redigo, github.com/hibiken/asynq]
technology: redis
broker: addressOf(Client.$0 | Tasks.$0) | Redigo.$1
types:
  Package: [github.com/redis/go-redis, github.com/go-redis/redis]
  Client: ["Package.{NewClient,NewClusterClient,NewFailoverClient,NewUniversalClient,Client,ClusterClient,UniversalClient,Cmdable}()"]
  Commands: [Client, "Client.{Pipeline,TxPipeline,WithContext}()", "Client.{Pipelined,TxPipelined}().<0>", Package.Pipeliner()]
  Subscriber: [Client, "Client.{Subscribe,PSubscribe,SSubscribe}()", Package.PubSub()]
  RedigoPackage: [github.com/gomodule/redigo/redis]
  Redigo: ["RedigoPackage.{Dial,Conn}()", "RedigoPackage.{Pool,NewPool}().{Get,GetContext}()"]
  Asynq: [github.com/hibiken/asynq]
  Tasks: ["Asynq.{NewClient,Client}()"]
functions:
  addressOf(options): >-
    options.isCall().name().is('ParseURL').if(options.$0)
    | address(options.assigned('Addr') | options.assigned('Addrs'), null, options.assigned('DB'))
rules:
  - call: Package.{NewClient,NewClusterClient,NewFailoverClient,NewUniversalClient}
    connects: {address: addressOf($0) | unknown()}
  - call: Commands.{Publish,SPublish}
    publishes: {topic: "this.arguments().at(-2)", payload: $last}
  - call: Subscriber.{Subscribe,PSubscribe,SSubscribe}
    each: {topic: "if($0.isText(), $0.., $1..)"}
    listens: {topic: topic, literal: "name.isNot('PSubscribe')"}
  - call: Commands.XAdd
    publishes: {stream: $last.Stream, payload: "$last.assigned('Values')"}
  # The names of the streams are followed by as many ids.
  - call: Commands.{XRead,XReadGroup}
    each: {stream: $last.Streams}
    unless: stream.shows('^([>$+]|\d+(-\d+)?)$')
    listens: {stream: stream, literal: true}
  - call: Commands.{XGroupCreate,XGroupCreateMkStream}
    declares: {stream: "this.arguments().at(-3)"}

  - call: RedigoPackage.Dial
    connects: {address: $1}
  - call: Redigo.{Do,Send}
    when: $0.isKnown().upper().is('PUBLISH')
    publishes: {topic: $1, payload: $2}
  - call: RedigoPackage.PubSubConn().{Subscribe,PSubscribe}
    listens: {topic: $0.., literal: "name.is('Subscribe')"}

  - call: Tasks.{Enqueue,EnqueueContext}
    let:
      task: if(name.is('Enqueue'), $0, $1)
      options: "[task.arguments(), $0..].flat()"
    publishes:
      queue: options.where(it.isCall().name().is('Queue')).last().$0 | 'default'
      job: task.$0
      payload: task.$1
  - call: Asynq.NewServer
    run: remember('asynq', 'server', this)
  - call: Asynq.{NewServeMux,ServeMux}().{Handle,HandleFunc}
    let: {server: "remembered('asynq', 'server')"}
    listens:
      queue: server.$1.assigned('Queues').keys() | 'default'
      job: $0
      handler: $1.isFunction() | $1.member('ProcessTask')
      broker: addressOf(server.$0)
