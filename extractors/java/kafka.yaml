format: 1
id: kafka-java@v1
libraries:
  - org.apache.kafka
  - org.apache.kafka:kafka-clients
  - org.apache.kafka:kafka-streams
  - org.springframework.kafka
  - org.springframework.kafka:spring-kafka
technology: kafka
broker: Opened.$0.isDictionary().get('bootstrap.servers') | settings::property('spring.kafka.bootstrap-servers')
types:
  Opened: [org.apache.kafka.clients.producer.KafkaProducer(), org.apache.kafka.clients.consumer.KafkaConsumer()]
  Producer: ["org.apache.kafka.clients.producer.{KafkaProducer,Producer}()"]
  Consumer: ["org.apache.kafka.clients.consumer.{KafkaConsumer,Consumer}()"]
  Record: [org.apache.kafka.clients.producer.ProducerRecord()]
  Settings:
    - org.apache.kafka.clients.producer.ProducerConfig
    - org.apache.kafka.clients.consumer.ConsumerConfig
    - org.apache.kafka.clients.CommonClientConfigs
    - org.apache.kafka.streams.StreamsConfig
  Template:
    - org.springframework.kafka.core.{KafkaTemplate,KafkaOperations}()
    - org.springframework.kafka.core.reactive.ReactiveKafkaProducerTemplate()
    - org.springframework.kafka.requestreply.ReplyingKafkaTemplate()
    - Template.executeInTransaction().<0>
  Listener: [org.springframework.kafka.annotation.KafkaListener()]
  Streams: [org.apache.kafka.streams.StreamsBuilder()]
  Stream: ["Streams.{stream,table}()", "org.apache.kafka.streams.kstream.{KStream,KTable}()", "Stream.*!{to}()"]
functions:
  # A message of Spring's names its topic in a header.
  topicOf(sent): >-
    sent.isA(Record).$0
    | sent.chain().find(it.$0.isLibrary().name().is('TOPIC')).$1
    | sent.isA(messaging::Message).if(fallback())
    | sent
  fallback(): settings::property('spring.kafka.template.default-topic') | unknown()
rules:
  - member: Settings.BOOTSTRAP_SERVERS_CONFIG
    returns: =bootstrap.servers
  - call: Producer.send
    publishes: {topic: $0.isA(Record).$0 | unknown(), payload: $0.$2 | $0.$1}
  - call: Consumer.{subscribe,assign}
    let: {pattern: "$0.isCall().name().is('compile').if($0.$0)"}
    listens: {topic: pattern | $0, regex: pattern}
  - call: org.apache.kafka.common.TopicPartition
    returns: $0
  - call: org.apache.kafka.clients.admin.NewTopic
    declares: {topic: $0}
  - call: org.springframework.kafka.config.TopicBuilder.name
    declares: {topic: $0}
  - call: Template.send
    publishes: {topic: topicOf($0), payload: "if($1, $last) | $0.$2 | $0.$1"}
  - call: Template.sendAndReceive
    requests: {topic: topicOf($0)}
  - call: Template.setDefaultTopic
    run: remember('kafka', 'default', $0)
  - call: Template.sendDefault
    publishes: {topic: "remembered('kafka', 'default') | fallback()", payload: $last}
  - decorator: org.springframework.kafka.annotation.KafkaListener
    each: {handler: "messaging::handlers(target, 'KafkaHandler')"}
    let: {payload: messaging::payloadOf(handler)}
    then:
      - each: {topic: "[$topics, $topicPartitions.map(it.$topic)].flat()"}
        listens: {topic: settings::expand(topic), handler: handler, payload: payload}
      - listens: {topic: settings::expand($topicPattern), regex: true, handler: handler, payload: payload}
      - each: {reply: messaging::repliesOf(handler)}
        publishes: {topic: reply}
  - call: org.springframework.kafka.annotation.TopicPartition
    returns: this
  - call: Streams.{stream,table,globalTable}
    listens: {topic: $0}
  - call: Stream.to
    publishes: {topic: $0}
