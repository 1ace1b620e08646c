format: 1
id: aws-go@v1
libraries:
  - github.com/aws/aws-sdk-go-v2/service/sqs
  - github.com/aws/aws-sdk-go-v2/service/sns
  - github.com/aws/aws-sdk-go-v2/service/s3
  - github.com/aws/aws-sdk-go-v2/service/kinesis
types:
  Aws: [github.com/aws/aws-sdk-go-v2/aws, github.com/aws/aws-sdk-go/aws]
  SqsPackage: [github.com/aws/aws-sdk-go-v2/service/sqs, github.com/aws/aws-sdk-go/service/sqs]
  SnsPackage: [github.com/aws/aws-sdk-go-v2/service/sns, github.com/aws/aws-sdk-go/service/sns]
  S3Package: [github.com/aws/aws-sdk-go-v2/service/s3, github.com/aws/aws-sdk-go/service/s3]
  KinesisPackage: [github.com/aws/aws-sdk-go-v2/service/kinesis, github.com/aws/aws-sdk-go/service/kinesis]
  Input: ["SqsPackage.*()", "SnsPackage.*()", "S3Package.*()", "KinesisPackage.*()"]
  Client: [Input, github.com/aws/aws-sdk-go/service/sqs/sqsiface.SQSAPI(), github.com/aws/aws-sdk-go/service/sns/snsiface.SNSAPI()]
functions:
  send(input, kind):
    then:
      - when: kind.is('SendMessage', 'SendMessageBatch')
        publishes: {queue: input.QueueUrl | unknown(), technology: sqs, payload: "input.assigned('MessageBody')"}
      - when: kind.is('ReceiveMessage')
        listens: {queue: input.QueueUrl | unknown(), technology: sqs}
      - when: kind.is('CreateQueue')
        declares: {queue: input.QueueName, technology: sqs}
      - when: kind.is('Publish', 'PublishBatch')
        publishes: {topic: "input.assigned('TopicArn') | input.assigned('TargetArn') | unknown()", technology: sns, payload: "input.assigned('Message')"}
      - when: kind.is('CreateTopic')
        declares: {topic: input.Name, technology: sns}
        returns: {TopicArn: input.Name}
      - when: ["kind.is('Subscribe')", "input.Protocol.isKnown().is('sqs')"]
        binds: {queue: input.Endpoint, exchange: input.TopicArn, filter: "input.assigned('Attributes').get('FilterPolicy') | false", technology: sqs}
      - when: kind.is('PutRecord', 'PutRecords')
        publishes: {stream: input.StreamName | unknown(), technology: kinesis}
      - when: kind.is('GetShardIterator')
        listens: {stream: input.StreamName | unknown(), technology: kinesis}
      - when: kind.is('GetObject', 'HeadObject', 'ListObjects', 'ListObjectsV2')
        reads: {bucket: input.Bucket | unknown()}
      - when: kind.is('PutObject', 'DeleteObject', 'DeleteObjects', 'CopyObject', 'CreateMultipartUpload')
        writes: {bucket: input.Bucket | unknown()}
      # A name stands for the URL that ends in it.
      - when: kind.is('GetQueueUrl', 'CreateQueue')
        returns: {QueueUrl: input.QueueName}
  sent():
    let: {input: "this.arguments().find(it.isA(Input))", kind: "name.removeSuffix('WithContext')"}
    when: input.name().is(kind + 'Input')
    returns: send(input, kind)
rules:
  - call: Aws.{String,ToString,StringValue}
    returns: $0
  - call: Client.*
    returns: sent()
  # A client often stands behind an interface of the program's. The call is then known by its input.
  - call: abstract
    returns: sent()
