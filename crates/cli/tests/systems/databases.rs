//! Tables in services with several databases, and migrations that cannot all be read.

use crate::workspace::{Workspace, items, text};

const EAST: &str = "postgres://east.example.com/farm";
const WEST: &str = "postgres://west.example.com/farm";
const NODE: &str = "--- writer/package.json\n{\"scripts\": {\"start\": \"node .\"}}\n--- writer/index.ts\n";
const PYTHON: &str = "--- writer/requirements.txt\n--- writer/main.py\n";
const PHP: &str = "--- writer/composer.json\n{}\n--- writer/index.php\n<?php\n";

/// The services `east` and `west` each read `crops` in the database of their name.
fn with_readers(reader: &dyn Fn(&str) -> String, writer: &[&str]) -> Workspace {
    let service = |name: &str| {
        format!(
            "--- {name}/package.json\n{{\"scripts\": {{\"start\": \"node .\"}}}}\n--- {name}/index.js\n{}\n",
            reader(name)
        )
    };
    let writer = writer.concat().replace("EAST", EAST).replace("WEST", WEST);
    Workspace::analysed(&format!("--- package.json\n{{}}\n{}{}{writer}", service("east"), service("west")))
}

fn with_sql_readers(writer: &[&str]) -> Workspace {
    let reader = |name: &str| {
        format!(
            "new (require('pg').Pool)({{connectionString: 'postgres://{name}.example.com/farm'}}).query('SELECT * FROM crops')"
        )
    };
    with_readers(&reader, writer)
}

fn assert_only_west_is_linked(writers: &[[&str; 2]]) {
    for writer in writers {
        assert_eq!(with_sql_readers(writer).links(), ["west -> writer (data): high"], "{}", writer[1]);
    }
}

fn tables(workspace: &Workspace) -> Vec<String> {
    let graph = workspace.json(&["export"]);
    let tables = items(&graph["nodes"]).filter(|node| node["label"] == "DataContainer");
    tables.map(|node| text(&node["urn"]).to_owned()).collect()
}

#[test]
fn a_script_writes_to_the_database_of_the_connection_that_it_uses() {
    assert_only_west_is_linked(&[
        [NODE, "import { Pool } from 'pg';
const open = (connectionString) => new Pool({ connectionString });
const [a, b] = [open('EAST'), open('WEST')];
a.query('DELETE FROM tools'); b.query('DELETE FROM crops');"],
        [NODE, "import knex from 'knex';
const a = knex({ client: 'pg', connection: 'EAST' });
const b = knex({ client: 'pg', connection: 'WEST' });
b.transaction((inner) => inner('crops').del());"],
        [NODE, "import { Sequelize } from 'sequelize';
const a = new Sequelize('EAST');
const b = new Sequelize('WEST');
b.define('crop', {}).create({});"],
        [NODE, "import { Pool } from 'pg';
import { drizzle } from 'drizzle-orm/node-postgres';
import { pgTable } from 'drizzle-orm/pg-core';
const a = drizzle('EAST');
const b = drizzle({ client: new Pool({ connectionString: 'WEST' }) });
b.delete(pgTable('crops', {}));"],
        [NODE, "import { Pool } from 'pg';
import { Kysely, PostgresDialect } from 'kysely';
const a = new Kysely({ dialect: new PostgresDialect({ pool: new Pool({ connectionString: 'EAST' }) }) });
const b = new Kysely({ dialect: new PostgresDialect({ pool: new Pool({ connectionString: 'WEST' }) }) });
b.deleteFrom('crops');"],
        [NODE, "import { DataSource, Entity } from 'typeorm';
@Entity('crops') class Crop {}
const a = new DataSource({ type: 'postgres', url: 'EAST', entities: [Crop] });
const b = new DataSource({ type: 'postgres', url: 'WEST', entities: [Crop] });
b.createQueryBuilder().delete().from(Crop).execute();"],
        [NODE, "import { Module } from '@nestjs/common';
import { InjectRepository, TypeOrmModule } from '@nestjs/typeorm';
import { Entity, Repository } from 'typeorm';
@Entity('crops') class Crop {}
class Crops { constructor(@InjectRepository(Crop, 'west') private all: Repository<Crop>) {} clear() { this.all.clear(); } }
@Module({ providers: [Crops], imports: [
  TypeOrmModule.forRoot({ type: 'postgres', url: 'EAST' }),
  TypeOrmModule.forRootAsync({ name: 'west', useFactory: () => ({ type: 'postgres', url: 'WEST' }) }),
  TypeOrmModule.forFeature([Crop], 'west'),
] }) class App {}"],
        [NODE, "import { PrismaClient } from '@prisma/client';
new PrismaClient({ datasourceUrl: 'WEST' }).crops.deleteMany();
--- writer/schema.prisma
datasource db {
  provider = \"postgresql\"
  url = \"EAST\"
}
model crops {
  id Int @id
}"],
    ]);
}

#[test]
fn python_writes_to_the_database_of_its_engine_bind_or_router() {
    let django = |code: &str, routers: &str| {
        format!(
            "from django.db import connections, models
class Crop(models.Model):
    class Meta:
        db_table = 'crops'
        app_label = 'fields'
class Router:
    def db_for_write(self, model, **hints):
        return 'west' if model._meta.app_label == 'fields' else None
def clear():
    {code}
--- writer/settings.py
INSTALLED_APPS = []
DATABASE_ROUTERS = [{routers}]
DATABASES = {{
    'default': {{'ENGINE': 'django.db.backends.postgresql', 'HOST': 'east.example.com', 'NAME': 'farm'}},
    'west': {{'ENGINE': 'django.db.backends.postgresql', 'HOST': 'west.example.com', 'NAME': 'farm'}},
}}"
        )
    };
    assert_only_west_is_linked(&[
        [
            PYTHON,
            "from sqlalchemy import MetaData, Table, create_engine, delete
from sqlalchemy.orm import sessionmaker
a = sessionmaker(bind=create_engine('EAST'))
b = sessionmaker(bind=create_engine('WEST'))
b().execute(delete(Table('crops', MetaData())))",
        ],
        [
            PYTHON,
            "from flask import Flask
from flask_sqlalchemy import SQLAlchemy
app = Flask(__name__)
app.config.update(SQLALCHEMY_DATABASE_URI='EAST', SQLALCHEMY_BINDS={'west': 'WEST'})
db = SQLAlchemy(app)
class Crops(db.Model):
    __bind_key__ = 'west'
db.session.add(Crops())",
        ],
        [
            PYTHON,
            "import peewee
from playhouse.db_url import connect
a = connect('EAST')
b = connect('WEST')
class Crops(peewee.Model):
    class Meta:
        database = b
Crops.create()",
        ],
        [
            PYTHON,
            "import psycopg\na = psycopg.connect('EAST')\nb = psycopg.connect('WEST')\nb.cursor().execute('DELETE FROM crops')",
        ],
        [PYTHON, &django("Crop.objects.create()", "'main.Router'")],
        [PYTHON, &django("Crop.objects.filter(ripe=True).using('west').delete()", "")],
        [PYTHON, &django("Crop().save(using='west')", "")],
        [PYTHON, &django("connections['west'].cursor().execute('DELETE FROM crops')", "")],
    ]);
}

const LARAVEL: &str = "
--- writer/config/database.php
<?php
return ['default' => 'east', 'connections' => [
    'east' => ['driver' => 'pgsql', 'host' => 'east.example.com', 'database' => 'farm'],
    'west' => ['driver' => 'pgsql', 'host' => 'west.example.com', 'database' => 'farm'],
]];";
const SYMFONY: &str = "
--- writer/config/packages/doctrine.yaml
doctrine:
    dbal:
        connections: {main: {url: 'EAST'}, west: {url: 'WEST'}}
    orm:
        entity_managers:
            main: {auto_mapping: true}
            far: {connection: west, mappings: {Fields: {prefix: Fields}}}";

#[test]
fn php_writes_to_the_database_of_its_named_connection() {
    let model = "class Crop extends Illuminate\\Database\\Eloquent\\Model";
    assert_only_west_is_linked(&[
        [PHP, &format!("{model} {{ protected $connection = 'west'; }}\nCrop::create([]);{LARAVEL}")],
        [PHP, &format!("{model} {{}}\n(new Crop)->setConnection('west')->save();{LARAVEL}")],
        [PHP, &format!("DB::connection('west')->delete('DELETE FROM crops');{LARAVEL}")],
        [
            PHP,
            &format!(
                "namespace Fields;
#[\\Doctrine\\ORM\\Mapping\\Entity] class crops {{}}
function sow(\\Doctrine\\ORM\\EntityManagerInterface $manager) {{ $manager->persist(new crops()); }}{SYMFONY}"
            ),
        ],
        [
            PHP,
            &format!(
                "class Crops {{
    function __construct(private Doctrine\\DBAL\\Connection $westConnection) {{}}
    function clear() {{ $this->westConnection->delete('crops'); }}
}}{SYMFONY}"
            ),
        ],
        [
            PHP,
            "$a = new PDO('pgsql:host=east.example.com;dbname=farm');
$b = new PDO('pgsql:host=west.example.com;dbname=farm');
$b->exec('DELETE FROM crops');",
        ],
    ]);
}

#[test]
fn a_collection_is_in_the_database_that_the_code_selects() {
    let reader = |name: &str| {
        format!(
            "new (require('mongodb').MongoClient)('mongodb://db.example.com').db('{name}').collection('crops').find()"
        )
    };
    let writers = [
        [
            NODE,
            "import mongoose from 'mongoose';
mongoose.connect('mongodb://db.example.com/east', { dbName: 'west' });
mongoose.model('Crop', new mongoose.Schema({})).create({});",
        ],
        [
            NODE,
            "import mongoose from 'mongoose';
mongoose.connect('mongodb://db.example.com/east');
const other = mongoose.createConnection('mongodb://db.example.com/west');
other.model('Crop', new mongoose.Schema({})).create({});",
        ],
        [PYTHON, "import pymongo\npymongo.MongoClient('mongodb://db.example.com/east').west.crops.insert_one({})"],
        [
            PYTHON,
            "import mongoengine
mongoengine.connect(host='mongodb://db.example.com/east')
mongoengine.connect(host='mongodb://db.example.com/west', alias='far')
class Crops(mongoengine.Document):
    meta = {'db_alias': 'far'}
Crops().save()",
        ],
        [PHP, "(new MongoDB\\Client('mongodb://db.example.com/east'))->west->crops->insertOne([]);"],
    ];
    for writer in writers {
        assert_eq!(with_readers(&reader, &writer).links(), ["west -> writer (data): high"], "{}", writer[1]);
    }
}

#[test]
fn a_connection_that_cannot_be_told_makes_the_links_probable() {
    let workspace = with_sql_readers(&[
        NODE,
        "import { Pool } from 'pg';
const a = new Pool({ connectionString: 'EAST' });
const b = new Pool({ connectionString: 'WEST' });
export const clear = (pool: Pool) => pool.query('DELETE FROM crops');",
    ]);
    assert_eq!(workspace.links(), ["east -> writer (data): medium", "west -> writer (data): medium"]);
}

#[test]
fn a_client_that_is_known_by_its_type_is_the_one_that_its_library_opens() {
    let code = "import { Pool } from 'pg';
import knex, { Knex } from 'knex';
const a = new Pool({ connectionString: 'EAST' });
const b = knex({ client: 'pg', connection: 'WEST' });
export const clear = (db: Knex) => db('crops').del();";
    assert_only_west_is_linked(&[[NODE, code]]);
}

#[test]
fn a_table_has_the_name_of_its_connection_and_its_migration_follows_it() {
    let code = "class Crop extends Illuminate\\Database\\Eloquent\\Model { protected $connection = 'west'; }
class Tool extends Illuminate\\Database\\Eloquent\\Model { protected $connection = 'east'; }
--- writer/migrations/1.sql
CREATE TABLE crops (id int);";
    let workspace = Workspace::analysed(&[PHP, code, LARAVEL].concat().replace("writer/", ""));
    assert_eq!(tables(&workspace), ["cr:table:app:.:default:tools", "cr:table:app:.:west:crops"]);
}

#[test]
fn a_table_that_an_unread_migration_may_have_renamed_is_probable() {
    let unread: [(&str, &[u8]); 2] = [("binary", b"\0\0\0\xff\0"), ("unparsed", b"MOVE TABLE beds AS borders;")];
    for (kind, content) in unread {
        let workspace = Workspace::new(
            "
            --- app/index.js
            new (require('pg').Pool)().query('SELECT * FROM tools')
            --- app/migrations/1.sql
            CREATE TABLE beds (id int); CREATE TABLE tools (id int);
            --- app/migrations/3.sql
            CREATE TABLE paths (id int);",
        );
        workspace.write("app/migrations/2.sql", content);
        workspace.analyse("app");
        assert_eq!(workspace.nodes("DataContainer"), ["beds: medium", "paths: exact", "tools: exact"], "{kind}");
        let review = workspace.run(&["review", "pending"]);
        assert_eq!(review.matches("`migrations/2.sql` may rename or drop").count(), 1, "{review}");
    }
}

#[test]
fn so_is_one_before_a_source_file_that_was_skipped() {
    let migration = |table: &str| format!("exports.up = (knex) => knex.schema.createTable('{table}');");
    let files =
        format!("--- app/migrations/1_a.js\n{}\n--- app/migrations/3_c.js\n{}", migration("beds"), migration("paths"));
    let workspace = Workspace::new(&files);
    workspace.write("app/migrations/2_b.js", b"\0\0\0\xff\0");
    workspace.analyse("app");
    assert_eq!(workspace.nodes("DataContainer"), ["beds: medium", "paths: exact"]);
}
