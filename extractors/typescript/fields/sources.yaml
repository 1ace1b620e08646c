format: 1
id: sources-ts@v1
# Where clients put a response's body, and brokers a message's.
flows:
  - pack: [axios-ts]
    besides: [status, statusText, headers, config, request]
    moves: response -> result.data?
  - pack: [axios-ts]
    call: [$get, $post, $put, $patch, $delete, $request]
    moves: response -> result
  - pack: [fetch-ts, ky-ts]
    moves: [response -> result.json(), response -> result.text()]
  - pack: [fetch-ts]
    call: [GET, POST, PUT, PATCH, DELETE]
    moves: response -> result.data
  - pack: [angular-ts, ofetch-ts, zodios-ts, nestjs-microservices-ts, nestjs-rabbitmq-ts]
    moves: response -> result
  - pack: [ofetch-ts]
    call: [useFetch, useLazyFetch]
    moves: response -> result.data.value?
  - pack: [request-ts]
    moves: [response -> $1.<2>, response -> $1.<1>.body]
  - pack: [got-ts, superagent-ts]
    moves: [response -> result.body, response -> result.json()]
  - pack: [trpc-client-ts]
    call: [query, mutate, fetch, ensureData]
    moves: response -> result
  - pack: [trpc-client-ts]
    call: [useQuery, useLazyQuery]
    moves: [response -> result.data, response -> $1.select.<0>, response -> $1.onSuccess.<0>]
  - pack: [trpc-client-ts]
    call: [useSuspenseQuery]
    moves: response -> result.0
  - pack: [trpc-client-ts]
    call: [useInfiniteQuery]
    moves: [response -> result.data.pages, response -> $1.getNextPageParam.<0>]
  - pack: [trpc-client-ts]
    call: [queryOptions, infiniteQueryOptions]
    moves: [response -> result.queryFn(), response -> $1.select.<0>, response -> $1.getNextPageParam.<0>]
  - pack: [trpc-client-ts]
    call: [useMutation]
    moves:
      - response -> result.data
      - response -> result.mutateAsync()
      - response -> result.mutate.$1.onSuccess.<0>
      - response -> $0.onSuccess.<0>
  - pack: [trpc-client-ts]
    call: [mutationOptions]
    moves: [response -> result.mutationFn(), response -> $0.onSuccess.<0>]
  - pack: [amqplib-ts]
    moves: message -> handler.<0>.content
  - pack: [nats-streaming-ts]
    moves: message -> handler.<0>.getData()
  - pack: [nats-ts]
    moves: [message -> handler.<1>.data, message -> handler.<1>.json()]
  - pack: [kafkajs-ts]
    moves: [message -> handler.<0>.message.value, message -> handler.<0>.batch.messages.value]
  - pack: [bull-ts, pubsub-ts]
    moves: message -> handler.<0>.data
  - pack: [sqs-ts]
    moves: message -> handler.<0>.Body
  - pack: [nestjs-microservices-ts]
    moves: message -> handler.Payload.<0>
  - pack: [nestjs-rabbitmq-ts]
    moves: message -> handler.RabbitPayload.<0>
