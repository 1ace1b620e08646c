//! The front end for Go.
//!
//! A struct is a class whose embedded types are its bases, and also its fields. Its methods may stand in any file of its
//! package, so each file gives those of one type as a [`ClassKind::Trait`] of that name. Any other named type is a
//! [`ClassKind::Enum`]. A receiver is `this`. Several results are a list, and a composite literal is a `new`.
//!
//! Names that start with `#` are operations that Go has no name for, such as `#address`. What a function assigns
//! through its pointers is in the dictionary `#stored`, by their positions.

mod declarations;
mod expressions;
mod statements;
mod types;

use crate::lowering::{Lower, State};
use crate::summary::*;
use crate::tree::{GO, Node, Tree};
use crate::{Refusal, intern};

/// A file that needs one of these tags is no part of the program that is built.
const UNBUILT_TAGS: [&str; 8] = ["ignore", "wireinject", "tools", "generate", "mage", "integration", "e2e", "test"];

pub(crate) fn summarize(source: &str) -> Result<Summary, Refusal> {
    let source = source.trim_start_matches('\u{feff}');
    let tree = Tree::parse(&GO, if is_built(source) { source } else { "" })?;
    let mut go = Go { state: State::new(tree.len() + 1), variables: Vec::new(), results: Vec::new(), iota: 0 };
    let body = go.file(tree.root());
    go.state.finish(Language::Go, body, tree.broken.clone())
}

/// The package that a file is built into, without parsing it.
pub fn package_of(source: &str) -> Option<&str> {
    let mut is_comment = false;
    let is_code = |line: &&str| {
        let was_comment = is_comment || line.starts_with("/*");
        is_comment = was_comment && !line.contains("*/");
        !was_comment && !line.is_empty() && !line.starts_with("//")
    };
    let clause = source.trim_start_matches('\u{feff}').lines().map(str::trim).find(is_code)?;
    clause.strip_prefix("package")?.split([' ', '\t', ';', '/']).find(|it| !it.is_empty()).filter(|_| is_built(source))
}

fn is_built(source: &str) -> bool {
    let mut head = source.lines().take_while(|line| !line.starts_with("package "));
    let constraint = head.find_map(|line| line.strip_prefix("//go:build ").or(line.strip_prefix("// +build ")));
    constraint.is_none_or(|it| !it.split("||").all(|all| all.split("&&").any(|tag| UNBUILT_TAGS.contains(&tag.trim()))))
}

struct Go<'t> {
    state: State,
    /// Those in scope, the innermost last.
    variables: Vec<Variable<'t>>,
    /// Those of the function being lowered: the name of each, if it has one, and its type.
    results: Vec<(Option<Name>, Option<Node<'t>>)>,
    iota: usize,
}

#[derive(Clone, Copy)]
struct Variable<'t> {
    name: &'t str,
    is_receiver: bool,
    /// Its type, where that is written.
    declared: Option<Node<'t>>,
    /// Its position, if it is a parameter through which the function assigns its caller's variable.
    stored_at: Option<usize>,
}

impl Lower for Go<'_> {
    fn state(&mut self) -> &mut State {
        &mut self.state
    }
}

impl<'t> Go<'t> {
    fn scoped<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.variables.len();
        let lowered = lower(self);
        self.variables.truncate(outer);
        lowered
    }

    fn variable(&self, name: &str) -> Option<Variable<'t>> {
        // Generated code has functions with thousands.
        self.variables.iter().rev().take(256).chain(self.variables.first()).find(|it| it.name == name).copied()
    }

    fn declared(&mut self, name: Node<'t>, declared: Option<Node<'t>>) -> Pattern {
        if name.kind() != "identifier" || name.text() == "_" {
            return Pattern::Ignore;
        }
        self.variables.push(Variable { name: name.text(), is_receiver: false, declared, stored_at: None });
        Pattern::Name(name.name())
    }

    fn operation(&mut self, name: &str, operands: impl IntoIterator<Item = Expr>, line: Line) -> Expr {
        let arguments = operands.into_iter().map(Argument::Positional).collect();
        Expr::Call(self.state.call(CallKind::Plain, Expr::Name(intern(name)), arguments, line))
    }
}
