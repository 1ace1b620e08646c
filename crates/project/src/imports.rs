//! What a file imports, and whether it does so when it runs.

use cr_syntax::{
    Argument, Class, ClassKind, Entry, Export, Expr, Function, ImportBinding, Item, Language, Name, Pattern, Stmt,
    Summary,
};
use rustc_hash::FxHashSet;

/// Every module that a file names. In Python, what is imported from a package may be a module too.
pub(crate) fn all(summary: &Summary) -> impl Iterator<Item = String> {
    let statements = summary.body.iter().filter(|_| summary.language == Language::Python);
    summary.dependencies.iter().map(|it| it.to_string()).chain(statements.filter_map(submodule))
}

fn submodule(statement: &Stmt) -> Option<String> {
    let Stmt::Import(import) = statement else { return None };
    let ImportBinding::Member { name, .. } = import.binding else { return None };
    Some(format!("{}{}{name}", import.module, if import.module.ends_with('.') { "" } else { "." }))
}

/// How far a walk of a file goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reach {
    /// What runs whenever the file is loaded.
    Unconditional,
    Everything,
}

/// The modules that are imported for more than their types.
#[derive(Default)]
pub(crate) struct Loaded {
    pub certainly: FxHashSet<Name>,
    /// A summary does not tell `export type` from `export`.
    pub passed_on: FxHashSet<Name>,
}

pub(crate) fn loaded(summary: &Summary, reach: Reach) -> Loaded {
    let mut walk = Walk { reach, pending: Vec::new(), names: FxHashSet::default(), loaded: Loaded::default() };
    let (mut bound, mut exported) = (Vec::new(), FxHashSet::default());
    walk.block(&summary.body);
    while let Some(part) = walk.pending.pop() {
        match part {
            Part::Stmt(Stmt::Import(import)) => match import.binding {
                // The compiler drops an import that only types use.
                ImportBinding::Module { local } | ImportBinding::Member { local, .. }
                    if summary.language == Language::TypeScript =>
                {
                    bound.push((local, import.module))
                }
                _ => drop(walk.loaded.certainly.insert(import.module)),
            },
            Part::Stmt(Stmt::Export(export)) => match &**export {
                Export::From { module, .. } | Export::Star { module } => drop(walk.loaded.passed_on.insert(*module)),
                Export::Local { local, .. } => drop(exported.insert(*local)),
                Export::Default { value, .. } => walk.add([value]),
            },
            Part::Stmt(statement) => walk.statement(statement),
            Part::Expr(expression) => walk.expression(expression),
            Part::Pattern(pattern) => walk.pattern(pattern),
        }
    }
    for (local, module) in bound {
        if walk.names.contains(&local) {
            walk.loaded.certainly.insert(module);
        } else if exported.contains(&local) {
            walk.loaded.passed_on.insert(module);
        }
    }
    walk.loaded
}

/// Whether every statement that names the module starts with `import type` or `export type`.
pub(crate) fn is_only_for_types(text: &str, module: &str) -> bool {
    let is_quoted =
        |at: &usize| text[..*at].ends_with(['"', '\'']) && text[at + module.len()..].starts_with(['"', '\'']);
    text.match_indices(module).map(|(at, _)| at).filter(is_quoted).all(|at| {
        let start = text[..at].rfind("import ").max(text[..at].rfind("export "));
        start.is_some_and(|start| text[start + "import ".len()..].starts_with("type "))
    })
}

enum Part<'a> {
    Stmt(&'a Stmt),
    Expr(&'a Expr),
    Pattern(&'a Pattern),
}

/// It passes over annotations, and keeps a stack of its own as code can nest deeply.
struct Walk<'a> {
    reach: Reach,
    pending: Vec<Part<'a>>,
    /// Those that are used as values.
    names: FxHashSet<Name>,
    loaded: Loaded,
}

impl<'a> Walk<'a> {
    fn add(&mut self, expressions: impl IntoIterator<Item = &'a Expr>) {
        self.pending.extend(expressions.into_iter().map(Part::Expr));
    }

    fn block(&mut self, statements: &'a [Stmt]) {
        self.pending.extend(statements.iter().map(Part::Stmt));
    }

    fn statement(&mut self, statement: &'a Stmt) {
        match statement {
            Stmt::Expr(value) => self.add([value]),
            Stmt::Declare(declare) => {
                self.pending.push(Part::Pattern(&declare.pattern));
                self.add(&declare.value);
            }
            Stmt::Function(function) => self.function(function),
            Stmt::Class(class) => self.class(class),
            Stmt::Constant { value, .. } => self.add([&**value]),
            Stmt::Return(value) | Stmt::Throw(value) => self.add(value.as_deref()),
            Stmt::If(branch) => {
                self.add([&branch.condition.test]);
                let is_for_types =
                    branch.condition.text.ends_with("TYPE_CHECKING") && !branch.condition.text.starts_with("not ");
                if self.reach == Reach::Everything {
                    self.block(if is_for_types { &[] } else { &branch.then });
                    self.block(&branch.otherwise);
                }
            }
            Stmt::ForEach(each) => {
                self.add([&each.iterable]);
                self.block(&each.body);
            }
            Stmt::Loop(body) | Stmt::Block(body) => self.block(body),
            Stmt::Try(attempt) => {
                attempt.handlers.iter().chain([&attempt.body, &attempt.finally]).for_each(|it| self.block(it))
            }
            _ => {}
        }
    }

    fn expression(&mut self, expression: &'a Expr) {
        match expression {
            Expr::Name(name) => drop(self.names.insert(*name)),
            Expr::Concat(parts) | Expr::Sequence(parts) | Expr::Opaque(parts) => self.add(parts),
            Expr::Member { object: inner, .. }
            | Expr::Not(inner)
            | Expr::TypeOf(inner)
            | Expr::Cast { value: inner, .. }
            | Expr::Yield { value: inner, .. }
            | Expr::Include { path: inner, .. } => self.add([&**inner]),
            Expr::Index { object, index, .. } => self.add([&**object, &**index]),
            Expr::Slice(parts) => self.add(&**parts),
            Expr::Binary(_, sides) if self.reach == Reach::Unconditional => self.add([&sides[0]]),
            Expr::Binary(_, sides) => self.add(&**sides),
            Expr::Choice(choice) if self.reach == Reach::Everything => {
                self.add([&choice.condition.test, &choice.then, &choice.otherwise])
            }
            Expr::Call(call) => {
                if let (Expr::Name(callee), Some(Argument::Positional(Expr::Text(module)))) =
                    (&call.callee, call.arguments.first())
                    && matches!(callee.as_str(), "require" | "import")
                {
                    self.loaded.certainly.insert(cr_syntax::intern(module));
                }
                self.add([&call.callee]);
                self.add(call.arguments.iter().map(|argument| match argument {
                    Argument::Positional(it)
                    | Argument::Named(_, it)
                    | Argument::Spread(it)
                    | Argument::SpreadNamed(it) => it,
                }));
            }
            Expr::List(items) => self.add(items.iter().map(|(Item::One(it) | Item::Spread(it))| it)),
            Expr::Object(entries) => entries.iter().for_each(|entry| match entry {
                Entry::Named(_, it) | Entry::Positional(it) | Entry::Spread(it) => self.add([it]),
                Entry::Computed(key, value) => self.add([&**key, &**value]),
            }),
            Expr::Comprehension { body, .. } => self.block(body),
            Expr::Function(function) => self.function(function),
            Expr::Class(class) => self.class(class),
            Expr::Assign(assignment) => self.pending.extend([Part::Pattern(&assignment.0), Part::Expr(&assignment.1)]),
            _ => {}
        }
    }

    fn pattern(&mut self, pattern: &'a Pattern) {
        match pattern {
            Pattern::Place(place) | Pattern::Append(place) => self.add([&**place]),
            Pattern::List { items, .. } => self.pending.extend(items.iter().map(Part::Pattern)),
            Pattern::Object { entries, .. } => self.pending.extend(entries.iter().map(|(_, it)| Part::Pattern(it))),
            Pattern::WithDefault(inner) => self.pending.extend([Part::Pattern(&inner.0), Part::Expr(&inner.1)]),
            Pattern::Ignore | Pattern::Name(_) => {}
        }
    }

    fn function(&mut self, function: &'a Function) {
        self.add(&function.decorators);
        if self.reach == Reach::Everything {
            self.add(function.parameters.iter().flat_map(|it| it.default.iter().chain(&it.decorators)));
            self.block(&function.body);
        }
    }

    fn class(&mut self, class: &'a Class) {
        if class.kind == ClassKind::Interface {
            return;
        }
        self.add(class.bases.iter().chain(&class.decorators));
        self.add(class.fields.iter().flat_map(|it| it.value.iter().chain(&it.decorators)));
        class.methods.iter().for_each(|method| self.function(method));
        self.block(&class.setup);
    }
}
