//! Imports and exports.

use super::TypeScript;
use super::expressions::written_name;
use crate::kind::{Kind as K, Role as F};
use crate::lowering::{Lower, assign, declare, member, place};
use crate::summary::*;
use crate::tree::Node;

impl TypeScript<'_> {
    pub(super) fn import(&mut self, node: Node, out: &mut Vec<Stmt>) {
        let require = node.child(K::ImportRequireClause);
        let Some(module) = self.module(require.or(node)) else { return };
        let before = out.len();
        let import = |binding, at: Node| Stmt::Import(Box::new(Import { module, binding, line: at.line() }));
        for clause in node.child(K::ImportClause).children().chain(require.present()) {
            match clause.kind() {
                K::Identifier => {
                    out.push(import(ImportBinding::Member { name: "default".into(), local: clause.name() }, clause));
                }
                K::NamespaceImport | K::ImportRequireClause => {
                    out.push(import(ImportBinding::Module { local: clause.first().name() }, clause));
                }
                _ => out.extend(clause.all(K::ImportSpecifier).map(|specifier| {
                    let (name, local) = name_and_alias(specifier);
                    import(ImportBinding::Member { name, local }, specifier)
                })),
            }
        }
        if out.len() == before {
            out.push(import(ImportBinding::None, node));
        }
    }

    /// `import A = B.C`.
    pub(super) fn import_alias(&mut self, node: Node) -> Stmt {
        declare(Pattern::Name(node.first().name()), None, Some(self.type_of(node.nth(1))), true)
    }

    pub(super) fn export(&mut self, node: Node, out: &mut Vec<Stmt>) {
        let line = node.line();
        let module = self.module(node);
        let mut exports = Vec::new();
        if let Some(clause) = node.child(K::ExportClause).present() {
            exports.extend(clause.all(K::ExportSpecifier).map(|specifier| {
                let ((name, exported), line) = (name_and_alias(specifier), specifier.line());
                match module {
                    Some(module) => Export::From { module, name: Some(name), exported, line },
                    None => Export::Local { local: name, exported, line },
                }
            }));
        } else if let Some(module) = module {
            exports.push(match node.child(K::NamespaceExport).present() {
                Some(alias) => {
                    let exported = alias.first().present().map_or("default".into(), written_name);
                    Export::From { module, name: None, exported, line }
                }
                None => Export::Star { module },
            });
        } else if node.has_token("=") {
            let target = place(member(Expr::Name("module".into()), "exports".into(), line));
            out.push(Stmt::Expr(assign(target, self.expr(node.last()))));
        } else {
            self.exported_declaration(node, out, &mut exports);
        }
        out.extend(exports.into_iter().map(|export| Stmt::Export(Box::new(export))));
    }

    fn exported_declaration(&mut self, node: Node, out: &mut Vec<Stmt>, exports: &mut Vec<Export>) {
        let (declaration, value) = (node.field(F::Declaration), node.field(F::Value));
        let (before, decorators) = (out.len(), self.decorators(node));
        match declaration.kind() {
            K::ClassDeclaration | K::AbstractClassDeclaration => {
                out.push(Stmt::Class(self.class(declaration, decorators)))
            }
            _ if value.kind() == K::Class => {
                exports.push(Export::Default { value: Expr::Class(self.class(value, decorators)), line: node.line() });
            }
            K::Absent => exports.extend(self.optional(value).map(|value| Export::Default { value, line: node.line() })),
            _ => self.statement(declaration, out),
        }
        let mut names = Vec::new();
        for statement in &out[before..] {
            match statement {
                Stmt::Declare(declare) => bound_names(&declare.pattern, &mut names),
                Stmt::Function(function) => names.extend(function.name),
                Stmt::Class(class) => names.extend(class.name),
                Stmt::TypeAlias { name, .. } => names.push(*name),
                _ => {}
            }
        }
        let default = node.has_token("default").then(|| Name::from("default"));
        let line = declaration.field(F::Name).or(node).line();
        exports.extend(names.into_iter().map(|local| Export::Local {
            local,
            exported: default.unwrap_or(local),
            line,
        }));
    }

    fn module(&mut self, node: Node) -> Option<Name> {
        let module = written_name(node.field(F::Source).present()?);
        self.state.dependencies.add(module);
        Some(module)
    }
}

fn name_and_alias(specifier: Node) -> (Name, Name) {
    // `default` can be a token here rather than a name.
    let mut words = specifier.children_and_tokens().filter(|it| it.kind() != K::Token || it.text() == "default");
    let name = words.next().map(written_name).unwrap_or_default();
    (name, words.last().map_or(name, written_name))
}

fn bound_names(pattern: &Pattern, names: &mut Vec<Name>) {
    match pattern {
        Pattern::Name(name) => names.push(*name),
        Pattern::List { items, rest } => items.iter().chain(rest.as_deref()).for_each(|it| bound_names(it, names)),
        Pattern::Object { entries, rest } => {
            entries.iter().for_each(|(_, it)| bound_names(it, names));
            names.extend(rest);
        }
        Pattern::WithDefault(inner) => bound_names(&inner.0, names),
        Pattern::Ignore | Pattern::Place(_) | Pattern::Append(_) => {}
    }
}
