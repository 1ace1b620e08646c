//! What a migration or a model takes away, and the code that still names it.

use crate::{working_tree::losses, workspace::Workspace};

const PRISMA: &str = r#"
--- app/package.json
{"name": "nursery", "dependencies": {"@prisma/client": "5", "pg": "8"}}
--- app/prisma/schema.prisma
datasource db {
  provider = "postgresql"
  url      = env("DATABASE_URL")
}
model Plant {
  id     Int  @id
  sownAt Int  @map("sown_at")
  @@map("plants")
}
model Tray {
  id     Int  @id
  sownAt Int  @map("sown_at")
  @@map("trays")
}
--- app/prisma/migrations/1_start/migration.sql
CREATE TABLE plants (id int, sown_at int);
CREATE TABLE trays (id int, sown_at int);
--- app/main.ts
import { PrismaClient } from "@prisma/client";
const prisma = new PrismaClient();
export const sow = (id: number) => prisma.plant.update({ where: { id }, data: { sownAt: 1 } });
export const fill = (id: number) => prisma.tray.update({ where: { id }, data: { sownAt: 1 } });"#;
const SCHEMA: &str = "app/prisma/schema.prisma";
const NEXT: &str = "app/prisma/migrations/2_next/migration.sql";

fn committed(files: &str) -> Workspace {
    let workspace = Workspace::new(files);
    workspace.commit("app");
    workspace.analyse("app");
    workspace
}

/// The exit code, each loss, and the place of each dependent that breaks.
fn breaks(workspace: &Workspace) -> (i32, Vec<String>) {
    let (code, lines) = losses(workspace, "app");
    let place = |line: String| match line.strip_prefix("1 ") {
        Some(row) => row.strip_prefix("breaks ").and_then(|it| it.split(' ').nth(2)).map(str::to_owned),
        None => Some(line),
    };
    (code, lines.into_iter().filter_map(place).collect())
}

#[track_caller]
fn assert_breaks(workspace: &Workspace, code: i32, expected: &[&str]) {
    assert_eq!(breaks(workspace), (code, expected.iter().map(|it| it.to_string()).collect()));
}

#[test]
fn a_dropped_column_breaks_its_model_and_its_uses_until_both_are_gone() {
    let app = committed(PRISMA);
    app.write(NEXT, "ALTER TABLE plants DROP COLUMN sown_at;");
    assert_breaks(&app, 1, &["breaks removed plants.sown_at", "main.ts:3", "prisma/schema.prisma:7"]);
    app.replace(SCHEMA, "  sownAt Int  @map(\"sown_at\")\n  @@map(\"plants\")", "  @@map(\"plants\")");
    assert_breaks(&app, 1, &["breaks removed plants.sown_at", "main.ts:3"]);
    app.replace(
        "app/main.ts",
        "plant.update({ where: { id }, data: { sownAt: 1 } })",
        "plant.delete({ where: { id } })",
    );
    assert_breaks(&app, 0, &["none-found removed plants.sown_at"]);
}

#[test]
fn a_renamed_column_spares_the_field_that_follows_it() {
    let app = committed(PRISMA);
    app.write(NEXT, "ALTER TABLE plants RENAME COLUMN sown_at TO planted_at;");
    app.replace(SCHEMA, "\"sown_at\")\n  @@map(\"plants\")", "\"planted_at\")\n  @@map(\"plants\")");
    assert_breaks(&app, 0, &["none-found renamed plants.sown_at"]);
}

#[test]
fn a_table_that_is_made_anew_loses_only_what_the_new_one_lacks() {
    let app = committed(PRISMA);
    let anew =
        |columns| format!("CREATE TABLE fresh ({columns}); DROP TABLE plants; ALTER TABLE fresh RENAME TO plants;");
    app.write(NEXT, anew("id int, sown_at int"));
    assert_breaks(&app, 0, &[]);
    app.write(NEXT, anew("id int"));
    assert_breaks(&app, 1, &["breaks removed plants.sown_at", "main.ts:3", "prisma/schema.prisma:7"]);
}

#[test]
fn a_renamed_table_breaks_the_model_that_still_maps_it() {
    let app = committed(PRISMA);
    app.write(NEXT, "ALTER TABLE plants RENAME TO seedlings;");
    assert_breaks(&app, 1, &["breaks renamed plants", "main.ts:3", "prisma/schema.prisma:5"]);
    app.replace(SCHEMA, "\"plants\"", "\"seedlings\"");
    assert_breaks(&app, 0, &["none-found renamed plants"]);
}

#[test]
fn a_field_that_leaves_with_its_migration_breaks_the_line_that_reads_it() {
    let app = committed(
        r#"
--- app/requirements.txt
Django==5.1
--- app/beds/models.py
from django.db import models
class Bed(models.Model):
    width = models.IntegerField()
    shade = models.BooleanField()
--- app/beds/views.py
from .models import Bed
def widest():
    return Bed.objects.order_by("-width").first()
def is_dark():
    return widest().shade"#,
    );
    app.replace("app/beds/models.py", "    shade = models.BooleanField()", "");
    let operation = "class Migration(migrations.Migration):\n    operations = [migrations.RemoveField('bed', 'shade')]";
    app.write("app/beds/migrations/0002_shade.py", format!("from django.db import migrations\n{operation}"));
    assert_breaks(&app, 1, &["breaks removed beds_bed.shade", "beds/views.py:5"]);
}

#[test]
fn a_column_that_leaves_a_returned_row_may_break_those_who_read_it_from_the_response() {
    let served = r#"
import express from "express";
const app = express();
app.get("/plants/:id", async (request, response) => response.json(await prisma.plant.findFirst()));
--- app/page.ts
export const show = async (id: number) => (await (await fetch(`/plants/${id}`)).json()).sownAt;"#;
    let app = committed(&[PRISMA, served].concat());
    app.write(NEXT, "ALTER TABLE plants DROP COLUMN sown_at;");
    app.replace(SCHEMA, "  sownAt Int  @map(\"sown_at\")\n  @@map(\"plants\")", "  @@map(\"plants\")");
    app.replace("app/main.ts", "plant.update({ where: { id }, data: { sownAt: 1 } })", "plant.deleteMany()");
    let (code, lines) = losses(&app, "app");
    assert_eq!((code, lines[0].as_str()), (0, "unknown removed plants.sown_at"), "{lines:#?}");
    assert!(lines[1].contains("page.ts:1"), "{lines:#?}");
    app.replace("app/page.ts", ".sownAt", ".id");
    assert_breaks(&app, 0, &["none-found removed plants.sown_at"]);
}
