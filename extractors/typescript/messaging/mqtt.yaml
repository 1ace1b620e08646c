format: 1
id: mqtt-ts@v1
libraries: [mqtt, async-mqtt]
technology: mqtt
broker: Client
types:
  Package: [mqtt, async-mqtt]
  Client: ["Package.{connect,connectAsync,MqttClient}()"]
rules:
  - call: Package.{connect,connectAsync}
    connects: {address: $0}
  - call: Client.{publish,publishAsync}
    publishes: {topic: $0, payload: $1}
  - call: Client.{subscribe,subscribeAsync}
    listens: {topic: $0}
