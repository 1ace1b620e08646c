format: 1
id: amqp-go@v1
libraries: [github.com/rabbitmq/amqp091-go, github.com/streadway/amqp]
technology: rabbitmq
broker: Connection.$0
types:
  Package: [github.com/rabbitmq/amqp091-go, github.com/streadway/amqp]
  Connection: ["Package.{Connection,Dial,DialTLS,DialConfig,DialTLS_ExternalAuth}()"]
  Channel: [Connection.Channel(), Package.Channel()]
  Message: [Package.Publishing()]
functions:
  publish(given):
    let: {message: given.at(4)}
    publishes: {exchange: given.at(0), key: given.at(1), payload: "message.assigned('Body')", headers: "message.assigned('Headers')"}
rules:
  - call: Package.{Dial,DialTLS,DialConfig,DialTLS_ExternalAuth}
    connects: {address: $0}
  - member: Package.{ExchangeDirect,ExchangeFanout,ExchangeTopic,ExchangeHeaders}
    returns: name.removePrefix('Exchange').lower()
  - call: Channel.ExchangeDeclare
    declares: {exchange: $0, routing: $1}
    then: {when: $4.isKnown(), declares: {exchange: $0, private: true}}
  - call: Channel.{QueueDeclare,QueueDeclarePassive}
    let: {queue: queueNamed($0)}
    declares: {queue: queue, private: $3.isKnown()}
    returns: {Name: queue}
  - call: Channel.QueueBind
    binds: {kind: queue-as-key, queue: $0, key: $1, exchange: $2, arguments: $4}
  - call: Channel.ExchangeBind
    binds: {kind: exchange, queue: $0, key: $1, exchange: $2, arguments: $4}
  - call: Channel.{Publish,PublishWithDeferredConfirm}
    run: publish($0..)
  - call: Channel.{PublishWithContext,PublishWithDeferredConfirmWithContext}
    run: publish($1..)
  - call: Channel.{Consume,Get}
    listens: {queue: $0}
  - call: Channel.ConsumeWithContext
    listens: {queue: $1}
