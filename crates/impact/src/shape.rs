//! The columns of a table, and the fields of a channel's messages or an endpoint's bodies.

use std::{collections::HashMap, sync::Arc};

use cr_graph::{EdgeType, Fact, Label};
use cr_grounding::Quality;
use cr_insight::{Direction::In, Filter};
use serde::Serialize;

use crate::{
    Error, GraphView, Place,
    columns::{Columns, are_alike},
    consumers::{is_within, plain},
    fields,
    graph::{name, texts, urn},
    subject,
};

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Member {
    pub part: Part,
    /// As `a[].b`. `a.*` says that `a` may have more fields than are known.
    pub name: String,
    #[serde(rename = "type")]
    pub kind: Option<String>,
    #[serde(rename = "required")]
    pub is_required: bool,
    /// What a model calls a column, if that is another name.
    pub model_field: Option<String>,
    pub quality: Quality,
    pub place: Option<Place>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Part {
    /// A model maps it, or a migration adds it.
    Column,
    /// Any other field of a table's model or definition, such as a relation.
    Field,
    Payload,
    Request,
    Response,
}

/// The thing that `name` means and its members: all, or for `NAME.field` those at and within the field.
pub fn shape(graph: &GraphView, name: &str, filter: &Filter) -> Result<(Arc<Fact>, Vec<Member>), Error> {
    let (holder, field) = subject::find(graph, name, &filter.resolved(graph.store)?)?;
    let all = members(graph, &holder)?;
    let Some(given) = field.filter(|_| !all.is_empty()) else { return Ok((holder, all)) };
    let is_meant = |it: &&Member| {
        let is_column =
            it.part <= Part::Field && [&it.name].into_iter().chain(&it.model_field).any(|it| are_alike(it, &given));
        is_column || is_within(&plain(&it.name), &plain(&given))
    };
    match Vec::from_iter(all.iter().filter(is_meant).cloned()) {
        none if none.is_empty() => {
            let fields = all.into_iter().map(|it| it.name).collect();
            Err(Error::UnknownField { holder: self::name(&holder).to_owned(), given, fields })
        }
        some => Ok((holder, some)),
    }
}

/// Empty where nothing is known.
pub fn members(graph: &GraphView, holder: &Arc<Fact>) -> Result<Vec<Member>, Error> {
    let part = match holder.label() {
        Some(Label::ApiEndpoint) => return Ok(of_endpoint(holder)),
        Some(Label::MessageChannel) => Part::Payload,
        _ => Part::Field,
    };
    let mut declared = Vec::new();
    for shape in fields::shapes(graph, holder)? {
        let member = |it: fields::Field| Member {
            kind: Some(it.kind).filter(|it| !it.is_empty()),
            quality: shape.verdict.quality.min(holder.verdict.quality),
            ..Member::new(part, &it.name, &shape)
        };
        declared.extend(fields::of(&shape).into_iter().map(member));
    }
    if holder.label() == Some(Label::DataContainer) { of_table(graph, holder, declared) } else { Ok(declared) }
}

fn of_endpoint(endpoint: &Fact) -> Vec<Member> {
    let mut members = Vec::new();
    for (part, key, types) in [(Part::Request, "takes", "requestTypes"), (Part::Response, "returns", "responseTypes")] {
        let types: HashMap<_, _> = texts(endpoint, types).filter_map(|it| it.rsplit_once(' ')).collect();
        members.extend(texts(endpoint, key).map(|path| Member {
            kind: types.get(path).map(|it| (*it).to_owned()),
            is_required: part == Part::Request && texts(endpoint, "requires").any(|it| it == path),
            // A digest follows the `*` of a level that was too large to store.
            ..Member::new(part, path.split_inclusive('*').next().unwrap_or(path), endpoint)
        }));
    }
    members
}

fn of_table(graph: &GraphView, table: &Arc<Fact>, mut declared: Vec<Member>) -> Result<Vec<Member>, Error> {
    let mut columns: Vec<Member> = Vec::new();
    let mut add = |column: Member| {
        if columns.iter().all(|it| it.name != column.name) {
            let field = column.model_field.as_ref().unwrap_or(&column.name);
            let kind = declared.extract_if(.., |it| it.name == *field).filter_map(|it| it.kind).last();
            columns.push(Member { kind, quality: column.quality.min(table.verdict.quality), ..column });
        }
    };
    for (field, column, link, line) in Columns::of(graph, table)?.mapped_at() {
        let file = Some(name(&link.other).to_owned());
        add(Member {
            model_field: (field != column).then(|| field.to_owned()),
            place: Some(Place { repo: urn(&link.other).repo().into(), file, line: Some(line) }),
            ..Member::new(Part::Column, column, &link.edge)
        });
    }
    for link in graph.links(urn(table), In, &[EdgeType::Migrates])? {
        texts(&link.edge, "columns").for_each(|column| add(Member::new(Part::Column, column, &link.edge)));
    }
    columns.sort_by(|a, b| a.place.cmp(&b.place));
    columns.extend(declared);
    Ok(columns)
}

impl Member {
    fn new(part: Part, name: &str, stated_by: &Fact) -> Self {
        let (quality, place) = (stated_by.verdict.quality, Place::all_of(stated_by).into_iter().next());
        Self { part, name: name.to_owned(), kind: None, is_required: false, model_field: None, quality, place }
    }
}

impl Part {
    pub const fn shown(self) -> &'static str {
        match self {
            Self::Column => "column",
            Self::Field => "field",
            Self::Payload => "payload field",
            Self::Request => "request field",
            Self::Response => "response field",
        }
    }
}
