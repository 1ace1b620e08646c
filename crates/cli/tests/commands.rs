//! Runs the binary as a user does.

use std::{
    fs,
    path::PathBuf,
    process::{Command, Stdio},
};

use cr_graph::{EdgeType, Label, Observation, Origin, Scope, Urn};
use cr_grounding::{Basis, ExtractorId, Grounding, Looseness, ReviewCode};
use cr_project::{Contents, Project};
use cr_store::{Batch, NamedBy, SqliteStore, Store};
use serde_json::Value;
use tempfile::{TempDir, tempdir};

const APP: &str =
    "app.get('/users/:id', show)\ndb('postgres://app:hunter2@db').from('users')\nrouter.put('/users/:id')\n";

struct Workspace(TempDir);

impl Workspace {
    fn with(files: &[&str]) -> Self {
        let workspace = Self(tempdir().unwrap());
        for file in files {
            fs::create_dir_all(workspace.path(file).parent().unwrap()).unwrap();
            fs::write(workspace.path(file), APP).unwrap();
        }
        workspace
    }

    /// Holds a graph of fixed observations, so that these tests do not depend on any extractor.
    fn analysed() -> Self {
        let workspace = Self::with(&["shop/app.js"]);
        let mut store = SqliteStore::open_or_create(&workspace.path(".coderadius/graph.db")).unwrap();
        let origin = Origin { repo: "shop".into(), commit: None };
        let folder = workspace.path("shop").canonicalize().unwrap();
        let (location, mut contents) =
            (&cr_project::repositories(&[workspace.path("shop")]).unwrap()[0], Contents::default());
        Project::load(location, &|_, _| {}).unwrap().record_contents(&mut contents);
        let batch = Batch {
            folder,
            named_by: NamedBy::Folder,
            contents: Some(contents),
            ..Batch::new(origin.clone(), observations(&origin))
        };
        store.sync(&batch).unwrap();
        workspace
    }

    fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.0).env_remove("CR_DB").env_remove("CLICOLOR_FORCE");
        command
    }

    fn run(&self, args: &[&str], code: i32) -> String {
        let output = self.command(env!("CARGO_BIN_EXE_cr")).args(args).output().unwrap();
        let (out, err) = (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap());
        assert_eq!(output.status.code(), Some(code), "{args:?}: {out}{err}");
        if code == 0 { out } else { err }
    }

    #[track_caller]
    fn expect(&self, args: &[&str], code: i32, parts: &[&str]) {
        let text = self.run(args, code);
        assert!(parts.iter().all(|part| text.contains(part)), "{args:?} should say {parts:?}:\n{text}");
    }
}

fn observations(origin: &Origin) -> Vec<Observation> {
    let scope = Scope { repo: &origin.repo, service: "." };
    let by = |basis| Grounding::observed(ExtractorId::new("test@v1"), basis, &[]);
    let endpoint = |method, basis| {
        let urn = Urn::endpoint(scope, method, "/users/{id}");
        origin.node(urn, Label::ApiEndpoint, format!("{method} /users/{{id}}"), by(basis)).with("direction", "inbound")
    };
    let (show, users) = (Urn::function(scope, "app.js", "show"), Urn::table(scope, None, None, "users"));
    vec![
        endpoint("GET", Basis::Stated).at("app.js", 1),
        endpoint("PUT", Basis::Naming(Looseness::Tight))
            .at("app.js", 3)
            .flagged(ReviewCode::UNMOUNTED_ROUTER, "router"),
        origin.node(show.clone(), Label::Function, "show\x1b[2J", by(Basis::Stated)).at("app.js", 1),
        origin.node(users.clone(), Label::DataContainer, "users", by(Basis::Stated)).at("app.js", 2),
        origin
            .edge(EdgeType::Reads, show, users, by(Basis::Stated))
            .at("app.js", 2)
            .flagged(ReviewCode::new("odd"), ""),
    ]
}

#[test]
fn the_next_commands_run_as_printed() {
    let workspace = Workspace::with(&["it's a shop/app.js"]);
    let text = workspace.run(&["analyze", "code", "it's a shop", "--db", "my graph.db"], 0);
    let next: Vec<_> = text.lines().skip_while(|line| *line != "NEXT").skip(1).take_while(|l| !l.is_empty()).collect();
    assert_eq!(next.len(), 3, "{text}");
    for line in next {
        assert!(workspace.command("sh").args(["-c", line]).output().unwrap().status.success(), "{line}");
    }
}

#[test]
fn only_analysis_creates_the_store_which_is_found_upward() {
    let workspace = Workspace::with(&["shop/app.js"]);
    workspace.expect(&["list"], 2, &["cr analyze code"]);
    workspace.expect(&["analyze", "code", "absent"], 2, &["`absent` does not exist"]);
    assert!(!workspace.path(".coderadius").exists());

    fs::write(workspace.path("shop/blob.js"), [0; 64]).unwrap();
    workspace.expect(&["analyze", "code", "shop", "--show-skipped"], 0, &["1 file skipped", "blob.js: binary"]);
    assert_eq!(fs::read_to_string(workspace.path(".coderadius/.gitignore")).unwrap(), "*\n");
    let mut below = workspace.command(env!("CARGO_BIN_EXE_cr"));
    assert!(below.current_dir(workspace.path("shop")).arg("list").output().unwrap().status.success());
}

#[test]
fn two_folders_cannot_take_one_name() {
    let workspace = Workspace::with(&["a/api/app.js", "b/api/app.js"]);
    workspace.expect(&["analyze", "code", "a/api", "b/api"], 2, &["--repo-name"]);
    workspace.run(&["analyze", "code", "a/api"], 0);
    workspace.expect(&["analyze", "code", "b/api"], 2, &["--repo-name"]);
    workspace.expect(&["analyze", "code", "b/api", "--repo-name", "other"], 0, &["Analysed other"]);
}

#[test]
fn bad_input_names_the_valid_choices() {
    let workspace = Workspace::analysed();
    workspace.expect(&["list", "--quality-at-least", "best"], 2, &["exact, high, medium, low, speculative"]);
    workspace.expect(&["list", "--label", "Table"], 2, &["DataContainer"]);
    workspace.expect(&["list", "--source", "guess"], 2, &["ast, heuristic"]);
    workspace.expect(&["list", "--repo", "shp"], 2, &["choose from shop"]);
    workspace.expect(&["list", "--db", "shop/app.js"], 2, &["is no graph"]);
}

#[test]
fn listings_share_the_filters() {
    let workspace = Workspace::analysed();
    let names = |filters: &[&str]| {
        let json: Vec<Value> =
            serde_json::from_str(&workspace.run(&[&["list", "--format", "json"], filters].concat(), 0)).unwrap();
        json.iter().map(|entry| entry["name"].as_str().unwrap().to_owned()).collect::<Vec<_>>().join(", ")
    };
    assert_eq!(names(&[]), "users, GET /users/{id}, PUT /users/{id}");
    assert_eq!(names(&["--label", "apiendpoint", "--quality-at-least", "high"]), "GET /users/{id}");
    assert_eq!(names(&["--source", "llm", "--source", "heuristic", "--repo", "shop"]), "PUT /users/{id}");
    assert_eq!(names(&["--extractor", "test@v2"]), "");

    fs::write(workspace.path("shop/app.js"), "").unwrap();
    workspace.run(&["analyze", "code", "shop"], 0);
    assert_eq!(names(&["--label", "DataContainer"]), "");
    workspace.expect(&["list", "--history", "--extractor", "test@v1"], 0, &["users", "retracted"]);
    workspace.expect(&["explain", "users", "--history"], 0, &["retracted"]);
}

#[test]
fn review_lists_flagged_nodes_and_edges() {
    let item = "\n  PUT /users/{id}  APIEndpoint  heuristic/medium\n    → No application was seen to mount";
    let edge = "PENDING (2)\n  show\\u{1b}[2J → users  READS  ast/exact";
    Workspace::analysed().expect(&["review", "pending"], 0, &[item, "app.js:3", "mounts:", edge, "`odd`"]);
}

#[test]
fn explain_takes_short_forms_and_shows_the_code() {
    let workspace = Workspace::analysed();
    workspace.expect(&["explain", "users"], 0, &["Verified", "app.js:2", "db('***').from('users')", "← READS"]);
    workspace.expect(&["explain", "get /users/:userId"], 0, &["app.get('/users/:id', show)"]);
    workspace.expect(&["explain", "cr:table:shop:.:default:users", "--format", "json"], 0, &[r#""state":"current""#]);
    workspace.expect(&["explain", "/users/:id"], 2, &["GET%20/users/{}", "PUT%20/users/{}"]);
    workspace.expect(&["explain", "usres"], 2, &["did you mean `users`"]);

    fs::write(workspace.path("shop/app.js"), "").unwrap();
    workspace.expect(&["explain", "users"], 0, &["has changed"]);
    fs::remove_file(workspace.path("shop/app.js")).unwrap();
    workspace.expect(&["explain", "users"], 0, &["is gone"]);
}

#[test]
fn the_export_does_not_depend_on_the_folder() {
    let export = || Workspace::analysed().run(&["export", "--format", "json"], 0);
    assert_eq!(export(), export());
}

#[test]
fn a_closed_pipe_is_no_error() {
    let workspace = Workspace::analysed();
    for args in [&["export"][..], &["list"], &["completions", "bash"]] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output =
            workspace.command(env!("CARGO_BIN_EXE_cr")).args(args).stdout(Stdio::from(writer)).output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
    }
}

#[test]
fn every_help_has_an_example() {
    let workspace = Workspace::with(&[]);
    for command in [
        "",
        "analyze",
        "analyze code",
        "list",
        "review",
        "review pending",
        "explain",
        "query",
        "policy",
        "export",
        "validate",
        "completions",
    ] {
        workspace.expect(&command.split_whitespace().chain(["--help"]).collect::<Vec<_>>(), 0, &["Example"]);
    }
}
