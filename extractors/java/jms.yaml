format: 1
id: jms-java@v1
libraries: [javax.jms, jakarta.jms, org.springframework.jms, org.springframework:spring-jms, jakarta.jms:jakarta.jms-api]
technology: jms
broker: settings::property('spring.activemq.broker-url') | settings::property('spring.artemis.broker-url')
types:
  Jms: [javax.jms, jakarta.jms]
  Session:
    - Jms.{Session,JMSContext}()
    - Jms.Connection().createSession()
    - Factory.createConnection().createSession()
    - Factory.createContext()
  Factory: [Jms.ConnectionFactory(), org.apache.activemq.ActiveMQConnectionFactory(), org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory()]
  Queue: [Session.createQueue(), org.apache.activemq.command.ActiveMQQueue()]
  Topic: [Session.createTopic(), org.apache.activemq.command.ActiveMQTopic()]
  Producer: [Session.createProducer(), "Jms.{MessageProducer,JMSProducer}()", "Producer.*!{send}()"]
  Template: ["org.springframework.jms.core.{JmsTemplate,JmsOperations,JmsMessagingTemplate}()"]
functions:
  # A name alone is a queue's, unless the application says that its names are topics'.
  isTopic(destination): destination.isA(Topic) | destination.isText().if(settings::property('spring.jms.pub-sub-domain').isKnown().is('true', true))
  nameOf(destination): destination.isText() | destination.isA(Queue).$0 | destination.isA(Topic).$0 | unknown()
  send(destination, payload):
    when: isTopic(destination)
    publishes: {topic: nameOf(destination), payload: payload}
    else:
      publishes: {queue: nameOf(destination), payload: payload}
  hear(destination, handler):
    when: isTopic(destination)
    listens: {topic: nameOf(destination), handler: handler, payload: messaging::payloadOf(handler)}
    else:
      listens: {queue: nameOf(destination), handler: handler, payload: messaging::payloadOf(handler)}
  usual(): settings::property('spring.jms.template.default-destination') | unknown()
rules:
  - call: Producer.send
    run: send(receiver.chain().find(it.name().is('createProducer')).$0 | $0, $1 | $0)
  - call: Session.{createConsumer,createSharedConsumer,createDurableSubscriber,createDurableConsumer,createSharedDurableConsumer}
    run: hear($0, null)
  - call: Template.{send,convertAndSend,sendAndReceive,convertSendAndReceive}
    run: send(if($1, $0) | usual(), $1 | $0)
  - call: Template.{receive,receiveAndConvert}
    run: hear($0 | usual(), null)
  - decorator: org.springframework.jms.annotation.JmsListener
    run: hear(settings::expand($destination), target)
    then:
      each: {reply: messaging::repliesOf(target)}
      run: send(reply, null)
