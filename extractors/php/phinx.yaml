format: 1
id: phinx-php@v4
libraries: [robmorgan/phinx, cakephp/migrations]
types:
  Migration: [Phinx\Migration\AbstractMigration, Migrations\AbstractMigration, Migrations\BaseMigration]
  Handle: [Migration.table()]
  Table: [Handle, "Table.*!{exists,hasColumn,hasIndex,hasForeignKey,getName}()"]
rules:
  - call: Migration.{execute,query,fetchAll,fetchRow}
    sql: $0
  - subclass: Migration
    phase: start
    run: language::migrate(class, 'phinx', ['change', 'up'])
  - call: Migration.dropTable
    migrates: {drops: $0}
  - call: Table.create
    at: Handle
    migrates: {creates: named()}
  # `save` creates a table that does not exist, and otherwise updates it.
  - call: Table.save
    when: language::chained(this, 'addColumn')
    unless: language::chained(this, ['drop', 'rename'])
    at: Handle
    migrates: {creates: named()}
  - call: Table.drop
    at: Handle
    migrates: {drops: named()}
  - call: Table.rename
    at: Handle
    migrates: {renames: named(), to: $0}
  - call: Table.addColumn
    migrates: {alters: named(), columns: [$0]}
  - call: Table.removeColumn
    migrates: {alters: named(), drops: $0}
  - call: Table.renameColumn
    migrates: {alters: named(), renames: $0, to: $1}
renaming:
  let:
    all: remembered('phinx', 'environments') | remember('phinx', 'environments', environments())
    variants: all.map(table.prefix(it.table_prefix).suffix(it.table_suffix).prefix(it.schema + '.')).distinct()
  name: table.prefix(all.first().table_prefix).suffix(all.first().table_suffix)
  schema: all.first().schema
  doubted: if(variants.at(1), 'environments that name tables differently')
functions:
  named(): Handle.$tableName | Handle.$0
  # The settings of those that migrations may be run in.
  environments():
    let:
      all: files('phinx.{php,json,yaml,yml}').first().load().isDictionary().environments.isDictionary()
      default: all.get(language::known(all.default_environment | all.default_database))
    returns: if(default, [default], all.where(it.isDictionary())) | []
