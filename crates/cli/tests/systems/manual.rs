//! The README and the docs stay true.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::workspace::Workspace;

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn fenced(kind: &str) -> Vec<String> {
    let readme = fs::read_to_string(root().join("README.md")).unwrap();
    readme.split(&format!("```{kind}\n")).skip(1).map(|rest| rest.split("```").next().unwrap().to_owned()).collect()
}

#[test]
fn the_first_command_analyses_the_example_and_the_second_is_what_ci_runs() {
    let ([first, second], workspace) = (<[String; 2]>::try_from(fenced("sh")).unwrap(), Workspace::new(""));
    workspace.copy(&root().join("examples"), "examples");
    let arguments: Vec<_> = first.strip_prefix("cargo run --release -- ").unwrap().split_whitespace().collect();
    assert!(workspace.run(&arguments).contains("GROUNDING"));
    assert!(fs::read_to_string(root().join(".ci/run")).unwrap().contains(second.trim()));
}

#[test]
fn each_sample_is_what_its_command_prints() {
    let (workspace, samples) = (Workspace::new(""), fenced("console").concat());
    workspace.copy(&root().join("examples/shop"), "shop");
    for sample in samples.split("$ cr ").skip(1) {
        let (arguments, expected) = sample.split_once('\n').unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_cr"));
        command.args(arguments.split(' ')).current_dir(workspace.path("shop")).env_remove("CR_DB");
        let printed = String::from_utf8(command.env_remove("CLICOLOR_FORCE").output().unwrap().stdout).unwrap();
        let mut lines = printed.lines();
        assert!(expected.lines().all(|line| lines.any(|it| it == line)), "cr {arguments} prints:\n{printed}");
    }
    assert!(workspace.path("shop/.coderadius/cache").is_dir());
}

#[test]
fn every_link_leads_somewhere_and_every_page_is_listed() {
    let readme = root().join("README.md");
    let mut pages: Vec<_> = fs::read_dir(root().join("docs")).unwrap().map(|entry| entry.unwrap().path()).collect();
    pages.retain(|page| page.is_file());
    for page in &pages {
        let name = page.file_name().unwrap().display();
        assert!(fs::read_to_string(&readme).unwrap().contains(&format!("(docs/{name})")), "the README lacks {name}");
    }
    pages.push(readme);
    for page in pages.iter().filter(|page| page.extension().is_some_and(|it| it == "md")) {
        let text = fs::read_to_string(page).unwrap();
        let links = text.split("](").skip(1).map(|rest| rest.split([')', '#']).next().unwrap());
        for link in links.filter(|link| !link.contains("://") && !link.is_empty()) {
            assert!(page.with_file_name(link).exists(), "{} links to {link}", page.display());
        }
    }
}
