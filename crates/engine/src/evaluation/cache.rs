//! What evaluations leave for the next run, so that an edit costs only the services that read the file.
//!
//! | Kept | Holds while | Is sealed with |
//! | --- | --- | --- |
//! | everything | the list of files is the same, and so is each file that is no source and was read | the layout |
//! | an evaluation's findings | each file that it looked into is the same | those files |
//!
//! The file holds the length of its sealed index, the index, and then the sealed parts of each evaluation's output.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::sync::Arc;

use blake3::{Hash, Hasher};
use cr_project::{FileId, Project, SkipReason, sealed};
use cr_resolve::Language;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::jobs::Output;
use cr_rules::findings::Finding;

/// Parts are sealed and opened on every core.
const FINDINGS_PER_PART: usize = 512;

/// Tells a key from another, and nothing of either.
type Tag = [u8; 32];

/// What an earlier run left.
pub struct EvaluationCache {
    key: Hash,
    entries: BTreeMap<(usize, Language), Entry>,
}

/// What this run leaves. Writing it needs no project, and can be done on the side.
pub struct RenewedCache {
    key: Hash,
    data: DataFiles,
    entries: Vec<((usize, Language), Entry)>,
}

/// The files that were read and are no source.
#[derive(Serialize, Deserialize)]
struct DataFiles {
    files: Vec<FileId>,
    tag: Tag,
}

#[derive(Serialize, Deserialize)]
struct Index {
    data: DataFiles,
    /// Each with the lengths of its parts.
    entries: Vec<((usize, Language), Entry, Vec<usize>)>,
    /// A hash of all the parts.
    parts: Tag,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Entry {
    files: Vec<FileId>,
    /// Its migrations' steps, and then its findings.
    #[serde(skip)]
    parts: Vec<Arc<[u8]>>,
    /// Those that a reader gave up, each with its line and complaint. It is set as the run ends.
    malformed: Vec<(FileId, u32, String)>,
}

impl EvaluationCache {
    /// `version` names the program that wrote `stored`. Whatever is damaged counts as absent.
    pub fn new(project: &Project, version: &str, stored: &[u8]) -> Self {
        let key = blake3::keyed_hash(project.layout_hash().as_bytes(), version.as_bytes());
        Self { key, entries: entries_in(project, &key, stored).unwrap_or_default() }
    }

    pub(super) fn get(&self, job: (usize, Language)) -> Option<&Entry> {
        self.entries.get(&job)
    }

    /// Nothing while a stored library does not fit, as only evaluating its importers shows that.
    pub(super) fn renewed(
        &self,
        project: &Project,
        mut entries: Vec<((usize, Language), Entry)>,
    ) -> Option<RenewedCache> {
        let files = project.data_files_read();
        let malformed = project.unread().into_iter().filter_map(|it| match it.reason {
            SkipReason::Malformed(line, complaint) => Some((project.file(&it.path)?, line, complaint)),
            _ => None,
        });
        let (malformed, tag) = (Vec::from_iter(malformed), tag_of(project, &files));
        for (_, entry) in &mut entries {
            entry.malformed = malformed.iter().filter(|it| entry.files.binary_search(&it.0).is_ok()).cloned().collect();
        }
        project.misfits().next().is_none().then_some(RenewedCache {
            key: self.key,
            data: DataFiles { files, tag },
            entries,
        })
    }
}

impl RenewedCache {
    pub fn write(self, out: &mut dyn Write) -> io::Result<()> {
        let (mut hasher, mut entries) = (Hasher::new(), Vec::new());
        for (job, entry) in self.entries {
            entry.parts.iter().for_each(|part| _ = hasher.update(part));
            let lengths = entry.parts.iter().map(|part| part.len()).collect();
            entries.push((job, entry, lengths));
        }
        let index = Index { data: self.data, entries, parts: hasher.finalize().into() };
        let sealed = seal(&self.key, &index);
        out.write_all(&sealed.len().to_le_bytes())?;
        out.write_all(&sealed)?;
        index.entries.iter().flat_map(|(_, entry, _)| &entry.parts).try_for_each(|part| out.write_all(part))
    }
}

fn entries_in(project: &Project, key: &Hash, stored: &[u8]) -> Option<BTreeMap<(usize, Language), Entry>> {
    let (length, rest) = stored.split_first_chunk()?;
    let (index, mut parts) = rest.split_at_checked(usize::from_le_bytes(*length))?;
    let index: Index = sealed::open(key, index)?;
    if blake3::hash(parts) != index.parts || tag_of(project, &index.data.files) != index.data.tag {
        return None;
    }
    let with_parts = |(job, entry, lengths): (_, Entry, Vec<usize>)| {
        let own = lengths.into_iter().map(|length| parts.split_off(..length).map(Arc::from));
        Some((job, Entry { parts: own.collect::<Option<_>>()?, ..entry }))
    };
    index.entries.into_iter().map(with_parts).collect()
}

impl Entry {
    pub fn new(project: &Project, files: Vec<FileId>, (steps, findings): &Output) -> Self {
        let key = key_of(project, &files);
        let mut parts = vec![seal(&key, steps)];
        parts.par_extend(findings.par_chunks(FINDINGS_PER_PART).map(|part| seal(&key, &part)));
        Self { files, parts, malformed: Vec::new() }
    }

    /// What the evaluation found, if nothing that it read has changed.
    pub fn output(&self, project: &Project) -> Option<Output> {
        let key = key_of(project, &self.files);
        let (steps, parts) = self.parts.split_first()?;
        let (steps, parts) = (sealed::open(&key, steps)?, parts.par_iter().map(|part| sealed::open(&key, part)));
        let parts: Vec<Vec<Finding>> = parts.collect::<Option<_>>()?;
        let mut findings = Vec::with_capacity(parts.len() * FINDINGS_PER_PART);
        parts.into_iter().for_each(|part| findings.extend(part));
        // The project must come to know of the files that could not be read, as it would by evaluating.
        for file in self.files.iter().filter(|file| project.summary(**file).is_none() && !project.is_source(**file)) {
            project.read(*file);
        }
        self.malformed.iter().for_each(|(file, line, complaint)| project.note_malformed(*file, *line, complaint));
        Some((steps, findings))
    }
}

fn seal(key: &Hash, value: &impl Serialize) -> Arc<[u8]> {
    let bytes = sealed::seal(key, value);
    debug_assert!(bytes.is_some());
    bytes.unwrap_or_default().into()
}

fn key_of(project: &Project, files: &[FileId]) -> Hash {
    let mut hasher = Hasher::new();
    for file in files {
        hasher.update(project.content_hash(*file).as_bytes());
    }
    hasher.finalize()
}

fn tag_of(project: &Project, files: &[FileId]) -> Tag {
    // Those that this run has not read yet are read here.
    files.par_iter().for_each(|file| {
        project.content_hash(*file);
    });
    *blake3::keyed_hash(key_of(project, files).as_bytes(), b"data files").as_bytes()
}

#[cfg(test)]
mod tests {
    use cr_grounding::ReviewCode;
    use cr_resolve::Site;
    use cr_rules::findings::RESOLVER;

    use super::*;

    #[test]
    fn findings_of_several_parts_come_back_in_order_or_not_at_all() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("app.js"), "start();").unwrap();
        let location = cr_project::repositories(&[folder.path().to_owned()]).unwrap().remove(0);
        let project = Project::load(&location, &|_, _| {}).unwrap();
        let (file, job) = (project.file("app.js").unwrap(), (0, Language::TypeScript));
        let finding = |line| Finding::blind_spot(&RESOLVER, Site { file, line }, ReviewCode::SYNTAX_ERROR, "");
        let output = (Vec::new(), Vec::from_iter((0..=2 * FINDINGS_PER_PART as u32).map(finding)));

        let (entry, mut stored) = (Entry::new(&project, vec![file], &output), Vec::new());
        let renewed = EvaluationCache::new(&project, "1", &[]).renewed(&project, vec![(job, entry)]);
        renewed.unwrap().write(&mut stored).unwrap();
        let read = |stored: &[u8]| Some(EvaluationCache::new(&project, "1", stored).get(job)?.output(&project)?.1);
        assert_eq!(read(&stored), Some(output.1));
        assert_eq!(read(&stored[..stored.len() - 1]), None);
    }
}
