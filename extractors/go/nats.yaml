format: 1
id: nats-go@v1
libraries: [github.com/nats-io/nats.go, github.com/nats-io/stan.go]
technology: nats
broker: Connection.$0 | Jet.$0
types:
  Package: ["'github.com/nats-io/nats.go'"]
  Connection: ["Package.{Connect,Conn}()"]
  Messenger:
    - Connection
    - Connection.JetStream()
    - Package.{JetStreamContext,JetStream,NewEncodedConn,EncodedConn}()
    - "'github.com/nats-io/stan.go'.{Connect,Conn}()"
  JetPackage: [github.com/nats-io/nats.go/jetstream]
  Jet: ["JetPackage.{New,JetStream}()"]
  Stream: ["Jet.{Stream,CreateStream,CreateOrUpdateStream}()", JetPackage.Stream()]
  Consumer:
    - Jet.{CreateConsumer,CreateOrUpdateConsumer,CreatePushConsumer,CreateOrUpdatePushConsumer,OrderedConsumer,Consumer}()
    - Stream.{CreateConsumer,CreateOrUpdateConsumer,CreatePushConsumer,CreateOrUpdatePushConsumer,OrderedConsumer,Consumer}()
    - JetPackage.Consumer()
rules:
  - call: Package.Connect
    connects: {address: $0}
  - member: Package.DefaultURL
    returns: =nats://127.0.0.1:4222
  - call: Package.NewMsg
    run: this.set('Subject', $0)
  - call: Messenger.{Publish,PublishAsync}
    publishes: {subject: $0, payload: $1}
  - call: Messenger.{PublishMsg,PublishMsgAsync}
    publishes: {subject: $0.Subject | unknown(), payload: "$0.assigned('Data')"}
  - call: Messenger.{Request,PublishRequest}
    requests: {subject: $0, payload: "if(name.is('Request'), $1, $2)"}
  - call: Messenger.RequestWithContext
    requests: {subject: $1, payload: $2}
  - call: Messenger.{RequestMsg,RequestMsgWithContext}
    requests: {subject: "if(name.is('RequestMsg'), $0, $1).Subject"}
  - call: Messenger.{Subscribe,SubscribeSync,ChanSubscribe,PullSubscribe,QueueSubscribe,QueueSubscribeSync,ChanQueueSubscribe,QueueSubscribeSyncWithChan}
    listens: {subject: $0, handler: $1.isFunction() | $2.isFunction()}
  - call: Jet.{Publish,PublishMsg}
    publishes: {subject: "if(name.is('Publish'), $1, $1.Subject)", payload: "if(name.is('Publish'), $2)"}
  - call: Jet.{PublishAsync,PublishMsgAsync}
    publishes: {subject: "if(name.is('PublishAsync'), $0, $0.Subject)", payload: "if(name.is('PublishAsync'), $1)"}
  # Without a filter, a consumer takes all the subjects of its stream.
  - call: Consumer.{Consume,Messages,Fetch,FetchNoWait,FetchBytes,Next}
    let: {settings: Consumer.$last}
    listens:
      subject: settings.assigned('FilterSubject') | settings.assigned('FilterSubjects') | Stream.$1.assigned('Subjects') | unknown()
      handler: $0.isFunction()
