format: 1
id: events-ts@v1
types:
  Emitter: [events(), events.EventEmitter()]
