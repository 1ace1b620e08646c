//! What `repos`, `import` and the diagrams of `export` print.

use cr_graph::Label;
use cr_grounding::Quality;
use cr_insight::diagram::{Arrow, Diagram};
use cr_store::{Imported, Repository, StaleUse};
use serde::Serialize;

use super::text::{BOLD, YELLOW, column_width, count, escape, page, paint, short_commit};

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct RepositoryRow<'a> {
    name: &'a str,
    commit: Option<&'a str>,
    /// `None` if it was only imported.
    last_sync: Option<String>,
    /// The in-house libraries that are not what they were at that sync.
    stale_libraries: Vec<&'a str>,
}

impl<'a> RepositoryRow<'a> {
    pub fn new(repository: &'a Repository, stale: &'a [StaleUse]) -> Self {
        Self {
            name: &repository.name,
            commit: repository.commit.as_deref(),
            last_sync: repository.synced_at().map(|time| humantime::format_rfc3339_seconds(time).to_string()),
            stale_libraries: stale.iter().filter(|it| it.repo == repository.name).map(|it| &*it.library).collect(),
        }
    }
}

pub fn repositories(rows: &[RepositoryRow]) -> String {
    if rows.is_empty() {
        return "The graph has no repositories.\n".to_owned();
    }
    let width = column_width(rows.iter().map(|row| row.name).chain(["REPOSITORY"]));
    let mut lines = vec![paint(BOLD, &format!("{:width$}  COMMIT   LAST SYNC", "REPOSITORY"))];
    for row in rows {
        let (name, commit) = (escape(row.name), escape(&short_commit(row.commit.unwrap_or("-"))));
        let mut line = format!("{name:width$}  {commit:7}  {}", row.last_sync.as_deref().unwrap_or("imported"));
        if !row.stale_libraries.is_empty() {
            line += &paint(YELLOW, &format!("  needs a new sync for {}", row.stale_libraries.join(", ")));
        }
        lines.push(line);
    }
    page(lines)
}

pub fn imported(imported: &Imported) -> String {
    let repositories = imported.repositories.len();
    let mut lines = vec![format!(
        "Imported {repositories} {}: {}, and {} for the history.",
        if repositories == 1 { "repository" } else { "repositories" },
        count(imported.observations, "observation"),
        count(imported.history, "past fact"),
    )];
    if imported.untagged > 0 {
        lines.push(format!("{} went to review as untagged@v1.", count(imported.untagged, "fact")));
    }
    page(lines)
}

/// `note` says what is left out, for a reader of the saved file.
pub fn mermaid(diagram: &Diagram, note: Option<&str>) -> String {
    // Mermaid reads entities of the form `#35;`, and nothing else escapes within its quotes.
    let quoted = |text: &str| {
        let entity = |c: char| if "\"#&<>`%\\$".contains(c) { format!("#{};", u32::from(c)) } else { c.to_string() };
        format!("\"{}\"", escape(text).chars().map(entity).collect::<String>())
    };
    let mut lines = vec!["flowchart LR".to_owned()];
    lines.extend(note.map(|it| format!("  %% {it}")));
    for (position, node) in diagram.nodes.iter().enumerate() {
        let (open, close) = match node.label {
            Label::Service => ("[", "]"),
            Label::DataContainer => ("[(", ")]"),
            Label::MessageChannel => ("([", "])"),
            _ => ("{{", "}}"),
        };
        lines.push(format!("  n{position}{open}{}{close}", quoted(&node.name)));
    }
    for arrow in &diagram.arrows {
        let line = if is_solid(arrow) { "-->" } else { "-.->" };
        lines.push(format!("  n{} {line}|{}| n{}", arrow.from, quoted(&caption(arrow)), arrow.to));
    }
    lines.extend(diagram.centre.map(|it| format!("  style n{it} stroke-width:3px")));
    page(lines)
}

pub fn dot(diagram: &Diagram, note: Option<&str>) -> String {
    let quoted =
        |text: &str| format!("\"{}\"", escape(text).replace('\\', r"\\").replace('"', "\\\"").replace('&', "&amp;"));
    let mut lines = vec!["digraph architecture {".to_owned(), "  rankdir=LR".to_owned()];
    lines.extend(note.map(|it| format!("  // {it}")));
    for (position, node) in diagram.nodes.iter().enumerate() {
        let shape = match node.label {
            Label::Service => "box",
            Label::DataContainer => "cylinder",
            Label::MessageChannel => "ellipse",
            _ => "hexagon",
        };
        lines.push(format!("  n{position} [label={} shape={shape}]", quoted(&node.name)));
    }
    for arrow in &diagram.arrows {
        let style = if is_solid(arrow) { "solid" } else { "dashed" };
        lines.push(format!("  n{} -> n{} [label={} style={style}]", arrow.from, arrow.to, quoted(&caption(arrow))));
    }
    lines.extend(diagram.centre.map(|it| format!("  n{it} [penwidth=3]")));
    lines.push("}".to_owned());
    page(lines)
}

fn is_solid(arrow: &Arrow) -> bool {
    arrow.quality >= Quality::High
}

fn caption(arrow: &Arrow) -> String {
    format!("{}, {}", arrow.verb, arrow.quality.shown())
}
