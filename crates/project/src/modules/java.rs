//! Java's classes. One that other packages use stands in a file of its name.

use rustc_hash::FxHashMap;

use crate::manifest::Manifests;
use crate::tree::Tree;
use crate::units::Layout;
use crate::{FileId, paths};

pub(crate) struct JavaClasses {
    by_name: FxHashMap<String, Vec<FileId>>,
    /// For each unit, those that it depends on, at any distance.
    class_paths: Vec<Vec<usize>>,
}

impl JavaClasses {
    pub fn new(tree: &Tree, manifests: &Manifests, layout: &Layout) -> Self {
        let mut by_name: FxHashMap<String, Vec<FileId>> = FxHashMap::default();
        for (file, stem) in tree.all().filter_map(|(file, path)| Some((file, path.strip_suffix(".java")?))) {
            by_name.entry(paths::file_name(stem).to_owned()).or_default().push(file);
        }
        let units = if by_name.is_empty() { &[] } else { layout.units() };
        let named: FxHashMap<_, _> =
            units.iter().enumerate().filter_map(|(at, it)| Some((it.package.as_ref()?, at))).collect();
        let class_path = |unit: usize| {
            let (mut all, mut next) = (vec![unit], 0);
            while let Some(known) = all.get(next) {
                let required = manifests.around(&units[*known].base).flat_map(|it| &it.dependencies);
                for other in required.filter_map(|it| named.get(it)) {
                    all.extend((!all.contains(other)).then_some(*other));
                }
                next += 1;
            }
            all
        };
        Self { by_name, class_paths: (0..units.len()).map(class_path).collect() }
    }

    pub fn named(&self, class: &str) -> &[FileId] {
        self.by_name.get(class).map_or(&[], Vec::as_slice)
    }

    /// The unit itself is the first.
    pub fn class_path(&self, unit: usize) -> &[usize] {
        self.class_paths.get(unit).map_or(&[], Vec::as_slice)
    }
}
