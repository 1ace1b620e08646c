format: 1
id: symfony-messenger-php@v3
libraries:
  - symfony/messenger
  - symfony/amqp-messenger
  - symfony/redis-messenger
  - symfony/doctrine-messenger
  - symfony/amazon-sqs-messenger
  - koco/messenger-kafka
# Rust matches messages with transports through class hierarchies, DSNs and the commands of workers.
code: messenger
types:
  Bus:
    - Symfony\Component\Messenger\MessageBusInterface()
    - Symfony\Component\Messenger\MessageBus()
    - Symfony\Component\Messenger\RoutableMessageBus()
  Mailer: [Symfony\Component\Mailer\MailerInterface()]
  Wrapping: [Symfony\Component\Messenger\Envelope(), Symfony\Component\Messenger\Envelope.wrap()]
  Envelope: [Wrapping, Envelope.with()]
  TransportStamp: [Symfony\Component\Messenger\Stamp\TransportNamesStamp()]
  KeyStamp:
    - Symfony\Component\Messenger\Bridge\Amqp\Transport\AmqpStamp()
    - Symfony\Component\Messenger\Transport\AmqpExt\AmqpStamp()
  MessageAttribute: [Symfony\Component\Messenger\Attribute\AsMessage()]
  HandlerAttribute: [Symfony\Component\Messenger\Attribute\AsMessageHandler()]
  Handler: [Symfony\Component\Messenger\Handler\MessageHandlerInterface]
  Subscriber: [Symfony\Component\Messenger\Handler\MessageSubscriberInterface]
  Locator:
    - Symfony\Component\Messenger\Transport\Sender\SendersLocatorInterface
    - Symfony\Component\Messenger\Transport\Sender\SendersLocator
