//! What the file system tells of a file without its being read. Git's index relies on the same.

use std::fs::Metadata;
use std::time::{Duration, SystemTime};

use blake3::{Hash, Hasher};

/// A file that changed more recently may change again and keep its times: some file systems count in steps of this.
const SETTLING: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Default)]
pub(crate) struct Stamp {
    size: u64,
    /// Nothing where the file could change while this stays the same.
    version: Option<[i64; 6]>,
}

impl Stamp {
    /// `now` is no later than the look at the file.
    pub fn of(file: &Metadata, now: SystemTime) -> Self {
        let settled = now.checked_sub(SETTLING).and_then(|it| it.duration_since(SystemTime::UNIX_EPOCH).ok());
        Self { size: file.len(), version: settled.and_then(|it| version(file, it.as_secs().try_into().ok()?)) }
    }

    /// A hash of the sizes, and one of the whole stamps if each has a version.
    pub fn digests<'a>(key: &Hash, stamps: impl IntoIterator<Item = &'a Self>) -> (String, Option<String>) {
        let (mut sizes, mut versions) = (Vec::new(), Some(Vec::new()));
        for Self { size, version } in stamps {
            sizes.extend(size.to_le_bytes());
            match versions.as_mut().zip(*version) {
                Some((all, version)) => all.extend(version.into_iter().flat_map(i64::to_le_bytes)),
                None => versions = None,
            }
        }
        let hash = |bytes: Vec<u8>| Hasher::new_keyed(key.as_bytes()).update(&bytes).finalize().to_string();
        (hash(sizes), versions.map(hash))
    }
}

/// A program can set the time of modification back, but not that of the inode's change.
#[cfg(unix)]
fn version(file: &Metadata, settled: i64) -> Option<[i64; 6]> {
    use std::os::unix::fs::MetadataExt;
    let (device, inode) = (file.dev().cast_signed(), file.ino().cast_signed());
    // A file system that keeps no times gives the same for every version.
    (2..settled)
        .contains(&file.ctime())
        .then(|| [device, inode, file.mtime(), file.mtime_nsec(), file.ctime(), file.ctime_nsec()])
}

#[cfg(not(unix))]
fn version(_: &Metadata, _: i64) -> Option<[i64; 6]> {
    None
}

#[cfg(all(test, unix))]
mod tests {
    use std::fs::{self, File};

    use super::*;

    fn digests(path: &std::path::Path, now: SystemTime) -> (String, Option<String>) {
        Stamp::digests(&blake3::hash(b""), [&Stamp::of(&path.metadata().unwrap(), now)])
    }

    #[test]
    fn a_file_that_has_just_changed_has_no_version() {
        let file = tempfile::NamedTempFile::new().unwrap();
        assert_eq!(digests(file.path(), SystemTime::now()).1, None);
    }

    #[test]
    fn an_edit_shows_although_it_keeps_the_size_and_sets_the_time_back() {
        let (file, later) = (tempfile::NamedTempFile::new().unwrap(), SystemTime::now() + Duration::from_secs(60));
        fs::write(&file, "seeds").unwrap();
        let (modified, before) = (file.path().metadata().unwrap().modified().unwrap(), digests(file.path(), later));
        assert!(before.1.is_some());
        assert_eq!(digests(file.path(), later), before);

        std::thread::sleep(SETTLING);
        fs::write(&file, "weeds").unwrap();
        File::options().write(true).open(&file).unwrap().set_modified(modified).unwrap();
        let after = digests(file.path(), later);
        assert_eq!(after.0, before.0);
        assert_ne!(after.1, before.1);
    }
}
