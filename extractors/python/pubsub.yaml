format: 1
id: pubsub-py@v2
libraries: [google-cloud-pubsub]
technology: pubsub
types:
  Package: ["google.cloud.{pubsub,pubsub_v1}"]
  Client: ["Package.{PublisherClient,SubscriberClient}()"]
rules:
  - call: Client.{topic_path,subscription_path}
    returns: $1|$topic|$subscription
  - call: Client.publish
    publishes: {topic: $0|$topic, payload: $1|$data}
  - call: Client.subscribe
    listens: {queue: $0|$subscription, handler: $1|$callback}
  - call: Client.pull
    listens: {queue: $subscription|$request.subscription}
  - call: Client.create_subscription
    binds: {queue: $name|$request.name, exchange: $topic|$request.topic, filter: $request.filter}
