//! A folder of repositories with a graph beside them.

// Each test binary uses a part of this.
#![allow(dead_code)]

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

pub struct Workspace(TempDir);

pub struct Output {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Workspace {
    /// `files` has a line `--- path` before each file. Indentation common to all lines is dropped.
    pub fn new(files: &str) -> Self {
        let workspace = Self(tempfile::tempdir().unwrap());
        workspace.add(files);
        workspace
    }

    /// With all the files in one repository, `app`, which is analysed.
    pub fn analysed(files: &str) -> Self {
        let workspace = Self::new(&files.replace("--- ", "--- app/"));
        workspace.analyse("app");
        workspace
    }

    pub fn add(&self, files: &str) {
        let indent = files.lines().find_map(|line| line.find("--- ")).unwrap_or(0);
        let files: String = files.lines().flat_map(|line| ["\n", line.get(indent..).unwrap_or_default()]).collect();
        for file in files.split("\n--- ").skip(1) {
            let (name, text) = file.split_once('\n').unwrap_or((file, ""));
            self.write(name, format!("{text}\n"));
        }
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn copy(&self, from: &Path, name: &str) {
        if from.is_file() {
            return self.write(name, fs::read(from).unwrap());
        }
        for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
            self.copy(&entry.path(), &format!("{name}/{}", entry.file_name().display()));
        }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn try_run(&self, args: &[&str]) -> Output {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cr"));
        command.current_dir(&self.0).env("CR_DB", "graph.db").env_remove("CLICOLOR_FORCE");
        let output = command.args(args).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Output { code: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
    }

    #[track_caller]
    pub fn run(&self, args: &[&str]) -> String {
        let output = self.try_run(args);
        assert_eq!(output.code, 0, "{args:?}: {}{}", output.out, output.err);
        output.out
    }

    #[track_caller]
    pub fn analyse(&self, path: &str) -> String {
        self.run(&["analyze", "code", path])
    }

    pub fn json(&self, args: &[&str]) -> Value {
        serde_json::from_str(&self.run(&[args, &["--format", "json"]].concat())).unwrap()
    }

    /// Each as `name: quality`, with `, disputed` where it is.
    pub fn nodes(&self, label: &str) -> Vec<String> {
        let describe = |node: &Value| {
            let disputed = if node["disputed"] == true { ", disputed" } else { "" };
            format!("{}: {}{disputed}", text(&node["name"]), text(&node["quality"]))
        };
        let mut nodes: Vec<_> =
            items(&self.json(&["export"])["nodes"]).filter(|it| it["label"] == label).map(describe).collect();
        nodes.sort();
        nodes
    }

    /// Each as `from -> to: quality`; a dependency has its `via` after the names.
    pub fn edges(&self, kind: &str) -> Vec<String> {
        let graph = self.json(&["export"]);
        let name = |urn: &Value| text(&items(&graph["nodes"]).find(|node| node["urn"] == *urn).unwrap()["name"]);
        let describe = |edge: &Value| {
            let via = edge["properties"]["via"].as_str().map(|via| format!(" ({via})")).unwrap_or_default();
            format!("{} -> {}{via}: {}", name(&edge["from"]), name(&edge["to"]), text(&edge["quality"]))
        };
        let edges: BTreeSet<_> = items(&graph["edges"]).filter(|edge| edge["type"] == kind).map(describe).collect();
        edges.into_iter().collect()
    }

    pub fn links(&self) -> Vec<String> {
        self.edges("DEPENDS_ON")
    }

    /// The items of `review pending`.
    pub fn concerns(&self) -> Vec<Value> {
        items(&self.json(&["review", "pending"])["items"])
            .flat_map(|entry| items(&entry["concerns"]))
            .cloned()
            .collect()
    }
}

pub fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().unwrap().iter()
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}
