//! Namespaces and `use` declarations, which qualify names.

use php_ast as php;
use rustc_hash::FxHashMap;

use super::Php;
use crate::name::intern;
use crate::summary::*;

#[derive(Default)]
pub(super) struct Scope {
    pub namespace: String,
    aliases: FxHashMap<(GlobalKind, String), Name>,
}

impl Scope {
    pub fn new(namespace: &str) -> Self {
        Scope { namespace: namespace.to_owned(), aliases: FxHashMap::default() }
    }

    /// The full name of something declared here.
    pub fn qualify(&self, name: &str) -> Name {
        if self.namespace.is_empty() { intern(name) } else { intern(&[&self.namespace, "\\", name].concat()) }
    }

    pub fn class(&self, written: &str) -> Expr {
        match written {
            _ if written.eq_ignore_ascii_case("self") => Expr::OwnClass,
            _ if written.eq_ignore_ascii_case("static") => Expr::CalledClass,
            _ if written.eq_ignore_ascii_case("parent") => Expr::Super,
            _ => self.global(GlobalKind::Class, written),
        }
    }

    pub fn global(&self, kind: GlobalKind, written: &str) -> Expr {
        let mut has_fallback = false;
        let name = match written.split_once('\\') {
            Some(("", rest)) => intern(rest),
            Some((first, rest)) if first.eq_ignore_ascii_case("namespace") => self.qualify(rest),
            Some((first, rest)) => match self.imported(GlobalKind::Class, first) {
                Some(prefix) => intern(&[&prefix, "\\", rest].concat()),
                None => self.qualify(written),
            },
            None => self.imported(kind, written).unwrap_or_else(|| {
                has_fallback = kind != GlobalKind::Class && !self.namespace.is_empty();
                self.qualify(written)
            }),
        };
        Expr::Global(Global { kind, name, has_fallback })
    }

    pub fn imported(&self, kind: GlobalKind, alias: &str) -> Option<Name> {
        self.aliases.get(&key(kind, alias)).copied()
    }
}

/// Only the names of constants are case-sensitive.
fn key(kind: GlobalKind, alias: &str) -> (GlobalKind, String) {
    (kind, if kind == GlobalKind::Constant { alias.to_owned() } else { alias.to_ascii_lowercase() })
}

impl Php<'_> {
    pub(super) fn use_declaration(&mut self, node: &php::UseDecl) {
        for item in node.uses.iter() {
            let Some(last) = item.name.parts_slice().last().copied() else { continue };
            let kind = match item.kind.unwrap_or(node.kind) {
                php::UseKind::Function => GlobalKind::Function,
                php::UseKind::Const => GlobalKind::Constant,
                _ => GlobalKind::Class,
            };
            let name = intern(&item.name.join_parts_in(&self.file.code));
            self.scope.aliases.insert(key(kind, item.alias.and_then(|it| it.as_str()).unwrap_or(last)), name);
            self.state.dependencies.add(name);
        }
    }
}

/// The name of a variable, without its `$`.
pub(super) fn identifier(node: php::Ident) -> Name {
    intern(node.as_str().unwrap_or_default())
}
