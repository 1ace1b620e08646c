format: 1
id: cloud-stream-java@v1
libraries: [org.springframework.cloud:spring-cloud-stream]
types:
  Bean: [org.springframework.context.annotation.Bean()]
  Marks: [org.springframework.cloud.stream.annotation]
  Output: [Marks.Output()]
  Channel: []
  Ends: ["org.springframework.cloud.stream.messaging.{Sink,Source,Processor}"]
  Bridge: ["org.springframework.cloud.stream.function.{StreamBridge,StreamOperations}()"]
functions:
  uses(binder): >-
    dependsOn('org.springframework.cloud:spring-cloud-starter-stream-' + binder, 'org.springframework.cloud:spring-cloud-stream-binder-' + binder)
  binder(): >-
    settings::property('spring.cloud.stream.default-binder').isKnown().is('kafka', 'rabbit')
    | uses('kafka').if('kafka') | uses('kafka-streams').if('kafka') | uses('rabbit').if('rabbit')
  configured(binding, key): settings::property('spring.cloud.stream.bindings.' + binding + '.' + key)
  aliased(binding): settings::property('spring.cloud.stream.function.bindings.' + binding) | binding
  # A binding without a destination has its own name. On RabbitMQ that is an exchange, of which a group has a queue.
  destination(binding): configured(binding, 'destination') | binding
  send(binding, payload):
    when: binder().is('rabbit')
    declares: {exchange: destination(binding), routing: =topic, technology: rabbitmq, broker: rabbit()}
    publishes: {exchange: destination(binding), key: destination(binding), payload: payload, technology: rabbitmq, broker: rabbit()}
    else:
      publishes: {topic: destination(binding), payload: payload, technology: technologyOf(), broker: kafka()}
  hear(binding, handler):
    each: {each: "destination(binding).isKnown().split(',').trim(' ') | destination(binding)"}
    let: {queue: "queueNamed(each + '.' + configured(binding, 'group') | '')"}
    when: binder().is('rabbit')
    declares: {exchange: each, routing: =topic, technology: rabbitmq, broker: rabbit()}
    binds: {queue: queue, exchange: each, key: "'#'", technology: rabbitmq, broker: rabbit()}
    listens: {queue: queue, handler: handler, technology: rabbitmq, broker: rabbit()}
    else:
      listens: {topic: each, handler: handler, technology: technologyOf(), broker: kafka()}
  technologyOf(): binder().is('kafka') | ''
  rabbit(): settings::property('spring.rabbitmq.addresses') | settings::property('spring.rabbitmq.host')
  kafka(): settings::property('spring.cloud.stream.kafka.binder.brokers') | settings::property('spring.kafka.bootstrap-servers')
  kindOf(bean): bean.returnType().isLibrary().name().is('Supplier', 'Function', 'BiFunction', 'Consumer', 'BiConsumer')
  beans(): classes().map(it.methods()).flat().where(it.decorators(Bean).first()).where(kindOf(it)).distinct()
rules:
  # Functions are bound as `spring.cloud.function.definition` lists them. A bean that is the only one needs no listing.
  - phase: loaded
    when: binder() | dependsOn('org.springframework.cloud:spring-cloud-stream')
    let:
      all: beans()
      listed: settings::property('spring.cloud.function.definition') | settings::property('spring.cloud.stream.function.definition')
    then:
      each: {definition: "listed.byDefault().split(';').trim(' ') | if(all.count().is(1), all.first().name())"}
      let:
        names: definition.split('|')
        binding: names.join('')
        first: all.find(it.name().is(names.first()))
        last: all.find(it.name().is(names.last()))
      then:
        - {when: "kindOf(first).isNot('Supplier')", at: first, run: "hear(aliased(binding + '-in-0'), first)"}
        - {when: "kindOf(last).is('Supplier', 'Function', 'BiFunction')", at: last, run: "send(aliased(binding + '-out-0'), null)"}
  - call: Bridge.send
    run: send($0, $1)

  - member: Ends.{INPUT,OUTPUT}
    returns: name.lower()
  - decorator: Marks.StreamListener
    run: hear($value | $target, target)
    then:
      each: {reply: messaging::repliesOf(target)}
      run: send(reply, null)
  - call: abstract
    when: owner.decorators(Output).first()
    returns: wrap(owner.decorators(Output).first().$value | name, Channel)
  - call: Ends().output
    returns: wrap('output', Channel)
  - call: Channel.send
    run: send(owner, $0)
