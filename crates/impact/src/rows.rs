//! Rows that are no instances of a model are not followed by the analysis. What is read from them shows only in the text
//! near their query, so it is Probable at best.

use std::collections::BTreeSet;

use cr_graph::{EdgeType as E, Label};
use cr_grounding::Quality;
use cr_insight::{
    Checkouts,
    Direction::{In, Out},
};

use crate::{
    Effect, Error, GraphView, Link, Place,
    graph::{name, urn},
    steps::Step,
};

/// The reader as a dependent. It breaks if its function reads no other table, and a member with the column's name. It may
/// break if its file or a caller's reads that member from something that is named like the table.
pub fn reading(
    graph: &GraphView,
    checkouts: &mut Checkouts,
    reader: &Step,
    is_column: &dyn Fn(&str) -> bool,
) -> Result<Option<Step>, Error> {
    let Link { edge, other: function } = &reader.link;
    let is_its_model =
        |it: &Link| it.other.label() == Some(Label::Class) && it.edge.evidence.extractors == edge.evidence.extractors;
    if reader.link.kind() != Some(E::Reads) || graph.links(urn(&reader.on), In, &[E::Defines])?.iter().any(is_its_model)
    {
        return Ok(None);
    }
    let has_one_table = graph.links(urn(function), Out, &[E::Reads])?.len() == 1;
    if let Some(Place { repo, file: Some(file), line: Some(start) }) = Place::all_of(function).into_iter().next()
        && let (true, Ok(code)) = (has_one_table, checkouts.text_of(&repo, &file)?)
    {
        let first_query =
            reader.places.iter().filter(|it| it.file.as_ref() == Some(&file)).filter_map(|it| it.line).min();
        let after = body(code, start).filter(|(at, _)| first_query.is_some_and(|query| *at >= query));
        let reads = after.filter(|(_, line)| members_of_rows(line).any(|(_, member)| is_column(member)));
        let places: Vec<_> =
            reads.map(|(at, _)| Place { repo: repo.clone(), file: Some(file.clone()), line: Some(at) }).collect();
        if !places.is_empty() {
            let (quality, note) = (reader.quality.min(Quality::Medium), Some("its code names the field"));
            return Ok(Some(Step { places, quality, note, ..reader.clone() }));
        }
    }
    let stem = |name: &str| name.to_lowercase().replace('_', "").trim_end_matches(['s', 'e', 'i', 'y']).to_owned();
    let table = stem(name(&reader.on));
    let is_of_table = |(holder, member): (&str, &str)| is_column(member) && stem(holder).ends_with(&table);
    let callers = graph.links(urn(function), In, &[E::Calls])?;
    let places = callers.iter().flat_map(|it| Place::all_of(&it.edge)).chain(reader.places.iter().cloned());
    for (repo, file) in places.filter_map(|it| Some((it.repo, it.file?))).collect::<BTreeSet<_>>() {
        if checkouts.text_of(&repo, &file)?.is_ok_and(|code| code.lines().flat_map(members_of_rows).any(is_of_table)) {
            let note = Some("a member of that name is read near it");
            return Ok(Some(Step { effect: Effect::MayBreak, note, ..reader.clone() }));
        }
    }
    Ok(None)
}

/// The numbered lines of the definition at `start`, as far as its indentation tells.
fn body(code: &str, start: u32) -> impl Iterator<Item = (u32, &str)> {
    let mut lines = (1..).zip(code.lines()).skip(start.saturating_sub(1) as usize).peekable();
    let indent = |line: &str| line.len() - line.trim_start().len();
    let (margin, mut is_head) = (lines.peek().map_or(0, |it| indent(it.1)), true);
    lines.filter(|(_, line)| !line.trim().is_empty()).take_while(move |(_, line)| {
        let goes_on = indent(line) > margin || line.trim_start().starts_with([')', '{']);
        goes_on || std::mem::replace(&mut is_head, line.trim_start().starts_with(['@', '#']))
    })
}

/// The members and keys that a line reads, each after the name of what holds it, but for those of a request.
fn members_of_rows(line: &str) -> impl Iterator<Item = (&str, &str)> {
    let is_part = |it: char| it.is_alphanumeric() || it == '_';
    let code = if ["//", "# ", "* "].iter().any(|it| line.trim_start().starts_with(it)) { "" } else { line };
    let accesses = [".", "->", "['", "[\""].into_iter().flat_map(move |access| code.match_indices(access));
    accesses.filter_map(move |(at, access)| {
        let holder = code[..at].trim_end_matches('?').rsplit(|it| !is_part(it)).next()?;
        let member = code[at + access.len()..].split(|it| !is_part(it)).next()?;
        let is_other = ["body", "params", "query", "input", "request", "this", "self"].contains(&holder);
        (!is_other
            && !code[..at].ends_with([' ', '.', '('])
            && !code[at + access.len() + member.len()..].starts_with('('))
        .then_some((holder, member))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_has_members_and_keys_and_no_methods() {
        let members = |line| members_of_rows(line).map(|it| it.1).collect::<Vec<_>>();
        assert_eq!(members("send(rows[0]?.glaze, row['size'], request.body.clay, rows.map(pick))"), ["glaze", "size"]);
        assert!(members("// row.glaze").is_empty());
    }
}
