format: 1
id: amqp-java@v1
libraries: [com.rabbitmq.client, com.rabbitmq:amqp-client, org.springframework.amqp, org.springframework.amqp:spring-rabbit, org.springframework.amqp:spring-amqp]
technology: rabbitmq
broker: >-
  Factory.remembered('address')
  | settings::property('spring.rabbitmq.addresses')
  | address(settings::property('spring.rabbitmq.host'), settings::property('spring.rabbitmq.port'), settings::property('spring.rabbitmq.virtual-host'))
types:
  Factory: [com.rabbitmq.client.ConnectionFactory()]
  Channel: [Factory.newConnection().createChannel(), com.rabbitmq.client.Connection().createChannel(), com.rabbitmq.client.Channel()]
  Core: [org.springframework.amqp.core]
  Marks: [org.springframework.amqp.rabbit.annotation]
  Template:
    - Core.{AmqpTemplate,AsyncAmqpTemplate}()
    - org.springframework.amqp.rabbit.core.{RabbitTemplate,RabbitOperations,RabbitMessagingTemplate}()
    - org.springframework.amqp.rabbit.AsyncRabbitTemplate()
  Extra:
    - Core.MessagePostProcessor()
    - org.springframework.amqp.rabbit.connection.CorrelationData()
    - org.springframework.amqp.rabbit.support.CorrelationData()
    - org.springframework.core.ParameterizedTypeReference()
  Named:
    - Core.{Queue,DirectExchange,TopicExchange,FanoutExchange,HeadersExchange,CustomExchange,AnonymousQueue}()
    - Core.QueueBuilder.{durable,nonDurable}()
    - Core.ExchangeBuilder.{directExchange,topicExchange,fanoutExchange,headersExchange}()
  Built: [Named, "Built.*!{getName,getActualName}()"]
  Bound: [Core.BindingBuilder.bind()]
  Container: ["org.springframework.amqp.rabbit.listener.{SimpleMessageListenerContainer,DirectMessageListenerContainer}()"]
functions:
  nameOf(declared): declared.nearest(Named).remembered('name') | unknown()
  # The last of the other arguments is the message. Before it stand the key, and before that the exchange.
  given(): this.arguments().where(not(it.isFunction() | it.isA(Extra)))
  sent(given):
    returns:
      exchange: if(given.count().is(3), given.at(0)) | remembered('template', 'setExchange') | settings::property('spring.rabbitmq.template.exchange') | ''
      key: given.at(-2) | remembered('template', 'setRoutingKey') | settings::property('spring.rabbitmq.template.routing-key') | unknown()
      payload: given.last()
  marked(mark): settings::expand(mark.$value | mark.$name)
rules:
  - call: Factory.{setHost,setUri}
    run: Factory.remember('address', $0)
    connects: {address: $0}
  - call: Channel.exchangeDeclare
    declares: {exchange: $0, routing: $1}
  - call: Channel.queueDeclare
    let: {queue: "queueNamed($0 | '')"}
    declares: {queue: queue, private: not($0) | $2.isKnown()}
    run: remember(this, 'name', queue)
  - call: Channel.queueDeclare().getQueue
    returns: receiver.remembered('name')
  - call: Channel.{queueBind,queueBindNoWait}
    binds: {kind: queue-as-key, queue: $0, exchange: $1, key: $2, arguments: $3}
  - call: Channel.exchangeBind
    binds: {kind: exchange, queue: $0, exchange: $1, key: $2, arguments: $3}
  - call: Channel.basicPublish
    publishes: {exchange: $0, key: $1, payload: $last}
  - call: Channel.{basicConsume,basicGet}
    listens: {queue: $0, handler: "this.arguments().find(it.isFunction()) | $last.isInstance().method('handleDelivery')"}

  - call: Core.{Queue,AnonymousQueue}
    let: {queue: "queueNamed(if(name.is('Queue'), $0, ''))"}
    declares: {queue: queue, private: "name.is('AnonymousQueue') | $2.isKnown()"}
    run: remember(this, 'name', queue)
  - call: Core.QueueBuilder.{durable,nonDurable}
    let: {queue: "queueNamed($0 | '')"}
    declares: {queue: queue}
    run: remember(this, 'name', queue)
  - call: Core.{DirectExchange,TopicExchange,FanoutExchange,HeadersExchange,CustomExchange}
    declares: {exchange: $0, routing: "if(name.is('CustomExchange'), $1, name.removeSuffix('Exchange'))"}
    run: remember(this, 'name', $0)
  - call: Core.ExchangeBuilder.{directExchange,topicExchange,fanoutExchange,headersExchange}
    declares: {exchange: $0, routing: "name.removeSuffix('Exchange')"}
    run: remember(this, 'name', $0)
  - call: Built.{getName,getActualName}
    returns: nameOf(receiver)
  - call: Bound.to
    when: $0.nearest(Named).name().matches('^([Ff]anout|[Hh]eaders)')
    binds: {queue: nameOf(Bound.$0), exchange: nameOf($0)}
  - call: Bound.to().{with,withQueueName}
    let: {queue: nameOf(Bound.$0), exchange: nameOf(receiver.$0), key: $0 | nameOf(Bound.$0)}
    when: Bound.$0.nearest(Named).name().endsWith('Exchange')
    binds: {kind: exchange, queue: queue, exchange: exchange, key: key}
    else:
      binds: {kind: queue-as-key, queue: queue, exchange: exchange, key: key}
  - call: Core.Binding
    binds: {kind: queue-as-key, queue: $0, exchange: $2, key: $3, arguments: $4}

  - call: Template.{setExchange,setRoutingKey}
    run: remember('template', name, $0)
  - call: Template.{send,convertAndSend}
    let: {to: sent(given())}
    publishes: {exchange: to.exchange, key: to.key, payload: to.payload}
  - call: Template.{sendAndReceive,convertSendAndReceive,convertSendAndReceiveAsType}
    let: {to: sent(given())}
    requests: {exchange: to.exchange, key: to.key, payload: to.payload}
  - call: Template.{receive,receiveAndConvert,receiveAndReply}
    listens: {queue: $0.isText() | unknown()}
  - call: Container.{setQueueNames,addQueueNames}
    listens: {queue: $0..}
  - call: Container.{setQueues,addQueues}
    listens: {queue: this.arguments().map(nameOf(it))}

  - call: Marks.{Queue,QueueBinding,Exchange}
    returns: this
  - decorator: Marks.RabbitListener
    each: {handler: "messaging::handlers(target, 'RabbitHandler')"}
    let: {payload: messaging::payloadOf(handler)}
    then:
      - each: {queue: "[$queues.map(settings::expand(it)), $queuesToDeclare.map(marked(it))].flat()"}
        listens: {queue: queue, handler: handler, payload: payload}
      - each: {binding: $bindings}
        let: {queue: "queueNamed(marked(binding.$value) | '')", exchange: marked(binding.$exchange), kind: binding.$exchange.$type}
        declares: {exchange: exchange, routing: "kind | 'direct'"}
        binds: {kind: queue-as-key, queue: queue, exchange: exchange, key: binding.$key.map(settings::expand(it))}
        listens: {queue: queue, handler: handler, payload: payload}
