format: 1
id: grpc-java@v1
libraries: [io.grpc, io.grpc.stub, io.grpc.netty, io.grpc.protobuf, net.devh.boot, io.quarkus.grpc, org.springframework.grpc]
# Rust reads the `.proto` files, and the language has no statement for a gRPC method.
code: grpc
types:
  Builders:
    - io.grpc.ManagedChannelBuilder
    - io.grpc.netty.NettyChannelBuilder
    - io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder
    - io.grpc.okhttp.OkHttpChannelBuilder
  Opened: ["Builders.{forAddress,forTarget}()", "io.grpc.Grpc.{newChannelBuilder,newChannelBuilderForAddress}()", "unread.Grpc.{newChannelBuilder,newChannelBuilderForAddress}()"]
  Channel: [Opened, Channel.*()]
  # What `protoc` writes is not read.
  Promised: [unread.*.*()]
  Stub: []
  Client: [net.devh.boot.grpc.client.inject.GrpcClient(), io.quarkus.grpc.GrpcClient()]
  Service: [io.quarkus.grpc.GrpcService()]
functions:
  send(service, method, address): code
  serve(service, class): code
  isService(name): code
  serviceOf(generated): generated.libraryPath().match('\.(?:Mutiny|Reactor)?(\w+)Grpc\b').1
  stub(service, address): "wrap({service: service, address: address}, Stub)"
  plain(target): target.replace('^(static|dns|discovery):/+', '')
  addressOf(channel):
    let: {opened: channel.nearest(Opened)}
    returns: if(opened.name().shows('Address'), address(opened.$0, opened.$1), plain(opened.$0)) | channel.isText()
  named(name): >-
    plain(settings::property('grpc.client.' + name + '.address') | settings::property('spring.grpc.client.channels.' + name + '.address'))
    | settings::property('quarkus.grpc.clients.' + name + '.host') | name
  isOption(name): name.shows('^(with[A-Z]|get(Channel|CallOptions)$)')
rules:
  - call: unread.*.{newStub,newBlockingStub,newBlockingV2Stub,newFutureStub,newMutinyStub,newReactorStub}
    when: serviceOf(this)
    returns: stub(serviceOf(this), addressOf($0))
  - call: io.grpc.ClientInterceptors.intercept
    returns: $0
  - call: org.springframework.grpc.client.GrpcChannelFactory().createChannel
    returns: named($0)
  - parameter: Client
    let: {service: serviceOf(parameter.type) | isService(parameter.type.libraryName())}
    when: service
    returns: stub(service, named($value | parameter.name))
  - call: Stub.*
    when: isOption(name)
    returns: receiver
    else: {run: "send(owner.service, name, owner.address)"}
  # A stub that only a declaration promises.
  - call: Promised.*
    when: receiver.libraryPath().shows('Grpc\.\w+Stub\b[^.]*$')
    returns: forward(stub(serviceOf(receiver), null).member(name))
  - phase: loaded
    each: {class: classes().where(not(it.isAbstract()))}
    then:
      each: {base: annotations::foreignTypes(class)}
      let: {isMarked: class.decorators(Service).first()}
      run: serve(if(base.libraryName().shows('ImplBase$|^AsyncService$'), serviceOf(base), if(isMarked, isService(base.libraryName()))), class)
