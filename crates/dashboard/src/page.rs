//! Puts the page together from `web/`. Its modules are inlined through an import map, so there is no bundler.

use std::{collections::BTreeMap, fs::File, io::Read, path::Path};

use cr_graph::{Family, Label};
use cr_grounding::{Quality, Source};
use cr_store::Store;
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde_json::{Value, json};

use crate::{Error, answers::MAX_DEPTH, offline};

macro_rules! modules {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../web/js/", $name, ".js")))),*]
    };
}

const MODULES: &[(&str, &str)] = modules![
    "address",
    "blast",
    "canvas",
    "chrome",
    "data",
    "dom",
    "drawer",
    "endpoint",
    "filters",
    "floating",
    "icons",
    "links",
    "lists",
    "main",
    "memory",
    "overview",
    "parts",
    "policies",
    "queues",
    "radial",
    "rings",
    "service-map",
    "walk",
];
const TEMPLATE: &str = include_str!("../web/index.html");
const REPORT: &str = include_str!("../web/report.html");
const REPORT_STYLE: &str = include_str!("../web/css/report.css");
const STYLES: [&str; 4] = [
    include_str!("../web/css/base.css"),
    include_str!("../web/css/layout.css"),
    include_str!("../web/css/lists.css"),
    include_str!("../web/css/drawings.css"),
];

/// What would end a `data:` URL, or be dropped from it.
const URL_ESCAPED: &AsciiSet = &CONTROLS.add(b'%').add(b'#').add(b'?');

pub(crate) fn served_page() -> String {
    page(None)
}

/// A page with every answer in it. It makes no request.
pub fn offline_page(store: &dyn Store) -> Result<String, Error> {
    Ok(page(Some(offline::parts(store)?)))
}

/// A page with no script, in the dashboard's styles. `body` is markup, in which the caller has escaped all text.
pub fn report_page(body: &str) -> String {
    let styles = format!("<style>{}{REPORT_STYLE}</style>", STYLES.concat());
    REPORT.replacen("<!-- assets -->", &styles, 1).replacen("<!-- report -->", body, 1)
}

/// A page may take the place of another, and never of a graph or a source file.
pub fn check_replaceable(path: &Path) -> Result<(), Error> {
    let mut start = Vec::new();
    let is_read = path.is_file() && File::open(path).and_then(|file| file.take(9).read_to_end(&mut start)).is_ok();
    match is_read && !start.is_empty() && !start.eq_ignore_ascii_case(b"<!doctype") {
        true => Err(Error::NotAPage(path.to_owned())),
        false => Ok(()),
    }
}

fn page(parts: Option<BTreeMap<String, String>>) -> String {
    let boot = json!({
        "tiers": Quality::ALL.map(|it| json!({ "id": it, "shown": it.shown(), "meaning": it.meaning() })),
        "sources": Source::ALL.map(|it| json!({ "id": it, "shown": it.shown(), "meaning": it.meaning() })),
        "labels": Label::ALL,
        "structural": Vec::from_iter(Label::ALL.iter().filter(|it| it.family() == Family::Structural)),
        "parts": parts.as_ref().map(|parts| Vec::from_iter(parts.keys())),
        "defaultDepth": cr_impact::DEFAULT_DEPTH,
        "maxDepth": MAX_DEPTH,
    });
    let module = |(name, code): &(&str, &str)| {
        let code = format!("{code}//# sourceURL={name}.js");
        (format!("#{name}"), format!("data:text/javascript;charset=utf-8,{}", utf8_percent_encode(&code, URL_ESCAPED)))
    };
    let imports = json!({ "imports": MODULES.iter().map(module).collect::<BTreeMap<_, _>>() });
    let assets = format!(
        "<style>{}</style>\n<script type=\"importmap\">{}</script>\n<script type=\"application/json\" id=\"boot\">{}</script>",
        STYLES.concat(),
        within_script(&imports),
        within_script(&boot)
    );
    let part = |(number, text)| format!("\n<script type=\"application/gzip\" id=\"part-{number}\">{text}</script>");
    let parts: String = parts.iter().flat_map(BTreeMap::values).enumerate().map(part).collect();
    TEMPLATE.replacen("<!-- assets -->", &(assets + &parts), 1)
}

/// Without `<`, no name can close the element or open a comment in it.
fn within_script(value: &Value) -> String {
    value.to_string().replace('<', "\\u003c")
}
