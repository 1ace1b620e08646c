//! The example system as a git repository, and ways to change it.

use std::{fs, path::Path, process::Command};

use serde_json::Value;

use crate::workspace::{Workspace, items, text};

/// Committed in `shop`, and analysed.
pub fn shop() -> Workspace {
    let workspace = Workspace::new("");
    workspace.copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/shop"), "shop");
    workspace.commit("shop");
    workspace.analyse("shop");
    workspace
}

impl Workspace {
    #[track_caller]
    pub fn git(&self, repo: &str, args: &[&str]) -> String {
        let mut git = Command::new("git");
        git.current_dir(self.path(repo)).env("GIT_CONFIG_GLOBAL", "/dev/null");
        let output =
            git.args(["-c", "user.name=Test", "-c", "user.email=test@example.com"]).args(args).output().unwrap();
        assert!(output.status.success(), "git {args:?}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    pub fn commit(&self, repo: &str) {
        if !self.path(repo).join(".git").exists() {
            self.git(repo, &["init", "--quiet", "--initial-branch", "main"]);
        }
        self.git(repo, &["add", "--all"]);
        self.git(repo, &["commit", "--quiet", "--message", "Change"]);
    }

    #[track_caller]
    pub fn replace(&self, file: &str, old: &str, new: &str) {
        let content = fs::read_to_string(self.path(file)).unwrap();
        assert!(content.contains(old), "{file} lacks {old}");
        self.write(file, content.replace(old, new));
    }
}

/// Each as `depth effect tier service file:line name`.
pub fn dependents(impact: &Value) -> Vec<String> {
    let describe = |it: &Value| {
        let [effect, quality, service, name] = ["effect", "quality", "service", "name"].map(|key| text(&it[key]));
        let place = &it["places"][0];
        format!("{} {effect} {quality} {service} {}:{} {name}", it["depth"], text(&place["file"]), place["line"])
    };
    items(&impact["dependents"]).map(describe).collect()
}

/// An Express service of one file.
pub fn service(name: &str, code: &str) -> String {
    let manifest =
        format!(r#"{{"name": "{name}", "dependencies": {{"express": "4", "axios": "1", "pg": "8", "nats": "2"}}}}"#);
    let start = r#"import express from "express"; import axios from "axios"; const app = express(); app.listen(80);"#;
    let code: Vec<_> = code.lines().map(str::trim).collect();
    format!("--- {name}/package.json\n{manifest}\n--- {name}/main.ts\n{start}\n{}\n", code.join("\n"))
}
