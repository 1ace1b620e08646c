format: 1
id: pubsub-go@v1
libraries: [cloud.google.com/go/pubsub, gocloud.dev]
technology: pubsub
types:
  Client: ["cloud.google.com/go/pubsub.{NewClient,Client}()"]
  Topic: ["Client.{Topic,Publisher,CreateTopic}()", "cloud.google.com/go/pubsub.{Topic,Publisher}()"]
  Subscription: ["Client.{Subscription,Subscriber,CreateSubscription}()", "cloud.google.com/go/pubsub.{Subscription,Subscriber}()"]
  Portable: [gocloud.dev/pubsub]
  PortableTopic: ["Portable.{OpenTopic,Topic}()"]
  PortableSubscription: ["Portable.{OpenSubscription,Subscription}()"]
data:
  schemes: {mem: in-memory, gcppubsub: pubsub, awssns: sns, awssqs: sqs, kafka: kafka, nats: nats, rabbit: rabbitmq, azuresb: azure-service-bus}
functions:
  idOf(made): made.$0.isText() | made.$1 | unknown()
  # The Go CDK names a broker and a channel by one URL. That of a Kafka subscription names a group, and then its topic.
  parts(url): url.byDefault().isKnown().match('^(?P<scheme>\w+)://(?:[^?]*[/:])?(?P<name>[^?]+)(?:.*[?&]topic=(?P<topic>[^&]+))?')
  opened(): PortableTopic.$1 | PortableSubscription.$1
  technologyOf(): schemes.get(parts(opened()).scheme) | ''
  channel():
    let: {found: parts(opened()), written: found.topic | found.name}
    returns: if(opened().isKnown(), written, unknown('topic').withDefault(written)) | unknown()
rules:
  - call: Topic.Publish
    publishes: {topic: idOf(Topic), payload: "$1.assigned('Data')"}
  - call: Subscription.Receive
    listens: {queue: idOf(Subscription), handler: $1}
  - call: Client.CreateSubscription
    binds: {queue: $1, exchange: "idOf($2.assigned('Topic'))", filter: "$2.assigned('Filter')"}
  - call: PortableTopic.Send
    let: {kind: technologyOf(), payload: "$1.assigned('Body')"}
    then:
      - {when: "kind.is('sqs')", publishes: {queue: channel(), technology: sqs, payload: payload}}
      - {when: "kind.is('rabbitmq')", publishes: {exchange: channel(), technology: rabbitmq, payload: payload}}
      - {unless: "kind.is('sqs', 'rabbitmq')", publishes: {topic: channel(), technology: technologyOf(), payload: payload}}
  - call: PortableSubscription.Receive
    when: technologyOf().is('sqs', 'rabbitmq', 'pubsub')
    listens: {queue: channel(), technology: technologyOf()}
    else:
      listens: {topic: channel(), technology: technologyOf()}
