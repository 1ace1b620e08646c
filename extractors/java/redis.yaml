format: 1
id: redis-java@v1
libraries: [redis.clients.jedis, redis.clients:jedis, org.springframework.data:spring-data-redis]
technology: redis
broker: Opened.$0.isText() | configured()
types:
  Opened: ["redis.clients.jedis.{Jedis,JedisPooled,UnifiedJedis,JedisCluster,JedisPool}()"]
  Jedis: [Opened, Opened.getResource()]
  Template: ["org.springframework.data.redis.core.{RedisTemplate,StringRedisTemplate,RedisOperations,ReactiveRedisTemplate,ReactiveStringRedisTemplate}()"]
  TopicClass: ["org.springframework.data.redis.listener.{ChannelTopic,PatternTopic}"]
  Topic: [TopicClass(), TopicClass.of()]
functions:
  own(key): settings::property('spring.data.redis.' + key) | settings::property('spring.redis.' + key)
  configured(): own('url') | address(own('host'), own('port'), own('database'))
rules:
  - phase: loaded
    when: configured()
    connects: {address: configured()}
  - call: Jedis.publish
    publishes: {topic: $0, payload: $1}
  - call: Jedis.{subscribe,psubscribe}
    listens: {topic: $1.., literal: "name.is('subscribe')", handler: "$0.isInstance().method('onMessage')"}
  - call: Template.convertAndSend
    publishes: {topic: $0, payload: $1}
  - call: Template.opsForStream().add
    publishes: {stream: "$0.isText() | $0.chain().find(it.name().is('withStreamKey', 'in')).$0 | unknown()"}
  - call: Topic.getTopic
    returns: Topic.$0
  - call: org.springframework.data.redis.listener.RedisMessageListenerContainer().addMessageListener
    each: {topic: $1}
    listens:
      topic: topic.isA(Topic).$0 | unknown()
      literal: not(topic.chain().find(it.name().is('PatternTopic')))
      handler: $0.isFunction() | $0.isInstance().method('onMessage') | $0.$0.isInstance().method($0.$1 | 'handleMessage')
