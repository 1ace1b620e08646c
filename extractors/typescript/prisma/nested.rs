//! The other tables that a query reaches through relations: in `include`, `select`, filters and nested writes.

use cr_formats::prisma::{Field, Model};

use super::Source;
use crate::typescript::entries;
use cr_rules::prelude::*;

const DEPTH: u32 = 16;

pub struct Walk<'a, 'c, 'p> {
    pub cx: &'a Cx<'c, 'p>,
    pub source: &'a Source,
}

impl Walk<'_, '_, '_> {
    pub fn arguments(&self, model: &Model, arguments: &Value, depth: u32) {
        for (key, value) in entries(arguments) {
            match key.as_str() {
                "data" | "create" | "update" => self.data(model, &value, depth + 1),
                "include" | "select" | "where" | "orderBy" => self.reads(model, &value, depth + 1),
                _ => {}
            }
        }
    }

    /// Writes the rows that the database deletes or unlinks with one of this model.
    pub fn cascade(&self, model: &Model) {
        let (mut deleted, mut next) = (vec![model], 0);
        while let Some(parent) = deleted.get(next).copied() {
            next += 1;
            for child in &self.source.schema.models {
                let actions =
                    child.fields.iter().filter(|it| it.kind == parent.name).filter_map(|it| it.on_delete.as_deref());
                for action in actions.filter(|it| ["Cascade", "SetNull", "SetDefault"].contains(it)) {
                    self.cx.access_table(Verb::Writes, self.source.table(child));
                    deleted.extend(
                        (action == "Cascade" && !deleted.iter().any(|it| it.name == child.name)).then_some(child),
                    );
                }
            }
        }
    }

    /// Those of the query's own model are stated with its table.
    fn use_fields(&self, model: &Model, given: &Value) {
        let names = cr_rules::column_names::in_value(given);
        self.cx.uses_columns(&[Rows::Table(self.source.table(model).into())], &names, self.cx.site());
    }

    fn may_go_on(&self, depth: u32) -> bool {
        if depth >= DEPTH {
            self.cx.limit_reached(self.cx.site(), FactKind::Tables, &format!("a query nests more than {DEPTH} levels"));
        }
        depth < DEPTH
    }

    /// Every key that is no field, such as `some`, `OR` or `_count`, leads on within the same model.
    fn reads(&self, model: &Model, selection: &Value, depth: u32) {
        for (key, value) in selection.flatten().iter().flat_map(entries).filter(|_| self.may_go_on(depth)) {
            match model.fields.iter().find(|field| key == field.name.as_str()) {
                Some(field) if value.truth() != Some(false) => {
                    let Some(related) = self.source.schema.model(&field.kind) else { continue };
                    self.cx.access_table(Verb::Reads, self.source.table(related));
                    self.link(model, field).into_iter().for_each(|join| self.cx.access_table(Verb::Reads, join));
                    self.use_fields(related, &value);
                    self.reads(related, &value, depth + 1);
                }
                Some(_) => {}
                None => self.reads(model, &value, depth + 1),
            }
        }
    }

    fn data(&self, model: &Model, data: &Value, depth: u32) {
        for (key, value) in data.flatten().iter().flat_map(entries).filter(|_| self.may_go_on(depth)) {
            let Some(field) = model.fields.iter().find(|field| key == field.name.as_str()) else { continue };
            let Some(related) = self.source.schema.model(&field.kind) else { continue };
            for (operation, inner) in entries(&value).into_iter().filter(|(_, it)| !it.is_null()) {
                let is_link = matches!(operation.as_str(), "connect" | "disconnect" | "set");
                let link = self.link(model, field);
                // Linking changes the side that holds the foreign key.
                if !is_link || link.is_none() && !field.has_fields {
                    self.cx.access_table(Verb::Writes, self.source.table(related));
                }
                if matches!(operation.as_str(), "connect" | "connectOrCreate" | "set") {
                    self.cx.access_table(Verb::Reads, self.source.table(related));
                }
                self.use_fields(related, &inner);
                if let Some(join) = link.filter(|_| !operation.starts_with("update")) {
                    self.cx.access_table(Verb::Writes, join);
                }
                for inner in inner.flatten().iter().filter(|_| !is_link) {
                    self.data(related, inner, depth + 1);
                    self.arguments(related, inner, depth + 1);
                }
            }
        }
    }

    fn link(&self, model: &Model, field: &Field) -> Option<Table> {
        let is_side = |(owner, name): (&String, &String)| *owner == model.name && *name == field.name;
        self.source
            .joins
            .iter()
            .find(|join| join.models.iter().zip(&join.fields).any(is_side))
            .map(|it| self.source.join_table(it))
    }
}
