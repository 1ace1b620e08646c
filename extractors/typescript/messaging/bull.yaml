# The queue is the channel; a job's name is none.
format: 1
id: bull-ts@v3
libraries: [bull, bullmq, bee-queue, "@nestjs/bull", "@nestjs/bullmq"]
technology: redis
types:
  Class: [bull, bull.Queue, bullmq.Queue, bee-queue]
  Injected: []
  Queue: [Class(), Injected]
  Nest: ["@nestjs/bull", "@nestjs/bullmq"]
  Process: [Nest.Process]
functions:
  # A name, or options that may hold one.
  nameIn(given): if(fetch::isOptions(given), given.assigned('name'), given) | 'default'
  # That of the first options which give one. Bull also takes the connection's `keyPrefix` for it.
  prefixIn(options):
    returns: options.map(if(not(it.isFunction() | it.isText()), it.assigned('redis').assigned('keyPrefix') | it.prefix)).first()
  # A queue or worker that was constructed, or that NestJS injects.
  queueOf(value):
    let: {made: value.chain().last() | value, options: made.arguments().slice(1)}
    when: value.isA(Injected)
    returns: registered(value.owner())
    else:
      returns:
        name: made.$0 | unknown()
        broker: options.find(it.address())
        prefix: prefixIn([options.last()]) | if(value.package().is('bee-queue'), 'bq', 'bull')
  registered(name):
    let:
      own: allRemembered('bull', 'queues').where(nameIn(it).isKnown().is(name.isKnown()))
      modules: nestjs::modules('bull', 'createSharedConfiguration')
      shared: if(modules.count().is(1), modules.first().options)
      # Options that a factory makes, or one of several shared configurations, may hold any prefix.
      isMade: own.find(it.assigned('useFactory') | it.assigned('useClass') | it.assigned('useExisting') | it.assigned('configKey'))
    returns:
      name: name
      broker: own.find(it.address()) | shared
      prefix: prefixIn(own) | if(isMade, unknown()) | prefixIn([shared]) | 'bull'
  listen(queue, handler, job):
    listens: {queue: queue.name, broker: queue.broker, prefix: queue.prefix, handler: handler, job: "job.isText().isKnown().isNot('*')"}
  declare(queue):
    declares: {queue: queue.name, broker: queue.broker, prefix: queue.prefix}
  addFlow(job, options):
    publishes: {queue: "job.assigned('queueName') | unknown()", broker: options, prefix: "prefixIn([job, options]) | 'bull'"}
    run: job.assigned('children').flat().map(addFlow(it, options))
rules:
  - call: Queue.on
    returns: receiver
  - call: Class
    run: declare(queueOf(this))
  - call: Queue.{add,addBulk,createJob,upsertJobScheduler}
    let:
      queue: queueOf(receiver)
      isScheduler: name.is('upsertJobScheduler')
      repeat: if(isScheduler, $1, $last.assigned('repeat'))
      schedule: repeat.assigned('pattern') | repeat.assigned('cron') | repeat.assigned('every')
      data: this.arguments().find(not(it.isText()))
    publishes:
      queue: queue.name
      broker: queue.broker
      prefix: queue.prefix
      payload: if(not(isScheduler | data.isList()), data)
      job: if(not(isScheduler), $0.isText())
    then:
      when: schedule
      schedules: {job: $0.isText() | queue.name, schedule: schedule}
  - call: Queue.process
    run: listen(queueOf(receiver), $last, $0)
  - call: bullmq.Worker
    run: listen(queueOf(this), $1, null)
  - call: bullmq.FlowProducer().{add,addBulk}
    run: $0.flat().map(addFlow(it, receiver.$0))
  - call: Nest.BullModule.{forRoot,forRootAsync}
    run: nestjs::register('bull')
  - call: Nest.BullModule.{registerQueue,registerQueueAsync}
    each: {options: this.arguments().flat()}
    run: remember('bull', 'queues', options)
    then: {phase: finish, when: this.isOwn(), run: declare(registered(nameIn(options)))}
  - parameter: Nest.InjectQueue
    returns: nameIn($0).wrap(Injected)
  - decorator: Nest.Processor
    phase: finish
    let: {queue: registered(nameIn($0)), methods: class.methods().where(it.decorators(Process).first())}
    when: [nestjs::isManaged(class), not(class.isAbstract())]
    then:
      - each: {method: methods}
        then: {each: {made: method.decorators(Process)}, at: made, run: "listen(queue, method, made.$0.isDictionary().name | made.$0)"}
      - unless: methods.first()
        run: listen(queue, class.method('process') | class, null)
