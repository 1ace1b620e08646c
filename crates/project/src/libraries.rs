//! In-house libraries, packed so that another repository can resolve through them without their source.
//!
//! The packed form is stored. Its first byte is its format, which changes whenever a summary's shape does.

mod fit;
mod version;

use cr_graph::secrets::Needed;
use cr_syntax::Summary;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub(crate) use self::fit::Fits;
pub use self::fit::Misfit;
pub(crate) use self::version::version_of;
use crate::manifest::{Format, Manifest};
use crate::tree::MOUNT;
use crate::{paths, redact};

const FORMAT: u8 = 2;
/// It has the same shape, and nearly every string of the source.
const UNREDACTED_FORMAT: u8 = 1;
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

/// Paths are relative to the library's folder. `known` has the words of the library's own facts.
pub(crate) fn pack(
    manifest: &Manifest,
    version: impl FnOnce() -> Option<String>,
    tsconfig: &Value,
    sources: &[(&str, &Summary)],
    known: &Needed,
) -> Option<PackedLibrary> {
    let name = manifest.name.clone().filter(|_| manifest.document["private"] != true)?;
    // Only what finds a module is kept: scripts and the addresses of dependencies can hold tokens.
    let only = |document: &Value, keys: &[&str]| -> Value {
        keys.iter().filter_map(|key| Some((*key, document.get(key)?.clone()))).collect()
    };
    let version = version().map(Value::from);
    let with_version = |keys: &[&str]| {
        let mut document = only(&manifest.document, keys);
        version.iter().for_each(|version| document["version"] = version.clone());
        document.to_string()
    };
    let settings = match manifest.format {
        Format::Npm => {
            let keys = ["name", "main", "module", "source", "types", "exports", "imports"];
            let options = json!({ "compilerOptions": only(&tsconfig["compilerOptions"], &["baseUrl", "paths"]) });
            vec![("package.json", with_version(&keys)), ("tsconfig.json", options.to_string())]
        }
        Format::Composer => vec![("composer.json", with_version(&["name", "autoload"]))],
        Format::Pyproject | Format::SetupPy | Format::SetupCfg => {
            let version = version.iter().map(|version| format!("version = {version}\n")).collect::<String>();
            vec![("pyproject.toml", format!("[project]\nname = {}\n{version}", Value::from(name.as_str())))]
        }
        Format::GoMod => vec![("go.mod", format!("module {name}\n"))],
        Format::Maven => {
            let (group, artifact) = name.split_once(':')?;
            let version = version.as_ref().and_then(Value::as_str).unwrap_or_default();
            let fields = [("groupId", group), ("artifactId", artifact), ("version", version)];
            let fields = fields.map(|(tag, text)| format!("<{tag}>{}</{tag}>", text.replace(['<', '&'], "")));
            vec![("pom.xml", format!("<project>{}</project>", fields.concat()))]
        }
        _ => return None,
    };
    let settings = settings.into_iter().map(|(path, text)| (path.to_owned(), Content::Text(text)));
    let sources =
        sources.iter().filter_map(|(path, it)| Some(((*path).to_owned(), Content::Source(redact::copy(it)?))));
    let name = if manifest.format == Format::Composer { name.to_lowercase() } else { name };
    Some(PackedLibrary { name, body: redacted(sources.chain(settings).collect(), known)? })
}

/// Nothing for a body that is redacted already.
pub(crate) fn purged(body: &[u8], known: &Needed) -> Option<Vec<u8>> {
    redacted(postcard::from_bytes(body.strip_prefix(&[UNREDACTED_FORMAT])?).ok()?, known)
}

fn redacted(mut files: Vec<(String, Content)>, known: &Needed) -> Option<Vec<u8>> {
    let summaries =
        files.iter_mut().filter_map(|(_, it)| if let Content::Source(summary) = it { Some(summary) } else { None });
    redact::keep_what_is_needed(summaries, known);
    postcard::to_extend(&files, vec![FORMAT]).ok()
}

/// Each file with the path that it has under [`MOUNT`]. Nothing for a form that this version cannot read.
pub(crate) fn unpack(library: &PackedLibrary) -> Option<Vec<(String, Content)>> {
    let files: Vec<(String, Content)> = postcard::from_bytes(library.body.strip_prefix(&[FORMAT])?).ok()?;
    let folder = paths::join(MOUNT, &library.name);
    let mounted = files.into_iter().map(|(path, content)| (paths::join(&folder, &path), content));
    Some(mounted.filter(|(path, _)| paths::is_under(path, MOUNT)).collect())
}
