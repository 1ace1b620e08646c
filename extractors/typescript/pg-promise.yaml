format: 1
id: pg-promise-ts@v2
libraries: [pg-promise]
technology: postgres
types:
  Db:
    - pg-promise()()
    - pg-promise.{IDatabase,IBaseProtocol,ITask}()
    - Db.{tx,task,txIf,taskIf}().<0>
    - Db.connect()
rules:
  - call: Db.{query,none,one,oneOrNone,many,manyOrNone,any,result,multi,multiResult,map,each}
    sql: $0.text|$0
