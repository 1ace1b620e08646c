//! Compares a working tree with a revision. Every command here only reads, and none runs a hook or a filter.

use std::{
    collections::BTreeSet,
    fs,
    io::{self, BufRead, BufReader, BufWriter, Write},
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
        let listing = self.run(&["diff-index", "--raw", "-z", commit, "--"])?;
        let others = self.run(&["ls-files", "--others", "--exclude-standard", "-z"])?;
        // An entry is `:mode mode object object status`, and then the path.
        let entries = Vec::from_iter(listing.split_terminator('\0'));
        let touched = Vec::from_iter(
            entries.as_chunks().0.iter().filter_map(|[about, file]| Some((about.split(' ').nth(2)?, *file))),
        );
        let mut files = Vec::new();
        self.read_blobs(&touched, |file, stored| {
            // Git may give a checkout other line ends than it stores.
            let lines = |bytes: &[u8]| Vec::from_iter(bytes.iter().copied().filter(|byte| *byte != b'\r'));
            let path = self.root.join(file);
            let now =
                fs::read_link(&path).map(|it| it.into_os_string().into_encoded_bytes()).or_else(|_| fs::read(path));
            let is_same = stored.is_some_and(|it| now.is_ok_and(|now| now == it || lines(&now) == lines(it)));
            files.extend((!is_same).then(|| file.to_owned()));
            Ok(())
        })?;
        files.extend(others.split_terminator('\0').map(str::to_owned));
        Ok(files)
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
        self.read_blobs(&files, |file, stored| {
            let stored = stored.ok_or_else(|| GitError::Failed(format!("{file} cannot be read; run `git fsck`")))?;
            let path = folder.path().join(file);
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            Ok(fs::write(path, stored)?)
        })?;
        Ok(folder)
    }

    /// Hands on the content of each object, with its path, from one process. It has none if it is missing, or is no file.
    fn read_blobs(
        &self,
        files: &[(&str, &str)],
        mut each: impl FnMut(&str, Option<&[u8]>) -> Result<(), GitError>,
    ) -> Result<(), GitError> {
        let mut command = self.command();
        command.args(["cat-file", "--batch", "--buffer"]);
        let mut git = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().map_err(GitError::NoGit)?;
        let read = git.stdin.take().zip(git.stdout.take()).map_or(Ok(()), |(requests, replies)| {
            std::thread::scope(|threads| {
                // A request that fails shows as a missing reply.
                let mut requests = BufWriter::new(requests);
                threads.spawn(move || files.iter().try_for_each(|(id, _)| writeln!(requests, "{id}")));
                let (mut replies, mut content) = (BufReader::with_capacity(1 << 16, replies), Vec::new());
                files.iter().try_for_each(|(_, file)| each(file, read_blob(&mut replies, &mut content)?))
            })
        });
        git.wait()?;
        read
    }
}

/// The object and path of an entry `mode type object<TAB>path`, unless it is a link or leads out of the tree.
fn regular_file(entry: &str) -> Option<(&str, &str)> {
    let (about, file) = entry.split_once('\t')?;
    let is_plain = |part| matches!(part, Component::Normal(name) if !name.eq_ignore_ascii_case(".git"));
    (about.starts_with("100") && Path::new(file).components().all(is_plain))
        .then_some((about.rsplit(' ').next()?, file))
}

/// A reply is `object type size`, a line end, the content, and another line end; or only `object missing`.
fn read_blob<'c>(replies: &mut impl BufRead, content: &'c mut Vec<u8>) -> io::Result<Option<&'c [u8]>> {
    let mut header = String::new();
    replies.read_line(&mut header)?;
    let Some(size) = header.split_whitespace().nth(2).and_then(|it| it.parse::<usize>().ok()) else { return Ok(None) };
    content.resize(size + 1, 0);
    replies.read_exact(content)?;
    Ok(header.contains(" blob ").then_some(&content[..size]))
}
