format: 1
id: kafka-go@v1
libraries:
  - github.com/IBM/sarama
  - github.com/Shopify/sarama
  - github.com/segmentio/kafka-go
  - github.com/confluentinc/confluent-kafka-go
  - github.com/twmb/franz-go
technology: kafka
broker: Opened.$0 | Reader.$0.assigned('Brokers') | Writer.$0.assigned('Brokers') | Writer.assigned('Addr').$0 | Confluent.$0
types:
  Sarama: [github.com/IBM/sarama, github.com/Shopify/sarama]
  Opened: ["Sarama.{NewSyncProducer,NewAsyncProducer,NewConsumer,NewConsumerGroup,NewClusterAdmin}()"]
  Producer:
    - Sarama.{NewSyncProducer,NewSyncProducerFromClient,SyncProducer,NewAsyncProducer,NewAsyncProducerFromClient,AsyncProducer}()
  Consumer: ["Sarama.{NewConsumer,NewConsumerFromClient,Consumer}()"]
  Group: ["Sarama.{NewConsumerGroup,NewConsumerGroupFromClient,ConsumerGroup}()"]
  Segment: [github.com/segmentio/kafka-go]
  Reader: [Segment.NewReader()]
  Writer: ["Segment.{Writer,NewWriter}()"]
  ConfluentPackage: [github.com/confluentinc/confluent-kafka-go/kafka]
  Confluent: ["ConfluentPackage.{NewProducer,Producer,NewConsumer,Consumer}()"]
  Franz: [github.com/twmb/franz-go/pkg/kgo]
  FranzClient: ["Franz.{NewClient,Client}()"]
functions:
  option(given, wanted): given.flat().find(it.name().is(wanted))
rules:
  - call: Sarama.{NewSyncProducer,NewAsyncProducer,NewConsumer,NewConsumerGroup,NewClient}
    connects: {address: $0}
  - call: Producer.{SendMessage,SendMessages}
    each: {message: $0}
    publishes: {topic: message.Topic, payload: "message.assigned('Value')"}
  - call: Producer.Input().#send
    publishes: {topic: $0.Topic, payload: "$0.assigned('Value')"}
  - call: Consumer.ConsumePartition
    listens: {topic: $0}
  - call: Group.Consume
    listens: {topic: $1, handler: "$2.member('ConsumeClaim').isFunction()"}
  - call: Sarama.{NewClusterAdmin,NewClusterAdminFromClient,ClusterAdmin}().CreateTopic
    declares: {topic: $0}

  - call: Segment.{NewReader,NewConsumerGroup}
    connects: {address: "$0.assigned('Brokers')"}
    listens: {topic: "$0.assigned('Topic') | $0.assigned('GroupTopics') | $0.assigned('Topics') | unknown()"}
  # The topic is the writer's, or else each message's.
  - call: Writer.WriteMessages
    each: {message: $1.. | unknown()}
    publishes:
      topic: Writer.assigned('Topic') | Writer.$0.assigned('Topic') | message.Topic | unknown()
      payload: message.assigned('Value')
  - call: Segment.DialLeader().WriteMessages
    publishes: {topic: receiver.$3, broker: receiver.$2}
  - call: Segment.DialLeader().{ReadMessage,ReadBatch}
    listens: {topic: receiver.$3, broker: receiver.$2}

  - call: ConfluentPackage.ConfigMap
    returns: this.keywords()
  - call: Confluent.Produce
    publishes: {topic: $0.TopicPartition.Topic, payload: "$0.assigned('Value')"}
  - call: Confluent.ProduceChannel().#send
    publishes: {topic: $0.TopicPartition.Topic, payload: "$0.assigned('Value')"}
  - call: Confluent.{Subscribe,SubscribeTopics}
    each: {topic: $0}
    listens: {topic: topic, regex: "topic.shows('^\\^')"}

  - call: Franz.NewClient
    let: {topics: "option($0.., 'ConsumeTopics')"}
    when: topics
    listens: {topic: topics.arguments(), regex: "option($0.., 'ConsumeRegex')", broker: "option($0.., 'SeedBrokers').$0"}
  - call: FranzClient.{Produce,TryProduce,ProduceSync}
    let: {options: FranzClient.arguments()}
    each: {record: "if(name.is('ProduceSync'), $1.., $1)"}
    publishes:
      topic: record.assigned('Topic') | option(options, 'DefaultProduceTopic').$0 | unknown()
      payload: record.assigned('Value')
      broker: option(options, 'SeedBrokers').$0
