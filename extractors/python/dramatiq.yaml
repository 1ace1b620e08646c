format: 1
id: dramatiq-py@v3
libraries: [dramatiq]
types:
  Decorator: [dramatiq.actor, dramatiq.actor.actor]
  BrokerClass: [dramatiq.brokers.rabbitmq.RabbitmqBroker, dramatiq.brokers.redis.RedisBroker]
  Task: []
functions:
  made(broker): broker.chain().where(it.callee().isA(BrokerClass)).last()
  # An actor uses the broker of the process, unless it is given another.
  queue(decorator):
    let:
      broker: if(decorator.$broker, made(decorator.$broker), remembered('process', 'chosen') | remembered('process', 'made'))
    returns:
      name: decorator.$queue_name | 'default'
      broker: broker
      technology: if(broker, if(broker.name().is('RedisBroker'), 'redis', 'rabbitmq'))
      prefix: broker.$namespace | 'dramatiq'
      doubt: >-
        if(decorator.$actor_class, 'the option `actor_class`')
        | if([decorator.keywords().isOpen(), not(decorator.$queue_name)], 'the options of the actor')
  task(function, decorator):
    - phase: finish
      let: {queue: queue(decorator)}
      at: decorator
      doubted: queue.doubt
      listens:
        queue: queue.name
        handler: function
        job: function.name()
        broker: queue.broker
        technology: queue.get('technology')
        prefix: queue.prefix
    - returns: "{function: function, decorator: decorator}.wrap(Task)"
rules:
  - call: dramatiq.brokers.rabbitmq.RabbitmqBroker
    connects: {address: this, technology: rabbitmq}
  - call: dramatiq.brokers.redis.RedisBroker
    connects: {address: this, technology: redis}
  - call: Decorator
    returns: if($0.isFunction(), task($0, this))
  - call: Decorator()
    returns: task($0, callee)
  - call: BrokerClass
    run: remember('process', 'made', this)
  - call: dramatiq.set_broker
    run: remember('process', 'chosen', made($0 | $broker))
  - call: Task
    returns: this.owner().function.forward()
  - call: Task.{send,send_with_options,message,message_with_options}
    let: {queue: queue(this.owner().decorator)}
    doubted: queue.doubt
    publishes:
      queue: queue.name
      job: this.owner().function.name()
      broker: queue.broker
      technology: queue.get('technology')
      prefix: queue.prefix
