//! What git, and the CI job around it, say of a working tree.

use std::{
    env, fs,
    path::PathBuf,
    process::{Command, Stdio},
};

#[derive(Clone, Debug)]
pub(super) struct Checkout {
    pub root: PathBuf,
    pub commit: String,
}

/// Paths relative to the root.
#[derive(Default)]
pub(super) struct Changes {
    pub modified: Vec<String>,
    pub untracked: Vec<String>,
}

/// The CI job that was started for this very commit.
struct Job {
    branch: Option<String>,
    default_branch: Option<String>,
}

impl Checkout {
    pub fn changes(&self) -> Result<Changes, String> {
        let status = self.git(&["status", "--porcelain", "-z", "--untracked-files=all", "--no-renames"])?;
        let mut changes = Changes::default();
        for (state, file) in status.split('\0').filter_map(|entry| entry.split_at_checked(3)) {
            if state == "?? " { &mut changes.untracked } else { &mut changes.modified }.push(file.to_owned());
        }
        Ok(changes)
    }

    /// In seconds since 1970.
    pub fn committed_at(&self) -> Option<i64> {
        let commit = self.git(&["cat-file", "commit", &self.commit]).ok()?;
        commit.lines().find(|line| line.starts_with("committer "))?.rsplit(' ').nth(1)?.parse().ok()
    }

    /// False also where a shallow clone lacks the commits between them.
    pub fn is_ancestor(&self, older: &str, newer: &str) -> bool {
        self.git(&["merge-base", "--is-ancestor", "--end-of-options", older, newer]).is_ok()
    }

    /// `None` for a detached head.
    pub fn branch(&self) -> Option<String> {
        self.target_of("HEAD", "refs/heads/")
    }

    pub fn default_branch(&self) -> Option<String> {
        let by_custom = || ["main", "master"].into_iter().find(|name| self.tips(name).next().is_some());
        let of_job = self.job().and_then(|job| job.default_branch);
        of_job
            .or_else(|| self.target_of("refs/remotes/origin/HEAD", "refs/remotes/origin/"))
            .or_else(|| by_custom().map(str::to_owned))
    }

    /// For a detached head. A CI job's clone may have no branches at all.
    pub fn is_on(&self, branch: &str) -> bool {
        self.job().is_some_and(|job| job.branch.as_deref() == Some(branch))
            || self.tips(branch).any(|tip| self.is_ancestor(&self.commit, &tip))
    }

    fn tips(&self, branch: &str) -> impl Iterator<Item = String> {
        let names = [format!("refs/remotes/origin/{branch}"), format!("refs/heads/{branch}")];
        names.into_iter().filter(|name| self.git(&["show-ref", "--verify", "--quiet", name]).is_ok())
    }

    fn target_of(&self, reference: &str, prefix: &str) -> Option<String> {
        Some(self.git(&["symbolic-ref", "--quiet", reference]).ok()?.trim().strip_prefix(prefix)?.to_owned())
    }

    fn job(&self) -> Option<Job> {
        let variable = |name| env::var(name).ok().filter(|value| !value.is_empty());
        if variable("CI_COMMIT_SHA").as_ref() == Some(&self.commit) {
            return Some(Job { branch: variable("CI_COMMIT_BRANCH"), default_branch: variable("CI_DEFAULT_BRANCH") });
        }
        variable("GITHUB_SHA").filter(|commit| *commit == self.commit)?;
        let event = variable("GITHUB_EVENT_PATH").and_then(|path| fs::read(path).ok());
        let event: serde_json::Value = event.and_then(|it| serde_json::from_slice(&it).ok()).unwrap_or_default();
        Some(Job {
            branch: variable("GITHUB_REF").and_then(|it| Some(it.strip_prefix("refs/heads/")?.to_owned())),
            default_branch: event["repository"]["default_branch"].as_str().map(str::to_owned),
        })
    }

    /// It starts no file-system monitor, fetches nothing, and writes nothing.
    fn git(&self, arguments: &[&str]) -> Result<String, String> {
        let mut git = Command::new("git");
        git.args(["--no-optional-locks", "-c", "core.fsmonitor=false"]).args(arguments).current_dir(&self.root);
        git.env("GIT_NO_LAZY_FETCH", "1")
            .env_remove("GIT_DIR")
            .env_remove("GIT_WORK_TREE")
            .env_remove("GIT_INDEX_FILE");
        let output = git.stdin(Stdio::null()).output().map_err(|cause| format!("git does not start: {cause}"))?;
        if output.status.success() {
            return Ok(String::from_utf8_lossy(&output.stdout).into_owned());
        }
        Err(format!("git says: {}", String::from_utf8_lossy(&output.stderr).lines().next().unwrap_or("nothing")))
    }
}
