use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use crate::workspace::{Workspace, items, text};

#[test]
fn init_writes_a_valid_file_whose_suggestions_work_and_overwrites_nothing() {
    let workspace = Workspace::new("--- app/app.js\nfetch(`${process.env.SOIL}/a`);\nfetch(`${process.env.RAIN}/b`);");
    assert!(workspace.run(&["init", "app"]).contains("1 service and 2 suggestions"));
    assert!(!workspace.path("graph.db").exists());
    workspace.run(&["validate", "app"]);

    let written = fs::read_to_string(workspace.path("app/coderadius.yaml")).unwrap();
    assert_eq!(workspace.try_run(&["init", "app"]).code, 2);
    let (head, suggestions) = written.split_once("\n---").unwrap();
    let filled = suggestions.replace("\n# ", "\n").replace("<value>", "https://farm.example.com");
    workspace.write("app/coderadius.yaml", [head, &filled].join("\n---"));
    workspace.analyse("app");
    assert!(workspace.concerns().is_empty());
}

fn ids_in(path: &Path, ids: &mut BTreeSet<String>) {
    let name = path.file_name().unwrap().to_string_lossy();
    let is_test = name.split(['_', '-', '.']).any(|word| word.starts_with("test") || word == "invariants");
    if is_test || name == "node_modules" {
    } else if path.is_dir() {
        fs::read_dir(path).unwrap().for_each(|entry| ids_in(&entry.unwrap().path(), ids));
    } else if name.ends_with(".rs") || name.ends_with(".yaml") {
        let source = fs::read_to_string(path).unwrap();
        let code = source.split("#[cfg(test)]").next().unwrap();
        let is_id = |word: &&str| {
            word.rsplit_once("@v").is_some_and(|(name, version)| {
                version.parse::<u8>().is_ok() && name.chars().all(|it| it.is_ascii_alphanumeric() || it == '-')
            })
        };
        let quoted = code.split('"').filter(is_id);
        ids.extend(quoted.chain(code.lines().filter_map(|line| line.strip_prefix("id: "))).map(str::to_owned));
    }
}

#[test]
fn extractors_lists_every_one_in_the_source() {
    let (root, mut written) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("../.."), BTreeSet::new());
    ["crates", "extractors"].iter().for_each(|folder| ids_in(&root.join(folder), &mut written));
    written.remove("untagged@v1");
    let listing = Workspace::new("").json(&["extractors"]);
    assert_eq!(items(&listing).map(|it| text(&it["id"]).to_owned()).collect::<BTreeSet<_>>(), written);
    assert!(items(&listing).any(|it| it["id"] == "symfony-messenger-php@v3" && it["covers"][0] == "symfony/messenger"));
}

#[test]
fn every_help_has_an_example() {
    let (workspace, mut pending, mut seen) = (Workspace::new(""), vec![Vec::<String>::new()], 0);
    while let Some(command) = pending.pop() {
        let help = workspace.run(&command.iter().map(String::as_str).chain(["--help"]).collect::<Vec<_>>());
        assert!(help.split_once("\nExample").is_some_and(|(_, example)| example.contains("cr ")), "{command:?}");
        let listed =
            help.split_once("Commands:\n").map_or("", |(_, rest)| rest).lines().take_while(|it| !it.is_empty());
        let names = listed.filter(|line| !line.starts_with("   ")).filter_map(|line| line.split_whitespace().next());
        pending.extend(names.filter(|name| *name != "help").map(|name| [&command[..], &[name.to_owned()]].concat()));
        seen += 1;
    }
    assert!(seen > 15);
}
