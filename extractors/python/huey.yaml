format: 1
id: huey-py@v3
libraries: [huey]
types:
  Sender: [Task, "Task.{schedule,map}"]
  Huey: ["huey.{RedisHuey,PriorityRedisHuey,RedisExpireHuey,SqliteHuey,FileHuey}()"]
  Holder: [Huey, huey.contrib.djhuey, huey.contrib.djhuey.HUEY]
  Decorator: ["Holder.{task,db_task,on_commit_task,periodic_task,db_periodic_task}"]
  Task: []
functions:
  queue(decorator):
    let:
      made: decorator.nearest(Huey)
      settings: if(not(made), django::setting('HUEY').isDictionary())
      database: if([given.count().is(1), given.isText().isKnown(), not(given.shows('/'))], given)
      given: django::setting('DATABASES').default.NAME
      isLocal: (made.name() | settings.huey_class).isText().isKnown().where(not(it.matches('Redis'))).first()
    returns:
      name: made.$0 | made.$name | if(not(made), settings.name | database) | 'huey'
      technology: if(isLocal, 'huey', 'redis')
      broker: if(not(isLocal), made.keywords() | settings)
  task(function, decorator):
    let: {queue: queue(decorator)}
    listens:
      queue: queue.name
      handler: function
      job: function.name()
      broker: queue.broker
      technology: queue.get('technology')
      prefix: =huey.redis
    then:
      when: decorator.name().matches('periodic')
      schedules: {job: function, schedule: processes::described(decorator.$0)}
    returns: "{function: function, decorator: decorator}.wrap(Task)"
rules:
  - call: Decorator
    returns: if($0.isFunction(), task($0, this))
  - call: Decorator()
    returns: task($0, callee)
  # Calling a task sends it, to the one queue of its instance.
  - call: Sender
    let: {queue: queue(this.owner().decorator)}
    publishes:
      queue: queue.name
      job: this.owner().function.name()
      broker: queue.broker
      technology: queue.get('technology')
      prefix: =huey.redis
    returns: unknown()
  - call: Task.call_local
    returns: this.owner().function.forward()
