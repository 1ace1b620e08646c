use crate::workspace::Workspace;

const APP: &str = "const app = require('express')();\napp.get('/seeds', f);\n";

#[test]
fn a_wrong_declaration_stops_the_run_and_leaves_the_graph() {
    let workspace = Workspace::analysed(&format!("--- app.js\n{APP}"));
    let before = workspace.run(&["export"]);
    workspace.write("app/app.js", "");
    let faults = [
        ("mesageBrokers: []", "coderadius.yaml:1:1\n  help: did you mean `messageBrokers`?"),
        (
            "rules:\n- format: 1\n  id: a-ts@v1\n  rules:\n  - {call: a.b, publishs: {}}",
            ":5:17\n  help: did you mean `publishes`?",
        ),
        ("rules:\n- format: 1\n  id: a-ts@v1\n  rules:\n  - {call: a..b}", "cannot read the path `a..b()`"),
    ];
    for (text, message) in faults {
        workspace.write("app/coderadius.yaml", text);
        for command in [&["analyze", "code", "app"][..], &["validate", "app"], &["validate", "app/coderadius.yaml"]] {
            let output = workspace.try_run(command);
            assert!(output.code == 2 && output.err.contains(message), "{command:?}: {}", output.err);
        }
    }
    assert_eq!(workspace.run(&["export"]), before);
}

#[test]
fn a_broken_manifest_or_contract_is_a_warning() {
    let workspace = Workspace::new(&format!("--- app/app.js\n{APP}"));
    let bomb: String =
        (1..12).map(|n| format!("l{n}: &l{n} [{}]\n", vec![format!("*l{}", n - 1); 9].join(", "))).collect();
    workspace.write("app/compose.yaml", format!("l0: &l0 [a]\n{bomb}"));
    let broken = ["openapi.yaml", "k8s.yaml", "catalog-info.yaml"];
    broken.iter().for_each(|name| workspace.write(&format!("app/{name}"), "openapi: 3\napiVersion: v1\nkind: [\n"));
    workspace.write("app/package.json", "{\"name\": ");
    let output = workspace.try_run(&["analyze", "code", "app"]);
    assert_eq!(output.code, 0);
    for name in broken.iter().chain(&["compose.yaml", "package.json"]) {
        assert!(output.err.contains(&format!("warning: {name}:")), "{}", output.err);
    }
    assert_eq!(workspace.nodes("APIEndpoint"), ["GET /seeds: exact"]);
}

#[test]
fn a_file_that_cannot_be_read_costs_only_itself() {
    let workspace = Workspace::new("");
    let saved_on_windows = format!("\u{feff}// caf\u{e9}\n{APP}function broken( {{\n").replace('\n', "\r\n");
    workspace.write("app/app.js", saved_on_windows);
    workspace.write("app/latin.py", b"# caf\xe9\nimport sqlite3\nsqlite3.connect('a').execute('SELECT * FROM beds')\n");
    workspace.write("app/binary.js", [0_u8, 1, 2, 3].repeat(100));
    workspace.write("app/deep.js", format!("x = {}{};", "[\n".repeat(100_000), "]\n".repeat(100_000)));
    #[cfg(unix)]
    std::os::unix::fs::symlink(".", workspace.path("app/loop")).unwrap();
    let report = workspace.run(&["analyze", "code", "app", "--show-skipped"]);
    assert!(["2 files skipped", "binary.js: ", "deep.js: "].iter().all(|part| report.contains(part)), "{report}");
    assert_eq!(workspace.nodes("APIEndpoint"), ["GET /seeds: exact"]);
    assert_eq!(workspace.nodes("DataContainer"), ["beds: exact"]);
}
