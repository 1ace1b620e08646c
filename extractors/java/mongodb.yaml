format: 1
id: mongodb-java@v1
libraries: [com.mongodb, com.mongodb.client, com.mongodb.reactivestreams, org.mongodb:mongodb-driver-sync, org.bson]
technology: mongodb
types:
  Driver: [com.mongodb.client, com.mongodb.reactivestreams.client]
  Client: [Driver.MongoClient(), Driver.MongoClients.create(), com.mongodb.MongoClient()]
  Db: [Driver.MongoDatabase(), Client.getDatabase(), spring-mongodb::Template.getDb(), "Db.{withCodecRegistry,withWriteConcern,withReadPreference}()"]
  Named: [Driver.MongoCollection(), Db.getCollection(), spring-mongodb::Template.getCollection()]
  Collection: [Named, "Collection.{withCodecRegistry,withDocumentClass,withWriteConcern,withReadConcern,withReadPreference}()"]
  Stages: [com.mongodb.client.model.Aggregates]
tables:
  - {type: Named, name: $0 | unknown()}
rules:
  - call: Driver.MongoClients.create
    connects: {address: $0}
  - call: com.mongodb.MongoClient
    connects: {address: $0, port: $1.isNumber()}
  - phase: loaded
    let: {key: =quarkus.mongodb.connection-string}
    when: settings::property(key)
    at: settings::place(key)
    connects: {address: settings::property(key)}
  - call: Client.getDatabase
    selects: {database: $0}
  - call: Db.createCollection
    defines: {name: $0}
  - call: Collection.{createIndex,createIndexes}
    defines: {table: Named}
  - call: Collection.{find,count,countDocuments,estimatedDocumentCount,distinct,aggregate,watch}
    reads: {table: Named}
  - call: Collection.{insertOne,insertMany,updateOne,updateMany,replaceOne,deleteOne,deleteMany,bulkWrite}
    writes: {table: Named}
  - call: Collection.{findOneAndUpdate,findOneAndReplace,findOneAndDelete}
    writes: {table: Named}
  - call: Stages.{lookup,graphLookup,unionWith}
    reads: {name: $0}
  - call: Stages.{out,merge}
    writes: {name: $0.isText()}
