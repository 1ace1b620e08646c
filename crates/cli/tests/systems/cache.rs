//! A run that uses the cache gives the graph that a cold one gives.

use std::fs;

use crate::workspace::Workspace;

const FILES: &str = "
--- app/app.js
const { PATH } = require('./names');
const app = require('express')();
const pool = new (require('pg').Pool)({ host: process.env.DB, password: 'hunter2-hunter2' });
app.get(PATH, () => pool.query('SELECT * FROM seeds'));
--- app/names.js
exports.PATH = '/seeds';
--- app/.env
DB=db.example.com";

fn phases(workspace: &Workspace) -> String {
    let output = workspace.try_run(&["analyze", "code", "app", "--timings"]);
    assert_eq!(output.code, 0, "{}", output.err);
    output.err.lines().filter_map(|line| line.split(' ').next()).collect::<Vec<_>>().join(" ")
}

#[track_caller]
pub fn assert_as_cold(workspace: &Workspace) {
    drop(fs::remove_file(workspace.path("cold.db")));
    workspace.run(&["analyze", "code", "app", "--db", "cold.db", "--no-cache"]);
    assert_eq!(workspace.run(&["export"]), workspace.run(&["export", "--db", "cold.db"]));
}

fn cache_files(workspace: &Workspace) -> Vec<std::path::PathBuf> {
    fs::read_dir(workspace.path("graph.db.cache")).unwrap().map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn nothing_is_parsed_when_nothing_has_changed() {
    let workspace = Workspace::new(FILES);
    let first = workspace.analyse("app");
    assert_eq!(phases(&workspace), "walk compare store");
    assert_eq!(workspace.analyse("app"), first);
}

#[test]
fn every_kind_of_input_is_watched() {
    let workspace = Workspace::new(FILES);
    workspace.analyse("app");
    let edits = [
        ("app/names.js", "exports.PATH = '/weeds';"),
        ("app/.env", "DB=other.example.com"),
        ("app/schema.sql", "CREATE TABLE plots (id int);"),
        ("app/coderadius.yaml", "entities: [{label: DataContainer, name: sheds}]"),
        ("app/coderadius.yaml", "entities: [{label: DataContainer, name: barns}]"),
        ("app/.crignore", "schema.sql"),
    ];
    for (file, text) in edits {
        let before = workspace.run(&["export"]);
        workspace.write(file, text);
        assert!(phases(&workspace).contains("parse"), "{file}");
        assert_ne!(workspace.run(&["export"]), before, "{file}");
        assert_as_cold(&workspace);
    }
}

#[test]
fn a_cache_without_its_graph_fills_a_new_one() {
    let workspace = Workspace::new(FILES);
    workspace.analyse("app");
    fs::remove_file(workspace.path("graph.db")).unwrap();
    workspace.analyse("app");
    assert_as_cold(&workspace);
}

#[test]
fn a_damaged_cache_is_rebuilt() {
    let workspace = Workspace::new(FILES);
    workspace.analyse("app");
    let damages: [fn(&mut Vec<u8>); 3] = [
        |bytes| bytes.truncate(bytes.len() / 2),
        |bytes| bytes.iter_mut().skip(40).step_by(7).for_each(|it| *it ^= 1),
        Vec::clear,
    ];
    for damage in damages {
        for file in cache_files(&workspace) {
            let mut bytes = fs::read(&file).unwrap();
            damage(&mut bytes);
            fs::write(file, bytes).unwrap();
        }
        assert!(phases(&workspace).contains("parse"));
        assert_as_cold(&workspace);
        assert!(!phases(&workspace).contains("parse"));
    }
}

#[test]
fn the_cache_holds_no_source_text() {
    let workspace = Workspace::new(FILES);
    workspace.analyse("app");
    let cached: Vec<u8> = cache_files(&workspace).iter().flat_map(|file| fs::read(file).unwrap()).collect();
    assert!(cached.len() > 500 && !String::from_utf8_lossy(&cached).contains("hunter2"));
}

#[test]
fn a_cache_that_cannot_be_written_is_a_warning() {
    let workspace = Workspace::new(FILES);
    workspace.write("taken", "");
    let output = workspace.try_run(&["analyze", "code", "app", "--cache", "taken"]);
    assert!(output.code == 0 && output.err.contains("--no-cache"), "{}", output.err);
    assert_as_cold(&workspace);
}
