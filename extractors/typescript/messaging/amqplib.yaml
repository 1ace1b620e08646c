format: 1
id: amqplib-ts@v1
libraries: [amqplib, amqp-connection-manager]
technology: rabbitmq
broker: Connection
types:
  Package: [amqplib, amqplib/callback_api, amqp-connection-manager]
  Connection:
    - Package.{connect,Connection,ChannelModel,AmqpConnectionManager}()
    - Package.connect().<1>
  Channel:
    - Package.{Channel,ConfirmChannel,ChannelWrapper}()
    - Connection.{createChannel,createConfirmChannel}()
    - Connection.{createChannel,createConfirmChannel}().<1>
    - Channel.addSetup().<0>
rules:
  - call: Package.connect
    connects: {address: $0}
  - call: Channel.assertExchange
    declares: {exchange: $0, routing: $1}
  - member: Channel.assertExchange().exchange
    returns: receiver.$0
  - call: Channel.{bindQueue,bindExchange}
    binds: {queue: $0, exchange: $1, key: $2}
  - call: Channel.sendToQueue
    publishes: {queue: $0, payload: $1}
  - call: Channel.publish
    publishes: {exchange: $0, key: $1, payload: $2}
  - call: Channel.{consume,get}
    listens: {queue: $0, handler: $1}
