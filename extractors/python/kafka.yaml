format: 1
id: kafka-py@v2
libraries: [kafka-python, kafka-python-ng, aiokafka, confluent-kafka]
technology: kafka
broker: Client
types:
  Confluent: [confluent_kafka, confluent_kafka.avro]
  ProducerClass: [kafka.KafkaProducer, aiokafka.AIOKafkaProducer, "Confluent.{Producer,SerializingProducer,AvroProducer}"]
  ListeningClass: [kafka.KafkaConsumer, aiokafka.AIOKafkaConsumer]
  ConsumerClass: [ListeningClass, "Confluent.{Consumer,DeserializingConsumer,AvroConsumer}"]
  Producer: [ProducerClass()]
  Consumer: [ConsumerClass()]
  Client: [Producer, Consumer]
  Package: [kafka, kafka.structs, aiokafka, confluent_kafka]
rules:
  - call: ProducerClass
    connects: {address: this}
  - call: ConsumerClass
    connects: {address: this}
  - call: Producer.{send,send_and_wait,produce}
    publishes: {topic: $0|$topic, payload: $1|$value}
  - call: ListeningClass
    when: $0
    listens: {topic: $0..}
  - call: Consumer.{subscribe,assign}
    listens: {topic: $0|$topics|$partitions}
  - call: Consumer.subscribe
    listens: {topic: $pattern, regex: true}
  - call: ListeningClass().subscribe
    listens: {topic: $1, regex: true}
  - call: Package.TopicPartition
    returns: $0|$topic
  - call: Package.admin.NewTopic
    declares: {topic: $0|$name|$topic}
