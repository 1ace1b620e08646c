format: 1
id: nats-ts@v1
libraries: [nats, "@nats-io/transport-node", "@nats-io/jetstream"]
technology: nats
broker: Connection
types:
  Package: [nats, "'nats.ws'", ts-nats, "@nats-io/transport-node", "@nats-io/nats-core", "@nats-io/jetstream"]
  Connection: ["Package.{connect,wsconnect,NatsConnection,Client}()"]
  JetStream: [Connection.jetstream(), "Package.{jetstream,JetStreamClient}()"]
  Manager: [Connection.jetstreamManager(), JetStream.jetstreamManager(), "Package.{jetstreamManager,JetStreamManager}()"]
  Client: [Connection, JetStream]
rules:
  - call: Package.{connect,wsconnect}
    connects: {address: $0}
  - call: Client.publish
    publishes: {subject: $0, payload: $1}
  - call: Connection.{request,requestMany,requestOne}
    requests: {subject: $0, payload: $1}
  - call: Client.{subscribe,pullSubscribe}
    listens: {subject: $0, handler: $1.callback|$last}
  - call: Manager.consumers.add
    listens: {subject: $1.filter_subject|$1.filter_subjects}
