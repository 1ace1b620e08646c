//! Imports.

use ruff_python_ast as py;
use ruff_text_size::Ranged;

use super::Python;
use crate::intern;
use crate::summary::*;

impl Python<'_> {
    pub(super) fn import(&mut self, node: &py::StmtImport, out: &mut Vec<Stmt>) {
        for item in &node.names {
            let module = self.dotted(&item.name);
            self.state.dependencies.add(module);
            match (&item.asname, module.split_once('.')) {
                (None, Some((package, _))) => {
                    out.push(self.imported(module, ImportBinding::None, item));
                    out.push(self.imported(package.into(), ImportBinding::Module { local: package.into() }, item));
                }
                (alias, _) => {
                    let local = alias.as_ref().map_or(module, |alias| self.name(alias));
                    out.push(self.imported(module, ImportBinding::Module { local }, item));
                }
            }
        }
    }

    pub(super) fn import_from(&mut self, node: &py::StmtImportFrom, out: &mut Vec<Stmt>) {
        let path = node.module.as_ref().map_or_else(Name::default, |path| self.dotted(path));
        let module = if node.level == 0 { path } else { intern(&(".".repeat(node.level as usize) + path.as_str())) };
        if matches!(module.as_str(), "" | "__future__") {
            return;
        }
        self.state.dependencies.add(module);
        for item in &node.names {
            let name = self.name(&item.name);
            let local = item.asname.as_ref().map_or(name, |alias| self.name(alias));
            out.push(match name.as_str() {
                "*" => self.imported(module, ImportBinding::Star, node),
                _ => self.imported(module, ImportBinding::Member { name, local }, item),
            });
        }
    }

    fn imported(&self, module: Name, binding: ImportBinding, at: impl Ranged) -> Stmt {
        Stmt::Import(Box::new(Import { module, binding, line: self.line(at) }))
    }

    fn dotted(&self, path: &py::Identifier) -> Name {
        let (text, is_gap) = (self.text(path), |it: char| it.is_whitespace() || it == '\\');
        if text.contains(is_gap) { intern(&text.replace(is_gap, "")) } else { intern(text) }
    }
}
