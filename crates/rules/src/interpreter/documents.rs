//! Files and members as values, and the places that values come from.

use std::cell::RefCell;
use std::rc::Rc;

use cr_formats::{xml, yaml};
use cr_project::paths;
use cr_resolve::{Class, FileId, Name, Site, Value};
use cr_syntax::Field;
use globset::GlobBuilder;
use rustc_hash::FxHashMap;
use serde_json::Value as Json;

use crate::kit::Cx;

const WILDCARDS: [char; 6] = ['*', '?', '[', ']', '{', '}'];

#[derive(Default)]
struct Documents {
    by_file: RefCell<FxHashMap<FileId, Value>>,
    constants: RefCell<FxHashMap<*const Json, Value>>,
    /// Of dictionaries and lists, by id.
    sites: RefCell<FxHashMap<u64, Site>>,
    /// Of the keys of a document's dictionaries.
    key_sites: RefCell<FxHashMap<(u64, Name), Site>>,
}

/// The service's own files that match any of the globs, which start at its folder.
pub fn files_matching(cx: &Cx, globs: &[String]) -> Vec<FileId> {
    let (project, mut found) = (cx.project(), Vec::new());
    for glob in globs {
        let Some(first) = glob.find(WILDCARDS) else {
            found.extend(file_named(cx, glob));
            continue;
        };
        let (folder, rest) = glob[..first].rfind('/').map_or(("", glob.as_str()), |at| (&glob[..at], &glob[at + 1..]));
        // A Go program's packages lie beside its folder.
        let is_anywhere = folder.is_empty() && rest.starts_with("**/") && cx.language() == cr_resolve::Language::Go;
        let folder = if is_anywhere { String::new() } else { paths::join(&cx.unit().base, folder) };
        let ending = rest.rsplit(WILDCARDS).next().unwrap_or_default().trim_start_matches('/');
        // Compiling a glob costs more than the whole of a small service.
        let mut candidates =
            project.files_under(&folder).filter(|file| project.path(*file).ends_with(ending)).peekable();
        let Some(Ok(glob)) =
            candidates.peek().map(|_| GlobBuilder::new(rest).literal_separator(true).empty_alternates(true).build())
        else {
            continue;
        };
        let matcher = glob.compile_matcher();
        let matches =
            |file: &FileId| paths::relative_to(project.path(*file), &folder).is_some_and(|it| matcher.is_match(it));
        found.extend(candidates.filter(matches));
    }
    found.retain(|file| cx.owns(*file));
    found.sort_unstable();
    found.dedup();
    found
}

/// By its path from the service's folder, or by an absolute path that the program has built.
pub fn file_named(cx: &Cx, path: &str) -> Option<FileId> {
    cx.project().file(&cx.path_at(&Value::text(path))?)
}

pub fn path_in_service(cx: &Cx, file: FileId) -> String {
    from_service(cx, cx.project().path(file))
}

/// A path in the repository as it is seen from the service's folder.
pub fn from_service(cx: &Cx, path: &str) -> String {
    let (mut base, mut up) = (cx.unit().base.as_str(), String::new());
    while !paths::is_under(path, base) && path != base {
        (base, up) = (paths::parent(base), up + "../");
    }
    up + paths::relative_to(path, base).unwrap_or_default()
}

/// A YAML, JSON or XML file as dictionaries and lists, each of which knows its line.
pub fn document(cx: &Cx, file: FileId) -> Value {
    let state = cx.state::<Documents>();
    if let Some(known) = state.by_file.borrow().get(&file) {
        return known.clone();
    }
    let root = match paths::extension(cx.project().path(file)) {
        "xml" => xml::read(&cx.project().read(file).unwrap_or_default())
            .inspect_err(|line| cx.project().note_malformed(file, *line, "its XML is malformed, or nests too deeply"))
            .ok(),
        _ => cx.yaml(file).into_iter().next(),
    };
    let value = root.map_or(Value::Null, |root| value_of_node(cx, file, &root));
    state.by_file.borrow_mut().insert(file, value.clone());
    value
}

fn value_of_node(cx: &Cx, file: FileId, node: &yaml::Node) -> Value {
    let value = match &node.value {
        yaml::Value::Null => Value::Null,
        yaml::Value::Literal(text) => node.as_bool().map_or_else(|| Value::text(text), Value::Bool),
        yaml::Value::Text(text) => Value::text(text),
        yaml::Value::List(items) => cx.list(items.iter().map(|item| value_of_node(cx, file, item))),
        yaml::Value::Map(_) => cx.dictionary(node.entries().map(|(key, it)| (key.into(), value_of_node(cx, file, it)))),
    };
    let keys =
        node.entries().filter_map(|(key, it)| Some(((value.id()?, key.into()), Site { file, line: it.key_line })));
    cx.state::<Documents>().key_sites.borrow_mut().extend(keys);
    // `!Ref name` is short for a dictionary with that one key.
    let tag =
        node.tag.as_deref().and_then(|tag| tag.strip_prefix('!')).filter(|it| !it.is_empty() && !it.starts_with('!'));
    let value = tag.map_or(value.clone(), |tag| cx.dictionary([(tag.into(), value)]));
    placed(cx, value, Site { file, line: node.key_line })
}

/// A constant of a pack.
pub fn value_of_json(cx: &Cx, json: &'static Json) -> Value {
    let state = cx.state::<Documents>();
    state.constants.borrow_mut().entry(json).or_insert_with(|| cx.json_value(json)).clone()
}

pub fn field_of(cx: &Cx, class: &Rc<Class>, field: &Field) -> Value {
    let entries: [(Name, Value); 4] = [
        ("name".into(), Value::text(field.name)),
        ("class".into(), Value::Class(class.clone())),
        ("type".into(), field.annotation.as_ref().map_or(Value::Null, |it| cx.evaluate_in(class, it))),
        ("decorators".into(), cx.list(cx.field_decorators(class, field))),
    ];
    placed(cx, cx.dictionary(entries), Site { file: class.site().file, line: field.line })
}

pub fn site_of_key(cx: &Cx, dictionary: &Value, key: &Value) -> Option<Site> {
    cx.state::<Documents>().key_sites.borrow().get(&(dictionary.id()?, key.to_key()?)).copied()
}

pub fn placed(cx: &Cx, value: Value, site: Site) -> Value {
    cx.state::<Documents>().sites.borrow_mut().extend(value.id().map(|id| (id, site)));
    value
}

/// Where the value is written. A text names a file, or else is looked for in the file of `near`, from there on.
pub fn site_of(cx: &Cx, value: &Value, near: Site) -> Option<Site> {
    match value.alternatives().iter().find(|it| !it.is_null())? {
        Value::Term(term) => Some(term.site()),
        Value::Function(function) => Some(function.site()),
        Value::Class(class) => Some(class.site()),
        Value::Module(module) => Some(Site { file: module.file(), line: 1 }),
        Value::Object(object) => {
            let known = cx.state::<Documents>().sites.borrow().get(&object.id()).copied();
            known.or_else(|| Some(object.class()?.site()))
        }
        Value::Text(text) => match file_named(cx, text.as_str()?) {
            Some(file) => Some(Site { file, line: 1 }),
            None => line_with(cx, text.as_str()?, near),
        },
        _ => None,
    }
}

fn line_with(cx: &Cx, text: &str, near: Site) -> Option<Site> {
    let (source, quoted) = (cx.project().read(near.file)?, ['\'', '"'].map(|quote| format!("{quote}{text}{quote}")));
    let lines = source.lines().zip(1..).filter(|(line, _)| quoted.iter().any(|it| line.contains(it)));
    lines.map(|(_, line)| line).min_by_key(|line| (*line < near.line, *line)).map(|line| Site { line, ..near })
}
