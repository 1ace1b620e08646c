//! In-house libraries, packed so that another repository can resolve through them without their source.
//!
//! The packed form is stored. Its first byte is its format, which changes whenever a summary's shape does.

use cr_syntax::Summary;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::manifest::{Format, Manifest};
use crate::{paths, redact};

/// The folder under which a repository sees the libraries of others.
pub(crate) const MOUNT: &str = "(libraries)";
const FORMAT: u8 = 1;
/// Anything larger is an application.
pub(crate) const MAX_FILES: usize = 2_000;

#[derive(Clone, Debug)]
pub struct PackedLibrary {
    /// As a manifest requires it.
    pub name: String,
    pub body: Vec<u8>,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Content {
    Text(String),
    Source(Summary),
}

/// Paths are relative to the library's folder.
pub(crate) fn pack<'a>(
    manifest: &Manifest,
    tsconfig: &Value,
    sources: impl Iterator<Item = (&'a str, &'a Summary)>,
) -> Option<PackedLibrary> {
    let name = manifest.name.clone().filter(|_| manifest.document["private"] != true)?;
    // Only what finds a module is kept: scripts and the addresses of dependencies can hold tokens.
    let only = |document: &Value, keys: &[&str]| -> Value {
        keys.iter().filter_map(|key| Some((*key, document.get(key)?.clone()))).collect()
    };
    let settings = match manifest.format {
        Format::Npm => {
            let keys = ["name", "version", "main", "module", "source", "types", "exports", "imports"];
            let options = json!({ "compilerOptions": only(&tsconfig["compilerOptions"], &["baseUrl", "paths"]) });
            vec![("package.json", only(&manifest.document, &keys).to_string()), ("tsconfig.json", options.to_string())]
        }
        Format::Composer => vec![("composer.json", only(&manifest.document, &["name", "autoload"]).to_string())],
        Format::Pyproject | Format::SetupPy | Format::SetupCfg => {
            vec![("pyproject.toml", format!("[project]\nname = {}\n", Value::from(name.as_str())))]
        }
        _ => return None,
    };
    let settings = settings.into_iter().map(|(path, text)| (path, Content::Text(text)));
    let sources =
        sources.filter_map(|(path, summary)| Some((path, Content::Source(redact::without_secrets(summary)?))));
    let files: Vec<_> = sources.chain(settings).collect();
    let name = if manifest.format == Format::Composer { name.to_lowercase() } else { name };
    Some(PackedLibrary { name, body: postcard::to_extend(&files, vec![FORMAT]).ok()? })
}

/// Each file with the path that it has under [`MOUNT`]. Nothing for a form that this version cannot read.
pub(crate) fn unpack(library: &PackedLibrary) -> Option<Vec<(String, Content)>> {
    let files: Vec<(String, Content)> = postcard::from_bytes(library.body.strip_prefix(&[FORMAT])?).ok()?;
    let folder = paths::join(MOUNT, &library.name);
    let mounted = files.into_iter().map(|(path, content)| (paths::join(&folder, &path), content));
    Some(mounted.filter(|(path, _)| paths::is_under(path, MOUNT)).collect())
}
