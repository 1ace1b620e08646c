//! Which version of a package a unit uses: what its manifest requires, and what a committed lock file has settled.

pub(crate) mod indirect;
mod locks;
mod requirement;

use std::cmp::Ordering;

pub(crate) use self::locks::{Locks, is_lock_file};
pub use self::requirement::Requirement;
use crate::paths;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ecosystem {
    Npm,
    Composer,
    Python,
    Go,
    Maven,
}

/// The numbers of a release. A pre-release counts as the release that it leads to.
#[derive(Clone, Debug)]
pub struct Version(Vec<u64>);

/// What is known of the version of one package.
#[derive(Clone, Debug, Default)]
pub struct UsedVersion {
    /// Nothing for a package that only another package brings.
    pub requirement: Option<Requirement>,
    /// Those of the nearest lock file that the requirement allows. A workspace may hold several.
    pub locked: Vec<Version>,
}

impl UsedVersion {
    pub(crate) fn new(
        requirement: Option<Requirement>,
        folder: &str,
        locked_in: impl Fn(&str) -> Option<Vec<Version>>,
    ) -> Self {
        let mut folders = std::iter::once(folder).chain(paths::ancestors(folder));
        let nearest = folders.find_map(locked_in);
        let mut locked = nearest.unwrap_or_default();
        locked.retain(|version| requirement.as_ref().is_none_or(|it| it.allows(version) != Some(false)));
        locked.sort();
        locked.dedup();
        Self { requirement, locked }
    }

    /// Nothing if it may be either.
    pub fn is_at_least(&self, version: &str) -> Option<bool> {
        let version = Version::parse(version)?;
        match (self.locked.first(), self.locked.last()) {
            (Some(lowest), Some(highest)) => (*lowest >= version || *highest < version).then_some(*lowest >= version),
            _ => self.requirement.as_ref()?.is_at_least(&version),
        }
    }

    /// Whether this may be the version that is installed: the locked one, or else any that the requirement allows.
    /// Nothing if neither is known.
    pub fn may_be(&self, version: &Version) -> Option<bool> {
        if self.locked.is_empty() {
            self.requirement.as_ref()?.allows(version)
        } else {
            Some(self.locked.contains(version))
        }
    }
}

impl Ecosystem {
    pub(crate) fn normal_name(self, package: &str) -> String {
        match self {
            Self::Npm | Self::Go | Self::Maven => package.to_owned(),
            Self::Composer => package.to_lowercase(),
            Self::Python => distribution(package),
        }
    }
}

impl Version {
    /// Reads `1.2.3`, `v2` or `3.0.0-rc.1`.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim().trim_start_matches(['v', 'V']);
        let end = text.find(|it: char| !it.is_ascii_digit() && it != '.').unwrap_or(text.len());
        let numbers: Option<Vec<u64>> =
            text[..end].trim_end_matches('.').split('.').map(|it| it.parse().ok()).collect();
        numbers.map(Self)
    }

    /// The first release in which one of the numbers up to `position` is higher.
    fn bumped(&self, position: usize) -> Self {
        Self((0..=position).map(|at| self.number(at).saturating_add(u64::from(at == position))).collect())
    }

    fn number(&self, position: usize) -> u64 {
        self.0.get(position).copied().unwrap_or(0)
    }
}

impl Ord for Version {
    fn cmp(&self, other: &Self) -> Ordering {
        let positions = 0..self.0.len().max(other.0.len());
        positions.clone().map(|at| self.number(at)).cmp(positions.map(|at| other.number(at)))
    }
}

impl PartialOrd for Version {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Version {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Version {}

impl std::fmt::Display for Version {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.0.iter().map(u64::to_string).collect::<Vec<_>>().join("."))
    }
}

/// The normal form of a Python distribution's name.
pub(crate) fn distribution(name: &str) -> String {
    name.to_lowercase().replace(['_', '.'], "-")
}
