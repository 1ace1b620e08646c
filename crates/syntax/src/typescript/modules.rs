//! Imports and exports.

use oxc_ast::ast::{self as js, ExportDefaultDeclarationKind as Exported, ModuleDeclaration as M};
use oxc_span::{GetSpan, Span};

use super::TypeScript;
use super::expressions::identifier;
use crate::intern;
use crate::lowering::{assign, declare, member, place};
use crate::summary::*;

impl TypeScript<'_> {
    pub(super) fn import_or_export(&mut self, statement: &M, out: &mut Vec<Stmt>) {
        let line = self.line(statement.span());
        match statement {
            M::ImportDeclaration(it) => self.import(it, out),
            M::ExportDeclaration(it) => {
                let before = out.len();
                self.declaration(&it.declaration, out);
                let id = it.declaration.id().filter(|_| !it.declaration.declare());
                export_declared(before, None, id.map_or(line, |id| self.line(id.span)), out);
            }
            M::ExportDefaultDeclaration(it) => self.export_default(&it.declaration, line, out),
            M::ExportNamedDeclaration(it) => out.extend(it.specifiers.iter().map(|it| self.specifier(None, it))),
            M::ExportFromDeclaration(it) => {
                let module = self.module(&it.source);
                out.extend(it.specifiers.iter().map(|it| self.specifier(Some(module), it)));
            }
            M::ExportAllDeclaration(it) => {
                let module = self.module(&it.source);
                out.push(export(match &it.exported {
                    Some(exported) => Export::From { module, name: None, exported: intern(&exported.name()), line },
                    None => Export::Star { module },
                }));
            }
            M::TSExportAssignment(it) => {
                let target = place(member(Expr::Name(intern("module")), intern("exports"), line));
                out.push(Stmt::Expr(assign(target, self.expr(&it.expression))));
            }
            M::TSNamespaceExportDeclaration(_) => {}
        }
    }

    fn import(&mut self, it: &js::ImportDeclaration, out: &mut Vec<Stmt>) {
        let module = self.module(&it.source);
        let Some(specifiers) = it.specifiers.as_ref().filter(|it| !it.is_empty()) else {
            return out.push(self.binding(module, ImportBinding::None, it.span));
        };
        out.extend(specifiers.iter().map(|specifier| {
            let local = intern(&specifier.local().name);
            let binding = match specifier {
                js::ImportDeclarationSpecifier::ImportSpecifier(it) => {
                    ImportBinding::Member { name: intern(&it.imported.name()), local }
                }
                js::ImportDeclarationSpecifier::ImportDefaultSpecifier(_) => {
                    ImportBinding::Member { name: intern("default"), local }
                }
                js::ImportDeclarationSpecifier::ImportNamespaceSpecifier(_) => ImportBinding::Module { local },
            };
            self.binding(module, binding, specifier.span())
        }));
    }

    /// `import A = require('a')` and `import A = B.C`.
    pub(super) fn import_equals(&mut self, it: &js::TSImportEqualsDeclaration) -> Stmt {
        let local = intern(&it.id.name);
        let value = match &it.module_reference {
            js::TSModuleReference::ExternalModuleReference(required) => {
                let module = self.module(&required.expression);
                return self.binding(module, ImportBinding::Module { local }, it.id.span);
            }
            js::TSModuleReference::IdentifierReference(it) => identifier(&it.name),
            js::TSModuleReference::QualifiedName(it) => self.qualified_type(it),
        };
        declare(Pattern::Name(local), None, Some(value), true)
    }

    fn binding(&mut self, module: Name, binding: ImportBinding, span: Span) -> Stmt {
        Stmt::Import(Box::new(Import { module, binding, line: self.line(span) }))
    }

    fn specifier(&mut self, module: Option<Name>, it: &js::ExportSpecifier) -> Stmt {
        let (name, exported, line) = (intern(&it.local.name()), intern(&it.exported.name()), self.line(it.span));
        export(match module {
            Some(module) => Export::From { module, name: Some(name), exported, line },
            None => Export::Local { local: name, exported, line },
        })
    }

    fn export_default(&mut self, it: &Exported, line: Line, out: &mut Vec<Stmt>) {
        let unnamed = |value| export(Export::Default { value, line });
        let (statement, id) = match it {
            Exported::FunctionDeclaration(it) if it.body.is_none() => return,
            Exported::FunctionDeclaration(it) => match &it.id {
                Some(id) => (Stmt::Function(self.function(it)), id),
                None => return out.push(unnamed(Expr::Function(self.function(it)))),
            },
            Exported::ClassDeclaration(it) => match &it.id {
                Some(id) => (Stmt::Class(self.class(it)), id),
                None => return out.push(unnamed(Expr::Class(self.class(it)))),
            },
            Exported::TSInterfaceDeclaration(it) => (Stmt::Class(self.interface(it)), &it.id),
            _ => return out.push(unnamed(self.expr(it.to_expression()))),
        };
        out.push(statement);
        export_declared(out.len() - 1, Some(intern("default")), self.line(id.span), out);
    }

    fn module(&mut self, source: &js::StringLiteral) -> Name {
        let module = intern(&source.value);
        self.state.dependencies.add(module);
        module
    }
}

fn export(export: Export) -> Stmt {
    Stmt::Export(Box::new(export))
}

/// Exports the names that the statements from `start` on declare.
fn export_declared(start: usize, exported: Option<Name>, line: Line, out: &mut Vec<Stmt>) {
    let mut names = Vec::new();
    for statement in &out[start..] {
        match statement {
            Stmt::Declare(declare) => bound_names(&declare.pattern, &mut names),
            Stmt::Function(function) => names.extend(function.name),
            Stmt::Class(class) => names.extend(class.name),
            Stmt::TypeAlias { name, .. } => names.push(*name),
            Stmt::Import(import) if let ImportBinding::Module { local } = import.binding => names.push(local),
            _ => {}
        }
    }
    out.extend(
        names.into_iter().map(|local| export(Export::Local { local, exported: exported.unwrap_or(local), line })),
    );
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
