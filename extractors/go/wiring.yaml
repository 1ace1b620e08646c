format: 1
id: wiring-go@v1
libraries: [go.uber.org/fx, go.uber.org/dig, github.com/google/wire]
# Rust keeps the container, in which a constructor is found by the type that it gives.
code: wiring
types:
  App: go.uber.org/fx.New
  Dig: ["go.uber.org/dig.{New,Container}()"]
  Set: github.com/google/wire.NewSet
  Tag: ["tag.{name,group}()"]
