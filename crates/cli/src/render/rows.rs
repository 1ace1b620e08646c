//! What `query` prints.

use anyhow::Result;
use cr_query::{Rows, VIEWS};
use serde_json::{Value, json};

use super::text::{BOLD, DIM, column_width, count, escape, page, paint};

pub fn table(rows: &Rows) -> String {
    let texts: Vec<Vec<_>> = rows.rows.iter().map(|cells| cells.iter().map(plain).collect()).collect();
    let width = |at: usize| column_width(texts.iter().chain([&rows.columns]).map(|cells| cells[at].as_str()));
    let widths: Vec<_> = (0..rows.columns.len()).map(width).collect();
    let line = |cells: &[String]| {
        let padded = cells.iter().zip(&widths).map(|(cell, &width)| format!("{:width$}", escape(cell)));
        padded.collect::<Vec<_>>().join("  ")
    };
    let mut lines = vec![format!("{BOLD}{}{BOLD:#}", line(&rows.columns).trim_end())];
    lines.extend(texts.iter().map(|cells| line(cells)));
    lines.push(paint(DIM, &count(texts.len(), "row")));
    page(lines)
}

pub fn csv(rows: &Rows) -> Result<String> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(rows.columns.iter().map(|name| no_formula(name)))?;
    for cells in &rows.rows {
        writer.write_record(cells.iter().map(|cell| cell.as_str().map_or_else(|| plain(cell), no_formula)))?;
    }
    Ok(String::from_utf8(writer.into_inner()?)?)
}

/// Puts an apostrophe before whatever a spreadsheet would evaluate. Where the list separator is a semicolon or a tab, a
/// cell also starts after one of those, and after the end of a line.
fn no_formula(text: &str) -> String {
    let mut safe = String::new();
    for piece in text.split_inclusive([';', '\t', '\r', '\n']) {
        let start = piece.trim_start_matches(|it: char| it.is_whitespace() || it == '"');
        let is_formula = start.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
        safe.extend((is_formula || safe.is_empty() && piece.starts_with(['\t', '\r'])).then_some('\''));
        let body = piece.trim_end_matches(['\t', '\r', '\n']);
        safe.extend([&escape(body), &piece[body.len()..]]);
    }
    safe
}

fn plain(cell: &Value) -> String {
    match cell {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        number => number.to_string(),
    }
}

pub fn views() -> String {
    let lines = VIEWS.iter().flat_map(|view| {
        let columns = view.columns().collect::<Vec<_>>().join(", ");
        [format!("{}: {}", paint(BOLD, view.name), view.about), format!("  {columns}")]
    });
    page(lines.collect())
}

pub fn views_as_json() -> Value {
    let views =
        VIEWS.iter().map(|it| json!({ "name": it.name, "about": it.about, "columns": Vec::from_iter(it.columns()) }));
    json!({ "views": Vec::from_iter(views) })
}
