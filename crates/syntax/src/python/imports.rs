//! Imports.

use super::Python;
use crate::kind::{Kind as K, Role as F};
use crate::summary::*;
use crate::tree::Node;

impl Python<'_> {
    pub(super) fn import(&mut self, node: Node, out: &mut Vec<Stmt>) {
        for item in node.fields(F::Name) {
            let module = dotted(item.field(F::Name).or(item));
            self.state.dependencies.add(module);
            match (item.field(F::Alias).present(), module.split_once('.')) {
                (None, Some((package, _))) => {
                    out.push(import(module, ImportBinding::None, item));
                    out.push(import(package.into(), ImportBinding::Module { local: package.into() }, item));
                }
                (alias, _) => {
                    out.push(import(module, ImportBinding::Module { local: alias.map_or(module, Node::name) }, item))
                }
            }
        }
    }

    pub(super) fn import_from(&mut self, node: Node, out: &mut Vec<Stmt>) {
        let module = dotted(node.field(F::ModuleName));
        self.state.dependencies.add(module);
        if node.has(K::WildcardImport) {
            out.push(import(module, ImportBinding::Star, node));
        }
        for item in node.fields(F::Name) {
            let name = item.field(F::Name).or(item).name();
            let local = item.field(F::Alias).present().map_or(name, Node::name);
            out.push(import(module, ImportBinding::Member { name, local }, item));
        }
    }
}

fn import(module: Name, binding: ImportBinding, at: Node) -> Stmt {
    Stmt::Import(Box::new(Import { module, binding, line: at.line() }))
}

fn dotted(node: Node) -> Name {
    let is_gap = |it: char| it.is_whitespace() || it == '\\';
    if node.text().contains(is_gap) { Name::from(&node.text().replace(is_gap, "")) } else { node.name() }
}
