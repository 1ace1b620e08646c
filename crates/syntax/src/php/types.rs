//! Declared types, and those of doc comments.

use rustc_hash::FxHashMap;

use super::Php;
use crate::kind::Kind as K;
use crate::lowering::union;
use crate::summary::*;
use crate::tree::Node;
use crate::type_text;

const PRIMITIVES: [&str; 20] = [
    "string", "int", "bool", "array", "void", "mixed", "float", "callable", "iterable", "object", "never", "false",
    "true", "integer", "boolean", "double", "resource", "list", "scalar", "numeric",
];

impl Php<'_> {
    /// The declared type, unless the doc comment's says more.
    pub(super) fn best_type(&self, node: Node, documented: Option<Expr>) -> Option<Expr> {
        let Some(node) = node.present() else { return documented };
        let declared = match node.kind() {
            K::NamedType | K::PrimitiveType | K::BottomType => self.type_name(node.text()),
            _ => {
                let names = node.descendants().filter(|it| matches!(it.kind(), K::NamedType | K::PrimitiveType));
                union(names.map(|name| self.type_name(name.text())).collect())
            }
        };
        let says_more = match (&declared, &documented) {
            (Expr::Name(name), Some(_)) => matches!(name.as_str(), "array" | "iterable" | "mixed" | "object"),
            (Expr::Global(class), Some(Expr::Index { object, .. })) => {
                matches!(**object, Expr::Global(generic) if generic.name == class.name)
            }
            _ => false,
        };
        if says_more { documented } else { Some(declared) }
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

    pub(super) fn documented_variable(&self, statement: Node) -> Option<(Expr, Option<Name>)> {
        self.documented(statement.tree.text(statement.doc(statement)?), "@var", statement.line())
    }

    fn typed_variable(&self, text: &str, line: Line) -> Option<(Expr, Option<Name>)> {
        // Some write the variable first.
        let (leading, text) =
            variable_at(text).filter(|(name, _)| *name != "this").map_or((None, text), |(it, rest)| (Some(it), rest));
        let (annotation, rest) = type_text::parse(text, line, &|name| self.type_name(name))?;
        Some((annotation, leading.or_else(|| Some(variable_at(rest)?.0))))
    }
}

pub(super) fn doc_text<'t>(node: Node<'t>, name: Node<'t>) -> &'t str {
    node.doc(name).map_or("", |doc| node.tree.text(doc))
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
