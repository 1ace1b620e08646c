format: 1
id: ent-go@v1
libraries: [entgo.io/ent]
# Rust tells the generated types of an entity by their names.
code: ent
types:
  Schema: [entgo.io/ent.Schema]
  # Its owner is the generated struct of a row.
  Builder: [Builder.*()]
functions:
  isGenerated(schema): code
rules:
  # A predicate on an edge.
  - call: entgo.io/ent/dialect/sql/sqlgraph.To
    reads: {name: $0}
  - call: entgo.io/ent/dialect/sql/sqlgraph.Edge
    reads: {name: $2}
  - subclass: Schema
    unless: class.isGenerated() | class.subclasses().first()
    misses: {facts: tables, because: "the code that ent generates for this schema, which is not in the repository"}
