format: 1
id: got-ts@v1
libraries: [got]
types:
  Made: [Client.extend()]
  Client: [got, got.got, got.Got(), Made, Client.stream]
