format: 1
id: nats-py@v1
libraries: [nats-py]
technology: nats
broker: Client
types:
  Client: [nats.connect(), nats.NATS(), nats.aio.client.Client()]
  Messenger: [Client, Client.jetstream(), nats.js.JetStreamContext(), nats.js.client.JetStreamContext()]
rules:
  - call: nats.connect
    connects: {address: this}
  - call: Client.connect
    connects: {address: this}
  - call: Messenger.publish
    publishes: {subject: $0|$subject, payload: $1|$payload}
  - call: Messenger.request
    requests: {subject: $0|$subject, payload: $1|$payload}
  - call: Messenger.{subscribe,pull_subscribe}
    listens: {subject: $0|$subject, handler: $cb}
