format: 1
id: decoding-go@v1
# The types that responses and messages are decoded into.
types:
  Json: [encoding/json, github.com/goccy/go-json, github.com/json-iterator/go, github.com/bytedance/sonic]
rules:
  - call: Json.Unmarshal
    run: decodes($0, $1)
  - call: Json.NewDecoder().Decode
    run: decodes(receiver, $0)
  - call: io.Copy
    run: decodes($1, unknown())
