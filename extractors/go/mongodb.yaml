format: 1
id: mongodb-go@v1
libraries: [go.mongodb.org/mongo-driver]
technology: mongodb
types:
  Mongo: [go.mongodb.org/mongo-driver/mongo]
  Bson: [go.mongodb.org/mongo-driver/bson, go.mongodb.org/mongo-driver/bson/primitive]
  Client: ["Mongo.{Client,Connect,NewClient}()", Db.Client()]
  Db: [Mongo.Database(), Client.Database(), Collection.Database()]
  Collection: [Mongo.Collection(), Db.Collection()]
  Options: [go.mongodb.org/mongo-driver/mongo/options.Client(), Options.*()]
functions:
  document(pairs): >-
    pairs.map({key: it.isDictionary().Key | it.isList().at(0), value: it.isDictionary().Value | it.isList().at(1)}).dictionary()
tables:
  - {type: Collection, name: $0 | unknown()}
rules:
  - call: Mongo.{Connect,NewClient}
    connects: {address: "($0..).where(it.isA(Options)).map(it.chain().find(it.name().is('ApplyURI', 'SetHosts')).$0).first()"}
  - call: Client.Database
    selects: {database: $0}
  - call: Db.CreateCollection
    defines: {name: $1}
  - call: Collection.Indexes().{CreateOne,CreateMany}
    defines: {table: Collection}
  - call: Collection.{Find,FindOne,CountDocuments,EstimatedDocumentCount,Distinct,Aggregate,Watch}
    reads: {table: Collection}
  - call: Collection.{InsertOne,InsertMany,UpdateOne,UpdateMany,UpdateByID,ReplaceOne,DeleteOne,DeleteMany,BulkWrite}
    writes: {table: Collection}
  - call: Collection.{FindOneAndUpdate,FindOneAndReplace,FindOneAndDelete}
    writes: {table: Collection}
  - call: Collection.Aggregate
    run: pipeline($1)
  # Ordered documents, as the dictionaries and lists that a pipeline is read from.
  - call: Bson.D
    returns: document($0..)
  - call: Bson.E
    returns: "{Key: $Key | $0, Value: $Value | $1}"
  - call: Bson.A
    returns: $0..
  - call: Mongo.Pipeline
    returns: ($0..).map(if(it.isList(), document(it), it))
