//! Declared types, and those of doc comments.

use php_ast::{self as php, Span, TypeHintKind};
use rustc_hash::FxHashMap;

use super::Php;
use crate::lowering::union;
use crate::summary::*;
use crate::type_text;

const PRIMITIVES: [&str; 20] = [
    "string", "int", "bool", "array", "void", "mixed", "float", "callable", "iterable", "object", "never", "false",
    "true", "integer", "boolean", "double", "resource", "list", "scalar", "numeric",
];

impl Php<'_> {
    /// The declared type, unless the doc comment's says more.
    pub(super) fn best_type(&self, node: Option<&php::TypeHint>, documented: Option<Expr>) -> Option<Expr> {
        let Some(node) = node else { return documented };
        let mut names = Vec::new();
        self.type_names(node, &mut names);
        let declared = union(names);
        let says_more = match (&declared, &documented) {
            (Expr::Name(name), Some(_)) => matches!(name.as_str(), "array" | "iterable" | "mixed" | "object"),
            (Expr::Global(class), Some(Expr::Index { object, .. })) => {
                matches!(**object, Expr::Global(generic) if generic.name == class.name)
            }
            _ => false,
        };
        if says_more { documented } else { Some(declared) }
    }

    /// The parser lets types nest only a few levels.
    fn type_names(&self, node: &php::TypeHint, names: &mut Vec<Expr>) {
        match &node.kind {
            TypeHintKind::Nullable(inner) => self.type_names(inner, names),
            TypeHintKind::Union(all) | TypeHintKind::Intersection(all) => {
                all.iter().for_each(|member| self.type_names(member, names));
            }
            _ => names.push(self.type_name(self.text(node.span))),
        }
    }

    fn type_name(&self, written: &str) -> Expr {
        let primitive = PRIMITIVES.into_iter().find(|name| written.eq_ignore_ascii_case(name));
        match primitive {
            // PHP does not reserve `Resource` or `Integer`, so with a capital they are classes.
            Some(name) if name == written || PRIMITIVES[..13].contains(&name) => Expr::Name(name.into()),
            _ if written.eq_ignore_ascii_case("null") => Expr::Null,
            _ if written == "$this" => Expr::CalledClass,
            _ if written.contains('-') => Expr::Name(written.into()),
            _ => self.scope.class(written),
        }
    }

    /// The type after the first such tag, and the variable after that.
    pub(super) fn documented(&self, doc: &str, tag: &str, line: Line) -> Option<(Expr, Option<Name>)> {
        tagged(doc, tag).find_map(|text| self.typed_variable(text, line))
    }

    pub(super) fn documented_parameters(&self, doc: &str, line: Line) -> FxHashMap<Name, Expr> {
        let tags = tagged(doc, "@param").filter_map(|text| self.typed_variable(text, line));
        tags.filter_map(|(annotation, name)| Some((name?, annotation))).collect()
    }

    pub(super) fn documented_variable(&self, statement: Span) -> Option<(Expr, Option<Name>)> {
        self.documented(self.slice(self.doc(statement.start, statement)?), "@var", self.line(statement))
    }

    fn typed_variable(&self, text: &str, line: Line) -> Option<(Expr, Option<Name>)> {
        // Some write the variable first.
        let (leading, text) =
            variable_at(text).filter(|(name, _)| *name != "this").map_or((None, text), |(it, rest)| (Some(it), rest));
        let (annotation, rest) = type_text::parse(text, line, &|name| self.type_name(name))?;
        Some((annotation, leading.or_else(|| Some(variable_at(rest)?.0))))
    }
}

/// The text after each use of a tag, up to the next tag.
fn tagged<'t>(doc: &'t str, tag: &'t str) -> impl Iterator<Item = &'t str> {
    doc.split('@').skip(1).filter_map(|text| text.strip_prefix(&tag[1..])).filter(|text| text.starts_with([' ', '\t']))
}

fn variable_at(text: &str) -> Option<(Name, &str)> {
    let text = text.trim_start_matches([' ', '\t', '&', '.']).strip_prefix('$')?;
    let (name, rest) = text.split_at(text.find(|it: char| !it.is_alphanumeric() && it != '_').unwrap_or(text.len()));
    Some((name.into(), rest))
}
