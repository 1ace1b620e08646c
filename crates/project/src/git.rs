//! The remote and the commit of a working tree, read from `.git`. Git is run only for what lies in its objects.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub(crate) struct GitDir {
    /// Holds `HEAD`. Each linked worktree has its own.
    own: PathBuf,
    /// Holds the branches and the configuration.
    common: PathBuf,
}

pub(crate) struct Remote {
    /// The same for each way to reach the repository.
    pub name: String,
    pub host_and_path: String,
}

impl Remote {
    fn at(url: &str) -> Option<Self> {
        let host_and_path = host_and_path(url)?;
        let (host, path) = host_and_path.split_once('/')?;
        let authority = url.strip_prefix("ssh://").and_then(|rest| rest.split('/').next()).unwrap_or_default();
        let as_https = match authority.split_once('@') {
            // Azure DevOps' oldest form has the organisation only as its user.
            Some((user, _)) if host == "vs-ssh.visualstudio.com" && path.contains("_ssh/") => {
                format!("{}.visualstudio.com/{path}", user.to_lowercase())
            }
            // The port of Bitbucket Data Center, whose HTTPS remotes start with `scm/`.
            _ if authority.ends_with(":7999") && path.matches('/').count() == 1 => format!("{host}/scm/{path}"),
            _ => host_and_path.clone(),
        };
        Some(Self { name: cr_graph::repository_name(&as_https), host_and_path })
    }
}

impl GitDir {
    pub fn of(top_level: &Path) -> Option<Self> {
        let entry = top_level.join(".git");
        let own = if entry.is_dir() { entry } else { top_level.join(read(&entry)?.strip_prefix("gitdir:")?.trim()) };
        let common = read(&own.join("commondir")).map_or_else(|| own.clone(), |dir| own.join(dir.trim()));
        own.join("HEAD").is_file().then_some(Self { own, common })
    }

    pub fn commit(&self) -> Option<String> {
        if self.common.join("reftable").is_dir() {
            return self.ask_git_for_head();
        }
        let mut target = read(&self.own.join("HEAD"))?;
        // Git gives up at the same depth of symbolic references.
        for _ in 0..5 {
            let Some(name) = target.strip_prefix("ref:").map(str::trim) else { break };
            target = read(&self.common.join(name)).or_else(|| self.packed(name))?;
        }
        object_id(&target)
    }

    /// That of `origin`, or else the first that has a host.
    pub fn remote(&self) -> Option<Remote> {
        let config = read(&self.common.join("config"))?;
        let mut remotes = Vec::new();
        let mut section = None;
        for line in config.lines().map(str::trim) {
            if let Some(header) = line.strip_prefix('[') {
                section = header.strip_prefix("remote").and_then(|rest| rest.split('"').nth(1));
            } else if let (Some(remote), Some((key, value))) = (section, line.split_once('='))
                && key.trim().eq_ignore_ascii_case("url")
            {
                let url = value.split_whitespace().next().unwrap_or_default().trim_matches('"');
                remotes.extend(Remote::at(url).map(|name| (remote != "origin", name)));
            }
        }
        remotes.into_iter().min_by_key(|(is_other, _)| *is_other).map(|(_, name)| name)
    }

    /// The names of the tags, in order.
    pub fn tags(&self) -> Vec<String> {
        let packed = read(&self.common.join("packed-refs")).unwrap_or_default();
        let mut tags: Vec<String> =
            packed.lines().filter_map(|line| Some(line.split_once(" refs/tags/")?.1.to_owned())).collect();
        let folder = self.common.join("refs/tags");
        let loose = ignore::WalkBuilder::new(&folder)
            .standard_filters(false)
            .build()
            .flatten()
            .filter(|it| it.path().is_file());
        tags.extend(loose.filter_map(|it| Some(it.path().strip_prefix(&folder).ok()?.to_str()?.replace('\\', "/"))));
        tags.sort();
        tags.dedup();
        tags
    }

    fn packed(&self, name: &str) -> Option<String> {
        let refs = read(&self.common.join("packed-refs"))?;
        let (id, _) = refs.lines().filter_map(|line| line.split_once(' ')).find(|(_, packed)| *packed == name)?;
        Some(id.to_owned())
    }

    fn ask_git_for_head(&self) -> Option<String> {
        object_id(str::from_utf8(&self.ask_git(&["rev-parse", "--verify", "--quiet", "HEAD"])?).ok()?)
    }

    /// The tags of the commit that is checked out, and of those before it.
    pub fn reached_tags(&self) -> Vec<String> {
        let listed = if self.tags().is_empty() { None } else { self.ask_git(&["tag", "--merged", "HEAD"]) };
        String::from_utf8_lossy(&listed.unwrap_or_default()).lines().map(str::to_owned).collect()
    }

    pub fn file_at(&self, commit: &str, path: &str) -> Option<Vec<u8>> {
        self.ask_git(&["cat-file", "blob", &format!("{}:{path}", object_id(commit)?)])
    }

    fn ask_git(&self, args: &[&str]) -> Option<Vec<u8>> {
        let output =
            Command::new("git").arg("--git-dir").arg(&self.own).args(args).stdin(Stdio::null()).output().ok()?;
        output.status.success().then_some(output.stdout)
    }
}

fn read(path: &Path) -> Option<String> {
    let bytes = path.is_file().then(|| std::fs::read(path).ok())??;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

fn object_id(text: &str) -> Option<String> {
    let id = text.trim();
    (matches!(id.len(), 40 | 64) && id.bytes().all(|byte| byte.is_ascii_hexdigit())).then(|| id.to_owned())
}

/// A remote on the local disk has no host, and names nothing on another machine.
fn host_and_path(url: &str) -> Option<String> {
    let (authority, path) = match url.split_once("://") {
        Some(("file", _)) => return None,
        Some((_, rest)) => {
            let rest = rest.rsplit_once('@').filter(|(user, _)| user.contains(':')).map_or(rest, |(_, rest)| rest);
            rest.split_once('/')?
        }
        // One letter before the colon is a Windows drive.
        None => url.split_once(':').filter(|(host, _)| host.len() > 1 && !host.contains('/'))?,
    };
    let host = authority.rsplit('@').next()?;
    let is_port = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let host = host.rsplit_once(':').filter(|(_, port)| is_port(port)).map_or(host, |(host, _)| host);
    let path = path.split(['?', '#']).next()?.trim_matches('/');
    let path = path.strip_suffix(".git").unwrap_or(path).trim_end_matches('/');
    (!host.is_empty() && !path.is_empty()).then(|| format!("{}/{path}", host.to_ascii_lowercase()))
}

#[cfg(test)]
mod tests {
    use super::{Remote, host_and_path};

    #[test]
    fn every_spelling_of_a_remote_gives_one_name() {
        for url in [
            "https://git.example/acme/shop.git",
            "https://user:p/ss@Git.Example:8443/acme/shop/",
            "https://token@git.example/acme/shop",
            "ssh://git@git.example:2222/acme/shop.git",
            "git@git.example:acme/shop.git",
            "git.example:/acme/shop",
        ] {
            assert_eq!(host_and_path(url).as_deref(), Some("git.example/acme/shop"), "{url}");
        }
        for url in ["/srv/shop.git", "../shop", "file:///srv/shop", "C:\\shop"] {
            assert_eq!(host_and_path(url), None, "{url}");
        }
    }

    #[test]
    fn hosts_whose_ssh_remotes_differ_give_the_name_of_the_https_remote() {
        let azure = "dev.azure.com/acme/Farm/_git/barn";
        for (url, name) in [
            ("https://acme@dev.azure.com/acme/Farm/_git/barn", azure),
            ("git@ssh.dev.azure.com:v3/acme/Farm/barn", azure),
            ("https://acme.visualstudio.com/DefaultCollection/Farm/_git/barn", azure),
            ("acme@vs-ssh.visualstudio.com:v3/acme/Farm/barn", azure),
            ("ssh://acme@vs-ssh.visualstudio.com:22/Farm/_ssh/barn", azure),
            ("ssh://git@ssh.github.com:443/acme/barn.git", "github.com/acme/barn"),
            ("ssh://git@git.example:7999/farm/barn.git", "git.example/scm/farm/barn"),
        ] {
            assert_eq!(Remote::at(url).unwrap().name, name, "{url}");
        }
    }
}
