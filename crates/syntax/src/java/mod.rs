//! The front end for Java.
//!
//! A member of the class that is named without `this` is lowered as if it were named with it. What the class inherits, or
//! the classes around it have, stays a name. An annotation is a call with named arguments, and a nested class is a static
//! field. A class's type parameter is the name `<Class.T>`, and its bound is the class's keyword of that name.

mod classes;
mod expressions;
mod statements;
mod types;

use rustc_hash::FxHashSet;

use crate::curly::import;
use crate::lowering::{Lower, State};
use crate::summary::*;
use crate::tree::{JAVA, Node, Tree};
use crate::{Refusal, intern};

pub(crate) fn summarize(source: &str) -> Result<Summary, Refusal> {
    let tree = Tree::parse(&JAVA, source.trim_start_matches('\u{feff}'))?;
    let mut java = Java {
        state: State::new(tree.len() + 1),
        variables: Vec::new(),
        class: Members::default(),
        type_parameters: Vec::new(),
        imported: FxHashSet::default(),
    };
    let body = java.file(tree.root());
    java.state.finish(Language::Java, body, tree.broken.clone())
}

struct Java<'t> {
    state: State,
    /// The local ones in scope, the innermost last.
    variables: Vec<&'t str>,
    class: Members<'t>,
    type_parameters: Vec<(&'t str, TypeParameter<'t>)>,
    /// The names that static imports give.
    imported: FxHashSet<&'t str>,
}

/// What the innermost class declares itself.
#[derive(Default)]
struct Members<'t> {
    name: &'t str,
    fields: FxHashSet<&'t str>,
    /// With its nested classes.
    statics: FxHashSet<&'t str>,
    methods: FxHashSet<&'t str>,
}

#[derive(Clone, Copy)]
enum TypeParameter<'t> {
    OfClass(Name),
    /// With its bound.
    OfMethod(Option<Node<'t>>),
}

impl Lower for Java<'_> {
    fn state(&mut self) -> &mut State {
        &mut self.state
    }
}

impl<'t> Java<'t> {
    fn file(&mut self, root: Node<'t>) -> Vec<Stmt> {
        let (mut body, mut stray) = (Vec::new(), Class::empty(None, ClassKind::Concrete, 1));
        let damaged = root.children().filter(|it| it.kind() == "ERROR").flat_map(Node::children);
        for node in root.children().chain(damaged) {
            match node.kind() {
                "package_declaration" => body.extend(node.children().last().map(|it| Stmt::Package(dotted(it)))),
                "import_declaration" => body.extend(self.import(node)),
                kind if classes::is_class(kind) => body.push(Stmt::Class(self.class(node))),
                // A file may be the members of one class. So may what is left after an error.
                "method_declaration" => stray.methods.push(self.method(node).shared()),
                _ => {}
            }
        }
        body.extend((!stray.methods.is_empty()).then(|| Stmt::Class(stray.shared())));
        body
    }

    fn import(&mut self, node: Node<'t>) -> Option<Stmt> {
        let written = node.first()?;
        let (module, last) = (dotted(written), written.field("name").unwrap_or(written));
        self.state.dependencies.add(module);
        if node.child("asterisk").is_some() {
            return Some(import(module, ImportBinding::Star, node.line()));
        }
        self.imported.insert(last.text());
        Some(import(module, ImportBinding::Module { local: last.name() }, node.line()))
    }

    fn scoped<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = (self.variables.len(), self.type_parameters.len());
        let lowered = lower(self);
        self.variables.truncate(outer.0);
        self.type_parameters.truncate(outer.1);
        lowered
    }

    fn declared(&mut self, name: Option<Node<'t>>) -> Pattern {
        self.variables.extend(name.map(Node::text));
        name.map_or(Pattern::Ignore, |it| Pattern::Name(it.name()))
    }

    fn is_local(&self, name: &str) -> bool {
        self.variables.iter().rev().take(4_096).any(|it| *it == name)
    }
}

fn dotted(name: Node) -> Name {
    match name.text() {
        text if text.contains(char::is_whitespace) => intern(&text.split_whitespace().collect::<String>()),
        text => intern(text),
    }
}
