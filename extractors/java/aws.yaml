format: 1
id: aws-java@v1
libraries:
  - software.amazon.awssdk:sqs
  - software.amazon.awssdk:sns
  - com.amazonaws:aws-java-sdk-sqs
  - com.amazonaws:aws-java-sdk-sns
  - io.awspring.cloud:spring-cloud-aws-starter-sqs
  - io.awspring.cloud:spring-cloud-aws-starter-sns
types:
  SqsClass:
    - software.amazon.awssdk.services.sqs.{SqsClient,SqsAsyncClient}
    - com.amazonaws.services.sqs.{AmazonSQS,AmazonSQSAsync,AmazonSQSClient,AmazonSQSClientBuilder,AmazonSQSAsyncClientBuilder}
  SnsClass:
    - software.amazon.awssdk.services.sns.{SnsClient,SnsAsyncClient}
    - com.amazonaws.services.sns.{AmazonSNS,AmazonSNSAsync,AmazonSNSClient,AmazonSNSClientBuilder}
  SqsBuilder: ["SqsClass.{builder,standard}()", "SqsBuilder.*!{build}()"]
  SnsBuilder: ["SnsClass.{builder,standard}()", "SnsBuilder.*!{build}()"]
  Sqs: [SqsClass(), "SqsClass.{create,defaultClient}()", SqsBuilder.build()]
  Sns: [SnsClass(), "SnsClass.{create,defaultClient}()", SnsBuilder.build()]
  Models:
    - software.amazon.awssdk.services.sqs.model
    - software.amazon.awssdk.services.sns.model
    - com.amazonaws.services.sqs.model
    - com.amazonaws.services.sns.model
  RequestClass: ["Models.{SendMessageRequest,SendMessageBatchRequest,ReceiveMessageRequest,GetQueueUrlRequest,CreateQueueRequest,PublishRequest,PublishBatchRequest}"]
  Request: [RequestClass(), RequestClass.builder(), Request.*()]
  SqsTemplate: ["io.awspring.cloud.sqs.operations.{SqsTemplate,SqsOperations,SqsAsyncOperations}()", io.awspring.cloud.messaging.core.QueueMessagingTemplate(), org.springframework.cloud.aws.messaging.core.QueueMessagingTemplate()]
  SqsListener:
    - io.awspring.cloud.sqs.annotation.SqsListener
    - io.awspring.cloud.messaging.listener.annotation.SqsListener
    - org.springframework.cloud.aws.messaging.listener.annotation.SqsListener
  SnsTemplate: ["io.awspring.cloud.sns.core.{SnsTemplate,SnsOperations}()"]
functions:
  # A request is a name, an object with setters, or a function that is handed a builder.
  request(): $0.isFunction().if(call($0, new(Request))) | $0
  part(names):
    let: {made: request()}
    returns: >-
      made.isText()
      | made.chain().where(it.isCall().name().removePrefix('with').lowerFirst().is(names)).last().$0
      | made.chain().find(it.isCall().name().endsWith('Request')).$0
      | unknown()
rules:
  - call: Sqs.{sendMessage,sendMessageBatch,sendMessageAsync}
    publishes: {queue: "part('queueUrl')", technology: sqs}
  - call: Sqs.{receiveMessage,receiveMessageAsync}
    listens: {queue: "part('queueUrl')", technology: sqs}
  - call: Sqs.{createQueue,getQueueUrl}
    run: remember(this, 'name', part('queueName'))
    then: {when: "name.is('createQueue')", declares: {queue: "remembered(this, 'name')", technology: sqs}}
  # A name stands for the URL that ends in it.
  - call: Sqs.{createQueue,getQueueUrl}().{queueUrl,getQueueUrl}
    returns: receiver.remembered('name')
  - call: Sns.{publish,publishBatch,publishAsync}
    publishes: {topic: "part(['topicArn', 'targetArn'])", technology: sns}
  - call: SqsTemplate.{send,sendAsync,sendMany,sendManyAsync,convertAndSend}
    publishes: {queue: "if($1 | $0.isFunction(), part('queue'), unknown())", payload: $1, technology: sqs}
  - call: SqsTemplate.{receive,receiveMany,receiveAndConvert}
    listens: {queue: "part('queue') | unknown()", technology: sqs}
  - decorator: SqsListener
    each: {queue: $value | $queueNames}
    listens: {queue: settings::expand(queue), handler: target, payload: messaging::payloadOf(target), technology: sqs}
  - call: SnsTemplate.{send,convertAndSend,sendNotification}
    publishes: {topic: $0.isText() | unknown(), payload: $1, technology: sns}
