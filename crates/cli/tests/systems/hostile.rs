//! Code that would cost without end costs only its own file. Each run has a cap on memory and on processor time.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::process::Command;

use crate::workspace::Workspace;

const SOUND: &str = "--- app/sound.js\nrequire('express')().get('/sound', f);\n";

/// Returns what the analysis printed.
#[track_caller]
fn survives(workspace: &Workspace) -> String {
    let capped = r#"ulimit -d 2097152 -v 2097152 -t 120 && exec timeout 300 "$0" analyze code app --db graph.db --show-skipped --threads 8"#;
    let output =
        Command::new("bash").args(["-c", capped, env!("CARGO_BIN_EXE_cr")]).current_dir(workspace.path("")).output();
    let output = output.unwrap();
    assert!(output.status.success(), "{}: {}", output.status, String::from_utf8_lossy(&output.stderr));
    assert!(workspace.nodes("APIEndpoint").contains(&"GET /sound: exact".to_owned()));
    String::from_utf8(output.stdout).unwrap()
}

fn with(files: &str) -> Workspace {
    Workspace::new(&[SOUND, files].concat())
}

#[test]
fn cycles_of_imports_classes_and_calls() {
    survives(&with(
        "--- app/a.ts\nimport { B, b } from './b';\nexport * from './b';\nexport const a = b + '/a';\nexport class A extends B {}\n\
         --- app/b.ts\nimport { A, a, none } from './a';\nexport * from './a';\nexport const b = a + none;\nexport class B extends A {}\n\
         --- app/a.py\nfrom b import *\nclass A(B): pass\ndef f(x): return f(x + 'a') + f(x + 'b')\nf('')\n\
         --- app/b.py\nfrom a import *\nclass B(A): pass\n\
         --- app/a.php\n<?php require __DIR__ . '/b.php'; class A extends B { const X = B::X; } echo A::X;\n\
         --- app/b.php\n<?php require __DIR__ . '/a.php'; class B extends A { const X = A::X; }",
    ));
}

#[test]
fn routers_mounted_in_a_ring() {
    let workspace = with(
        "--- app/ring.js\nconst express = require('express');\nconst [a, b] = [express.Router(), express.Router()];\n\
         a.use('/b', b); b.use('/a', a); b.get('/x', f);\nexpress().use('/a', a);",
    );
    survives(&workspace);
    assert_eq!(workspace.nodes("APIEndpoint"), ["GET /a/b/x: exact", "GET /sound: exact"]);
}

#[test]
fn whatever_doubles_thirty_times() {
    let doubled = |first: &str, step: &str, last: &str| {
        let steps = (1..=30).map(|n| step.replace("NEXT", &format!("c{n}")).replace("LAST", &format!("c{}", n - 1)));
        let lines: Vec<_> = [first.to_owned()].into_iter().chain(steps).chain([last.to_owned()]).collect();
        with(&format!("--- app/double.js\nconst express = require('express'), app = express();\n{}", lines.join("\n")))
    };
    let workspaces = [
        doubled("const c0 = '/a';", "const NEXT = LAST + LAST;", "app.get(c30, f);"),
        doubled("const c0 = ['/a'];", "const NEXT = [...LAST, ...LAST];", "app.get(c30, f);"),
        doubled("const c0 = ['/a'];", "const NEXT = [LAST, LAST];", "app.get(c30, f);"),
        doubled("const c0 = '/a';", "const NEXT = LAST + (pick() ? 'x' : 'y');", "app.get(c30, f);"),
        doubled("const c0 = () => app.get('/a', f);", "const NEXT = () => { LAST(); LAST(); };", "c30();"),
        doubled(
            "const c0 = express.Router().get('/a', f);",
            "const NEXT = express.Router(); NEXT.use('/x', LAST); NEXT.use('/y', LAST);",
            "app.use(c30);",
        ),
    ];
    workspaces.iter().for_each(|workspace| drop(survives(workspace)));
    for cut_short in [0, 4, 5] {
        assert!(!workspaces[cut_short].concerns().is_empty(), "{cut_short} is not sent to review");
    }
}

#[test]
fn a_huge_line_and_deep_brackets_are_refused() {
    let workspace = with("");
    workspace.write("app/line.ts", "a();".repeat(25 << 20));
    for (name, start) in [("deep.js", "x = "), ("deep.py", "x = "), ("deep.php", "<?php $x = ")] {
        workspace.write(&format!("app/{name}"), [start, &"[".repeat(100_000), &"]".repeat(100_000)].concat());
    }
    for name in
        ["package.json", "compose.yaml", "openapi.json", "schema.sql", "schema.graphql", "api.proto", "nginx.conf"]
    {
        let open = if name.ends_with("sql") {
            "("
        } else if name.ends_with("son") || name.ends_with("yaml") {
            "["
        } else {
            "a{"
        };
        workspace.write(&format!("app/lib/{name}"), open.repeat(100_000));
    }
    let printed = survives(&workspace);
    assert!(printed.contains("too large") && printed.matches("nested too deeply").count() >= 3, "{printed}");
}

#[test]
fn pipes_links_that_leave_and_names_that_are_not_text() {
    let workspace =
        with("--- outside/app.js\nrequire('express')().get('/outside', f);\n--- app/b.js\nrequire('./link.js');");
    for pipe in
        ["app/pipe.js", "app/package.json", "app/coderadius.yaml", "app/.env", "app/.gitignore", "app/.crignore"]
    {
        assert!(Command::new("mkfifo").arg(workspace.path(pipe)).status().unwrap().success());
    }
    std::os::unix::fs::symlink("../outside/app.js", workspace.path("app/link.js")).unwrap();
    std::os::unix::fs::symlink("../outside", workspace.path("app/folder")).unwrap();
    std::fs::write(workspace.path("app").join(OsStr::from_bytes(b"caf\xe9.js")), "").unwrap();
    assert!(survives(&workspace).contains("not UTF-8"));
    assert_eq!(workspace.nodes("APIEndpoint"), ["GET /sound: exact"]);
}

#[test]
fn random_text_is_refused_and_long_valid_code_is_not() {
    let workspace = with("");
    let mut state = 7_u32;
    let mut pick = |letters: &[u8]| {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        letters[(state >> 16) as usize % letters.len()]
    };
    let printable: Vec<u8> = (b' '..=b'~').chain([b'\n']).collect();
    for (name, letters) in [("signs.ts", &printable[..]), ("words.ts", b"abcdefghijklmnopqrstuvwxyz     \n")] {
        workspace.write(&format!("app/{name}"), (0..1 << 20).map(|_| pick(letters)).collect::<Vec<_>>());
    }
    let query = "sqlite3.connect('a').execute('SELECT * FROM beds')";
    workspace.write(
        "app/notes.py",
        format!(
            "import sqlite3\ndef f():\n    a = 1\n{}    {query}\n",
            "    # Something that was once tried, and at length.\n".repeat(3_000)
        ),
    );
    workspace.write(
        "app/slip.ts",
        format!(
            "let a b c d e f g h;\n{}fetch('/ponds');",
            "export const rows = [{ a: 'b c', d: 1 }];\n".repeat(3_000)
        ),
    );
    let printed = survives(&workspace);
    assert!(["2 files skipped", "signs.ts: ", "words.ts: "].iter().all(|it| printed.contains(it)), "{printed}");
    assert_eq!(workspace.nodes("DataContainer"), ["beds: exact"]);
    assert!(workspace.run(&["list"]).contains("/ponds"));
}
