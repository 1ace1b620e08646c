format: 1
id: messaging-java@v1
libraries: [org.springframework.messaging]
types:
  Message:
    - org.springframework.messaging.Message()
    - org.springframework.messaging.support.{MessageBuilder,GenericMessage}()
    - org.springframework.messaging.support.MessageBuilder.*()
    - Message.*()
  SendTo: [org.springframework.messaging.handler.annotation.SendTo()]
  Header: ["org.springframework.messaging.handler.annotation.{Header,Headers}()"]
functions:
  # A listener is a method, or a class that marks its methods.
  handlers(target, mark): target.isFunction() | target.methods().where(it.decorators().find(it.name().is(mark)))
  payloadOf(handler): handler.parameters().find(not(it.decorators.find(it.isA(Header)))).type.isClass()
  repliesOf(handler): handler.decorators(SendTo).map(it.$value).flat().map(settings::expand(it))
