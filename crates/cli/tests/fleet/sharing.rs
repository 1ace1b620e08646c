//! A shared store takes only a clean default branch, never older than what it has.

use std::process::Command;

use crate::{command, expect, neo4j::Neo4j, run, workspace::Workspace};

const APP: &str = "import express from 'express';\nconst app = express();\napp.listen(80);\n";

/// `origin` has three commits on `trunk`, a day apart, and one more on `feature`.
fn upstream() -> Workspace {
    let workspace =
        Workspace::new("--- origin/package.json\n{\"name\": \"shop\", \"dependencies\": {\"express\": \"4\"}}");
    git(&workspace, "-C origin init --initial-branch trunk", 1);
    for day in 1..=4 {
        if day == 4 {
            git(&workspace, "-C origin switch -c feature", day);
        }
        workspace.write("origin/app.ts", format!("{APP}app.get('/day{day}', show);\n"));
        git(&workspace, "-C origin add .", day);
        git(&workspace, "-C origin commit -m change", day);
    }
    git(&workspace, "-C origin branch earlier trunk~", 1);
    git(&workspace, "-C origin switch trunk", 1);
    workspace
}

fn git(workspace: &Workspace, line: &str, day: u8) -> String {
    let mut git = Command::new("git");
    git.args(["-c", "user.name=Test", "-c", "user.email=test@example.com"]).args(line.split(' '));
    git.env("GIT_CONFIG_GLOBAL", "/dev/null").env("GIT_COMMITTER_DATE", format!("2026-01-0{day}T00:00:00Z"));
    expect(git.current_dir(workspace.path("")), 0, &[]).out.trim().to_owned()
}

fn sync(workspace: &Workspace, rest: &str) -> Command {
    command(workspace, &format!("analyze code --repo-name shop --shared {rest}"))
}

#[test]
fn a_server_refuses_another_branch_unless_forced() {
    let (workspace, neo4j) = (upstream(), Neo4j::empty());
    git(&workspace, "clone --branch feature origin shop", 1);
    let line = format!("analyze code shop --db {}", neo4j.server.address());
    expect(&mut command(&workspace, &line), 2, &["default branch, `trunk`, and this is `feature`", "--force"]);
    assert_eq!(neo4j.cypher("MATCH (n:APIEndpoint) RETURN n.name").len(), 0);
    expect(&mut command(&workspace, &format!("{line} --force")), 0, &["/day4"]);
    expect(&mut command(&workspace, "analyze code shop"), 0, &["/day4"]);
}

#[test]
fn uncommitted_work_is_refused_and_a_jobs_own_files_are_not() {
    let workspace = upstream();
    git(&workspace, "clone origin shop", 1);
    workspace.write("shop/report.json", "{}");
    expect(&mut sync(&workspace, "shop"), 0, &[]);
    let before = run(&workspace, "export");
    let changes = [("app.ts", ""), ("extra.ts", ""), ("migrations/001.sql", "CREATE TABLE drafts (id int);")];
    for (file, text) in changes {
        workspace.write(&format!("shop/{file}"), text);
        expect(&mut sync(&workspace, "shop"), 2, &[&format!("{file} is not committed")]);
        git(&workspace, "-C shop stash --include-untracked", 1);
    }
    assert_eq!(run(&workspace, "export"), before);
}

#[test]
fn an_older_commit_is_refused_with_or_without_the_history() {
    let workspace = upstream();
    git(&workspace, "clone origin shop", 1);
    git(&workspace, "-C shop switch --detach trunk~2", 1);
    expect(&mut sync(&workspace, "shop"), 0, &["/day1"]);
    git(&workspace, "clone --no-local --depth 1 origin shallow", 1);
    expect(&mut sync(&workspace, "shallow"), 0, &["/day3"]);
    expect(&mut sync(&workspace, "shallow"), 0, &["/day3"]);

    expect(&mut sync(&workspace, "shop"), 2, &["is older than the stored commit"]);
    git(&workspace, "clone --no-local --depth 1 --branch earlier origin late", 1);
    expect(&mut sync(&workspace, "late --default-branch earlier"), 2, &["is older than the stored commit"]);
    workspace.write("plain/app.ts", APP);
    expect(&mut sync(&workspace, "plain"), 2, &["this folder has none"]);
    expect(&mut sync(&workspace, "shop --force"), 0, &["/day1"]);
}

#[test]
fn a_detached_clone_without_branches_goes_by_its_ci_job() {
    let workspace = upstream();
    git(&workspace, "init job", 1);
    git(&workspace, "-C job fetch --depth 1 ../origin trunk", 1);
    git(&workspace, "-C job switch --detach FETCH_HEAD", 1);
    let commit = git(&workspace, "-C job rev-parse HEAD", 1);
    workspace.write("event.json", r#"{"repository": {"default_branch": "trunk"}}"#);
    expect(&mut sync(&workspace, "job"), 2, &["--default-branch"]);
    for (branch, code) in [("feature", 2), ("trunk", 0)] {
        let reference = format!("refs/heads/{branch}");
        let github = [("GITHUB_SHA", &*commit), ("GITHUB_REF", &reference), ("GITHUB_EVENT_PATH", "event.json")];
        let gitlab = [("CI_COMMIT_SHA", &*commit), ("CI_COMMIT_BRANCH", branch), ("CI_DEFAULT_BRANCH", "trunk")];
        [github, gitlab].into_iter().for_each(|job| drop(expect(sync(&workspace, "job").envs(job), code, &[])));
    }
}

#[test]
fn an_overlay_takes_any_working_tree_and_stores_nothing() {
    let workspace = upstream();
    git(&workspace, "clone origin shop", 1);
    expect(&mut sync(&workspace, "shop"), 0, &[]);
    let before = run(&workspace, "export --full");
    workspace.write("graph.json", &before);
    workspace.write("shop/app.ts", format!("{APP}app.get('/draft', show);\n"));
    for db in ["graph.db", "graph.json"] {
        expect(&mut sync(&workspace, &format!("shop --overlay --db {db}")), 0, &["/draft", "retracted"]);
        assert_eq!(run(&workspace, &format!("export --full --db {db}")), before);
    }
}
