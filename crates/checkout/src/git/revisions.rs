//! Compares a working tree with a revision. Every command here only reads, and none runs a hook or a filter.

use std::{
    collections::BTreeSet,
    fs,
    io::{self, BufRead, BufReader, BufWriter, Read, Write},
    path::{Component, Path},
    process::Stdio,
};

use tempfile::TempDir;

use super::{Git, GitError};

impl Git {
    pub fn commit(&self, revision: &str) -> Option<String> {
        let id = self.run(&["rev-parse", "--verify", "--end-of-options", &format!("{revision}^{{commit}}")]).ok()?;
        Some(id.trim().to_owned()).filter(|id| id.bytes().all(|byte| byte.is_ascii_hexdigit()))
    }

    pub fn merge_base(&self, revision: &str) -> Result<String, GitError> {
        let line = |args: &[&str]| self.run(args).ok().map(|output| output.trim().to_owned());
        let head = self.commit("HEAD").ok_or(GitError::NoCommit)?;
        let is_shallow = line(&["rev-parse", "--is-shallow-repository"]).as_deref() == Some("true");
        let base = self.commit(revision);
        let fault = match (base.as_ref().and_then(|base| line(&["merge-base", base, &head])), base) {
            (Some(found), _) => return Ok(found),
            _ if is_shallow => GitError::Shallow,
            (_, None) => GitError::UnknownRevision,
            (_, Some(_)) => GitError::Unrelated,
        };
        Err(fault(revision.to_owned()))
    }

    /// The files of the working tree that differ from the commit's, that it lacks, or that are gone.
    pub fn changed_files(&self, commit: &str) -> Result<Vec<String>, GitError> {
        // Unlike `git diff`, this does not refresh the index. It may list a file that was only touched.
        let tracked = self.run(&["diff-index", "--name-only", "-z", commit, "--"])?;
        let others = self.run(&["ls-files", "--others", "--exclude-standard", "-z"])?;
        let is_changed = |file: &&str| {
            let stored = self.command().args(["cat-file", "blob", &format!("{commit}:{file}")]).output();
            // Git may give a checkout other line ends than it stores.
            let lines = |bytes: &[u8]| Vec::from_iter(bytes.iter().copied().filter(|byte| *byte != b'\r'));
            let path = self.root.join(file);
            let now =
                fs::read_link(&path).map(|it| it.into_os_string().into_encoded_bytes()).or_else(|_| fs::read(path));
            !stored.is_ok_and(|it| it.status.success() && now.is_ok_and(|now| lines(&now) == lines(&it.stdout)))
        };
        let files = tracked.split_terminator('\0').filter(is_changed).chain(others.split_terminator('\0'));
        Ok(files.map(str::to_owned).collect())
    }

    /// What a sparse checkout lacks. It has not been removed.
    pub fn absent_files(&self) -> Result<BTreeSet<String>, GitError> {
        let index = self.run(&["ls-files", "-t", "-z"])?;
        let skipped = index.split('\0').filter_map(|entry| entry.strip_prefix("S "));
        Ok(skipped.filter(|file| !self.root.join(file).exists()).map(str::to_owned).collect())
    }

    /// Writes a commit's files into a temporary folder. `git archive` would leave out those marked `export-ignore`.
    pub fn lay_out(&self, commit: &str, scope: &Path, absent: &BTreeSet<String>) -> Result<TempDir, GitError> {
        let folder = tempfile::Builder::new().prefix("cr-base-").tempdir()?;
        // This makes it the top of a repository at that commit, whatever lies above it.
        fs::create_dir(folder.path().join(".git"))?;
        fs::write(folder.path().join(".git/HEAD"), commit)?;
        fs::create_dir_all(folder.path().join(scope))?;

        let listing = self.run(&["ls-tree", "-r", "-z", commit])?;
        let files: Vec<_> = listing.split('\0').filter_map(regular_file).filter(|it| !absent.contains(it.1)).collect();
        let mut command = self.command();
        command.args(["cat-file", "--batch", "--buffer"]);
        let mut git = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().map_err(GitError::NoGit)?;
        let written = git.stdin.take().zip(git.stdout.take()).map_or(Ok(()), |(requests, replies)| {
            std::thread::scope(|threads| {
                // A request that fails shows as a missing reply.
                let (files, mut requests) = (&files, BufWriter::new(requests));
                threads.spawn(move || files.iter().try_for_each(|(id, _)| writeln!(requests, "{id}")));
                let mut replies = BufReader::with_capacity(1 << 16, replies);
                files.iter().try_for_each(|(_, file)| write_blob(&mut replies, &folder.path().join(file)))
            })
        });
        git.wait()?;
        written.map(|()| folder)
    }
}

/// The object and path of an entry `mode type object<TAB>path`, unless it is a link or leads out of the tree.
fn regular_file(entry: &str) -> Option<(&str, &str)> {
    let (about, file) = entry.split_once('\t')?;
    let is_plain = |part| matches!(part, Component::Normal(name) if !name.eq_ignore_ascii_case(".git"));
    (about.starts_with("100") && Path::new(file).components().all(is_plain))
        .then_some((about.rsplit(' ').next()?, file))
}

/// A reply is `object blob size`, a line end, the content, and another line end.
fn write_blob(replies: &mut impl BufRead, path: &Path) -> Result<(), GitError> {
    let mut header = String::new();
    replies.read_line(&mut header)?;
    let size = header.trim().split_once(" blob ").and_then(|(_, size)| size.parse().ok());
    let size =
        size.ok_or_else(|| GitError::Failed(format!("an object cannot be read ({}); run `git fsck`", header.trim())))?;
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    io::copy(&mut replies.by_ref().take(size), &mut fs::File::create(path)?)?;
    Ok(replies.read_exact(&mut [0])?)
}
