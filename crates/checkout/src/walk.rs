//! Lists the files of a repository that its own ignore files leave in.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::DirEntry;
use std::io;
use std::path::Path;

use rayon::prelude::*;

use crate::ignore_rules::{Rules, Verdict};
use crate::links::{self, Target};
use crate::{Digest, Error, Excluded, Exclusion, Inputs, Location, SkipReason, Skipped, conventions, paths};

/// Links to folders can multiply a repository.
const MAX_LINKED_FILES: usize = 100_000;

/// The files of a repository, before any is read.
#[derive(Debug, Default)]
pub struct Listing {
    pub files: Vec<String>,
    pub skipped: Vec<Skipped>,
    pub excluded: BTreeMap<Exclusion, Excluded>,
    /// The files that are reached through a symbolic link, each with its real path.
    pub linked: BTreeMap<String, String>,
    /// The files and folders that a `!` in `.crignore` asks for. No convention leaves them out.
    pub wanted: BTreeSet<String>,
    linked_folders: BTreeMap<String, String>,
}

fn list(location: &Location) -> Result<Listing, Error> {
    let analysed = location.root.join(&location.scope);
    analysed.read_dir().map_err(|cause| Error::Unreadable { path: analysed.clone(), cause })?;
    let mut listing = walk(location, "", None, Mode::Usual);
    // A folder that the user names is analysed even if the repository around it ignores it.
    if !location.scope.is_empty() && !listing.files.iter().any(|path| paths::is_under(path, &location.scope)) {
        listing.add(walk(location, &location.scope, None, Mode::Usual));
    }
    listing.follow_linked_folders();
    listing.skipped.retain(|skipped| paths::is_under(&skipped.path, &location.scope));
    listing.files.extend(location.config_file().filter(|path| !listing.files.contains(path)));
    listing.files.sort_unstable();
    listing.skipped.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(listing)
}

impl Listing {
    pub fn of(location: &Location) -> Result<Self, Error> {
        list(location)
    }

    /// The digest of the files as they are now, if an analysis would read the same as the earlier one.
    pub fn confirm(&self, location: &Location, earlier: &Digest) -> Option<Digest> {
        Inputs::new(&location.root).confirm(&self.hash(location), earlier)
    }

    /// Of all that bears on an analysis and is not the content of a file.
    pub fn hash(&self, location: &Location) -> blake3::Hash {
        let Location { name, scope, commit, .. } = location;
        let Self { files, skipped, excluded, linked, wanted, linked_folders: _ } = self;
        let rest = format!("{:?}", (name, scope, commit, location.tags(), skipped, excluded, linked, wanted));
        blake3::Hasher::new().update(rest.as_bytes()).update(files.join("\0").as_bytes()).finalize()
    }

    /// A linked folder has the files that are listed for the real one, and those of the links within that.
    fn follow_linked_folders(&mut self) {
        let links = std::mem::take(&mut self.linked_folders);
        let mut real_files = if links.is_empty() { Vec::new() } else { self.files.clone() };
        real_files.sort_unstable();
        let (mut pending, mut room) =
            (Vec::from_iter(links.iter().map(|(link, to)| (link.clone(), vec![to]))), MAX_LINKED_FILES);
        while let Some((link, way)) = pending.pop() {
            let Some(folder) = way.last().map(|it| format!("{it}/")) else { continue };
            let from = &real_files[real_files.partition_point(|path| *path < folder)..];
            let files = &from[..from.partition_point(|path| path.starts_with(&folder))];
            let Some(left) = room.checked_sub(files.len() + links.len()) else {
                self.skipped.push(Skipped { path: link, reason: SkipReason::Link("adds too many files") });
                continue;
            };
            room = left;
            for file in files {
                let (path, real) =
                    (paths::join(&link, &file[folder.len()..]), self.linked.get(file).unwrap_or(file).clone());
                self.files.push(path.clone());
                self.linked.insert(path, real);
            }
            for (inner, to) in links.iter().filter(|(inner, to)| inner.starts_with(&folder) && !way.contains(to)) {
                pending.push((paths::join(&link, &inner[folder.len()..]), [&way[..], &[to]].concat()));
            }
        }
    }

    fn add_link(&mut self, root: &Path, path: String) {
        match links::target_of(root, &path) {
            Target::File(real) => {
                self.files.push(path.clone());
                self.linked.insert(path, real);
            }
            Target::Folder(real) => drop(self.linked_folders.insert(path, real)),
            Target::Skipped(reason) => self.skipped.push(Skipped { path, reason }),
            Target::Nothing => {}
        }
    }

    fn add(&mut self, other: Self) {
        self.linked.extend(other.linked);
        self.wanted.extend(other.wanted);
        self.linked_folders.extend(other.linked_folders);
        self.files.extend(other.files);
        self.skipped.extend(other.skipped);
        for (kind, count) in other.excluded {
            self.excluded.entry(kind).or_default().folders += count.folders;
        }
    }
}

/// How the entries of a folder are taken.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Usual,
    /// The folder is left out, and is entered only because a `!` names something inside it.
    LeftOut,
    /// A `!` brings back the folder with all that it holds.
    Wanted,
}

/// Nothing but a regular file is opened: an ignore file could be a pipe too.
fn walk(location: &Location, folder: &str, outer: Option<&Rules>, mode: Mode) -> Listing {
    let (mut listing, on_disk) = (Listing::default(), location.root.join(folder));
    let typed = |entry: io::Result<DirEntry>| entry.and_then(|entry| Ok((entry.file_name(), entry.file_type()?)));
    let entries: Vec<_> = match on_disk.read_dir().and_then(|entries| entries.map(typed).collect()) {
        Ok(entries) => entries,
        Err(cause) => {
            listing.skipped.push(Skipped { path: folder.to_owned(), reason: SkipReason::Unreadable(cause.kind()) });
            return listing;
        }
    };
    let is_there = |wanted: &str| entries.iter().any(|(name, kind)| name == wanted && kind.is_file());
    let (rules, mut folders) = (Rules::read(&on_disk, is_there, outer), Vec::new());
    for (name, kind) in
        entries.iter().filter(|(name, kind)| name != ".git" && (kind.is_file() || kind.is_dir() || kind.is_symlink()))
    {
        let (entry, name_text) = (on_disk.join(name), name.to_string_lossy());
        let path = if folder.is_empty() { name_text.into_owned() } else { format!("{folder}/{name_text}") };
        let verdict = rules.verdict(&entry, kind.is_dir() || kind.is_symlink() && entry.is_dir());
        let is_named = matches!(verdict, Verdict::Kept | Verdict::Wanted);
        let is_ignored = verdict == Verdict::Ignored || mode == Mode::LeftOut && !is_named;
        let is_entered = !is_ignored && !is_named && kind.is_dir() && !paths::is_under(&location.scope, &path);
        let unvisited = is_entered.then(|| conventions::of_unvisited_folder(&entry)).flatten();
        if is_ignored || unvisited.is_some() {
            if kind.is_dir() && name.to_str().is_some() && rules.asks_for_something_in(&entry) {
                folders.push((path.clone(), Mode::LeftOut));
            }
            let is_counted = |kind: &Exclusion| *kind != Exclusion::Tooling && paths::is_under(&path, &location.scope);
            if let Some(kind) = unvisited.filter(is_counted) {
                listing.excluded.entry(kind).or_default().folders += 1;
            }
            continue;
        }
        if is_named || mode == Mode::Wanted {
            listing.wanted.insert(path.clone());
        }
        if name.to_str().is_none() {
            listing.skipped.push(Skipped { path, reason: SkipReason::NameNotUtf8 });
        } else if kind.is_symlink() {
            listing.add_link(&location.root, path);
        } else if kind.is_file() {
            listing.files.push(path);
        } else {
            let is_wanted = verdict == Verdict::Wanted || mode == Mode::Wanted;
            folders.push((path, if is_wanted { Mode::Wanted } else { Mode::Usual }));
        }
    }
    let below: Vec<_> = folders.par_iter().map(|(folder, mode)| walk(location, folder, Some(&rules), *mode)).collect();
    below.into_iter().for_each(|inner| listing.add(inner));
    listing
}
