format: 1
id: objection-ts@v1
libraries: [objection]
types:
  Model: [objection.Model]
  Query: []
