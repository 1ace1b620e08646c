//! Finds the packs by their folders. They are built in as JSON, which is much quicker to read than YAML.

use std::collections::BTreeSet;
use std::error::Error;
use std::path::Path;
use std::{env, fs};

use serde_json::Value;

const FOLDERS: [&str; 6] = ["any", "go", "java", "php", "python", "typescript"];

fn main() -> Result<(), Box<dyn Error>> {
    let (mut packs, mut libraries) = (Vec::new(), BTreeSet::new());
    for folder in FOLDERS {
        println!("cargo::rerun-if-changed={folder}");
        collect(Path::new(folder), &mut packs)?;
    }
    let named = packs.iter().filter_map(|pack| pack["libraries"].as_array()).flatten();
    libraries.extend(named.filter_map(Value::as_str));
    let mut texts: Vec<_> =
        packs.iter().map(|pack| (pack["id"].as_str().unwrap_or_default(), pack.to_string())).collect();
    texts.sort();
    let out = env::var("OUT_DIR")?;
    fs::write(Path::new(&out).join("libraries.rs"), format!("&{:?}", Vec::from_iter(libraries)))?;
    Ok(fs::write(Path::new(&out).join("packs.rs"), format!("&{texts:?}"))?)
}

fn collect(folder: &Path, packs: &mut Vec<Value>) -> Result<(), Box<dyn Error>> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            collect(&path, packs)?;
        } else if path.extension().is_some_and(|it| it == "yaml") {
            let options = serde_saphyr::options! { strict_booleans: true };
            let pack: Value = serde_saphyr::from_str_with_options(&fs::read_to_string(&path)?, options)
                .map_err(|error| format!("{}: {error}", path.display()))?;
            packs.push(pack);
        }
    }
    Ok(())
}
