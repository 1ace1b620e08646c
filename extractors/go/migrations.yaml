format: 1
id: migrations-go@v1
libraries:
  - github.com/pressly/goose
  - github.com/golang-migrate/migrate
  - github.com/rubenv/sql-migrate
  - github.com/go-gormigrate/gormigrate
  - gopkg.in/gormigrate
  - src.techknowlogick.com/xormigrate
# Rust holds the steps back from the program, and runs them in their order.
code: migrations
types:
  Goose: [github.com/pressly/goose]
  Described: [github.com/go-gormigrate/gormigrate, gopkg.in/gormigrate, src.techknowlogick.com/xormigrate, xorm.io/xorm/migrate]
  Bun: ["github.com/uptrace/bun/migrate.{NewMigrations,Migrations}()"]
functions:
  # Each is a function, a script, or a list of those.
  register(forward, backward): code
rules:
  - call: Goose.{AddMigration,AddMigrationContext,AddMigrationNoTx,AddMigrationNoTxContext}
    run: register($0, $1)
  - call: Goose.{AddNamedMigration,AddNamedMigrationContext,AddNamedMigrationNoTx,AddNamedMigrationNoTxContext}
    run: register($1, $2)
  - call: Goose.GoFunc
    returns: $RunTx | $RunDB
  - call: Goose.NewGoMigration
    run: register($1, $2)
  - call: Described.Migration
    run: register($Migrate, $Rollback)
  - call: Bun.{Register,MustRegister}
    run: register($0, $1)
  - call: github.com/rubenv/sql-migrate.Migration
    run: register($Up, $Down)
