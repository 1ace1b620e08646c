//! Many repositories in one graph: both stores, their faults, the terms of sharing, and coverage.

mod coverage;
mod faults;
#[path = "../../../store/tests/support/neo4j.rs"]
mod neo4j;
mod sharing;
mod stores;
#[path = "../support/workspace.rs"]
mod workspace;

use std::{
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use workspace::{Output, Workspace};

fn project_path(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

/// The linked repositories `fleet/svc0`, `fleet/svc1` and so on.
fn fleet(repositories: usize) -> Workspace {
    let workspace = Workspace::new("");
    let mut generate = Command::new(project_path("scripts/generate-fleet"));
    generate.arg(workspace.path("fleet")).args(["--repositories", &repositories.to_string()]);
    assert!(generate.status().unwrap().success());
    workspace
}

/// `line` is split at spaces. It has the test server's password, and nothing else of the job that runs the tests.
fn command(workspace: &Workspace, line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cr"));
    command.args(line.split(' ')).current_dir(workspace.path("")).env_clear();
    command.envs(std::env::var("PATH").map(|path| ("PATH", path))).env("CR_DB", "graph.db");
    command.envs(std::env::var("CR_TEST_NEO4J_PASSWORD").map(|password| ("NEO4J_PASSWORD", password)));
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

/// Returns all that it printed.
#[track_caller]
fn expect(command: &mut Command, code: i32, said: &[&str]) -> Output {
    let output = command.output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(output.status.code(), Some(code), "{out}{err}");
    said.iter().for_each(|text| assert!(out.contains(text) || err.contains(text), "no `{text}` in {out}{err}"));
    Output { code, out, err }
}

#[track_caller]
fn run(workspace: &Workspace, line: &str) -> String {
    expect(&mut command(workspace, line), 0, &[]).out
}
