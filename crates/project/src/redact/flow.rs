//! Follows each literal to the places that it can reach, by the names of variables, fields and parameters alone.

mod expressions;

use std::sync::Arc;

use cr_graph::secrets::{is_generated, masked_condition};
use cr_syntax::{
    Argument, Class, Condition, Export, Expr, Function, FunctionKind, ImportBinding, Language, Name, Pattern, Stmt,
    Summary,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::places::{CREDENTIAL, NAMED, OFFERED, Place, Places, UNUSED, is_naming};

/// Stands for what is no literal in a built string.
pub(super) const HOLE: char = '\u{F0000}';

pub(super) struct Literal<'a> {
    /// Each with the number of holes before it in `text`.
    pub pieces: Vec<(usize, &'a mut Expr)>,
    pub text: String,
    pub place: Place,
    pub file: usize,
}

/// Also empties the names and conditions that hold a literal. No function or class may be shared.
pub(super) fn trace<'a>(summaries: impl Iterator<Item = &'a mut Summary>) -> (Vec<Literal<'a>>, Places) {
    let mut flow = Flow {
        literals: Vec::new(),
        places: Places::new(),
        shared: FxHashMap::default(),
        defined: FxHashSet::default(),
        options: Vec::new(),
        scopes: Vec::new(),
        returned: UNUSED,
        base: None,
        language: Language::TypeScript,
        file: 0,
    };
    for (file, summary) in summaries.enumerate() {
        // A PHP file may return its settings.
        (flow.file, flow.language, flow.returned) = (file, summary.language, OFFERED);
        flow.block(&mut summary.body);
    }
    for (_, option, field) in flow.options.iter().filter(|(callee, ..)| flow.defined.contains(callee)) {
        flow.places.flows(*option, *field);
    }
    flow.places.settle();
    (flow.literals, flow.places)
}

/// Namesakes anywhere in the library are one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Shared {
    /// A variable or function of a module.
    Global(Name),
    Member(Name),
    Position(Name, usize),
    Keyword(Name, Name),
}

struct Flow<'a> {
    literals: Vec<Literal<'a>>,
    places: Places,
    shared: FxHashMap<Shared, Place>,
    /// The names of the library's own functions.
    defined: FxHashSet<Name>,
    /// Each option's callee, its place, and that of the fields of its name. Only an own function reads it as one.
    options: Vec<(Name, Place, Place)>,
    /// The variables of the functions around the present place, outermost first.
    scopes: Vec<FxHashMap<Name, Place>>,
    returned: Place,
    /// What the present class extends.
    base: Option<Name>,
    language: Language,
    file: usize,
}

impl<'a> Flow<'a> {
    fn block(&mut self, statements: &'a mut [Stmt]) {
        statements.iter_mut().for_each(|statement| self.statement(statement));
    }

    fn statement(&mut self, statement: &'a mut Stmt) {
        match statement {
            Stmt::Expr(value) => self.value(value, UNUSED),
            Stmt::Declare(declare) => {
                let declare = &mut **declare;
                declare.annotation.iter_mut().for_each(|it| self.value(it, OFFERED));
                let name = pattern_name(&declare.pattern);
                let place = self.target(&mut declare.pattern, true);
                declare.value.iter_mut().for_each(|value| self.given(name, value, place));
            }
            Stmt::Function(function) => {
                let name = function.name.map(short);
                let place = name.map_or(UNUSED, |name| self.variable(name, true));
                self.function(function, name, place);
            }
            Stmt::Class(class) => self.class(class),
            Stmt::TypeAlias { name, value } | Stmt::Constant { name, value } => {
                let place = self.offered(Shared::Global(short(*name)), short(*name));
                self.given(Some(short(*name)), value, place);
            }
            Stmt::Import(import) => {
                if let ImportBinding::Member { name, local } = import.binding {
                    let (from, to) = (self.shared(Shared::Global(name)), self.shared(Shared::Global(local)));
                    self.places.flows(from, to);
                }
            }
            Stmt::Export(export) => match &mut **export {
                Export::Local { local, exported, .. } => {
                    let (from, to) =
                        (self.shared(Shared::Global(*local)), self.offered(Shared::Global(*exported), *exported));
                    self.places.flows(from, to);
                }
                Export::Default { value, .. } => {
                    let name = Name::from("default");
                    let place = self.offered(Shared::Global(name), name);
                    self.value(value, place);
                }
                Export::From { .. } | Export::Star { .. } => {}
            },
            Stmt::Return(value) => value.iter_mut().for_each(|value| self.value(value, self.returned)),
            Stmt::Throw(value) => value.iter_mut().for_each(|value| self.value(value, UNUSED)),
            Stmt::If(branch) => {
                let branch = &mut **branch;
                self.condition(&mut branch.condition);
                self.block(&mut branch.then);
                self.block(&mut branch.otherwise);
            }
            Stmt::ForEach(each) => {
                let each = &mut **each;
                let key = each.key.as_mut().map_or(UNUSED, |key| self.target(key, true));
                let item = self.target(&mut each.item, true);
                let key = self.places.behind(key);
                let place = self.places.both(key, item);
                self.value(&mut each.iterable, place);
                self.block(&mut each.body);
            }
            Stmt::Loop(body) | Stmt::Block(body) => self.block(body),
            Stmt::Try(attempt) => {
                let attempt = &mut **attempt;
                let blocks = attempt.handlers.iter_mut().chain([&mut attempt.body, &mut attempt.finally]);
                blocks.for_each(|block| self.block(block));
            }
            Stmt::Break | Stmt::Continue | Stmt::Package(_) => {}
        }
    }

    fn condition(&mut self, condition: &'a mut Condition) {
        let path = match self.language {
            Language::TypeScript => ".ts",
            Language::Php => ".php",
            Language::Python => ".py",
            Language::Go => ".go",
            Language::Java => ".java",
        };
        // The evaluator knows the guard of an entry point by its text.
        if !condition.text.starts_with("__name__ ==") {
            condition.text = masked_condition(&condition.text, Some(path)).into();
        }
        self.value(&mut condition.test, UNUSED);
    }

    /// `called` is the name by which its callers know it.
    fn function(&mut self, function: &'a mut Arc<Function>, called: Option<Name>, result: Place) {
        let Some(function) = Arc::get_mut(function) else { return };
        self.defined.extend(called);
        function.name.take_if(|name| is_generated(name));
        function.decorators.iter_mut().for_each(|it| self.value(it, UNUSED));
        let outer = function.outer_names.iter().map(|name| (*name, self.variable(*name, false))).collect();
        self.scopes.push(outer);
        let is_own = |name: Name| ["self", "cls"].contains(&name.as_str());
        let skipped =
            usize::from(function.parameters.first().and_then(|it| pattern_name(&it.pattern)).is_some_and(is_own));
        for (position, parameter) in function.parameters.iter_mut().enumerate().skip(skipped) {
            let name = pattern_name(&parameter.pattern);
            let place = self.target(&mut parameter.pattern, true);
            let keys = called.into_iter().flat_map(|it| {
                [Some(Shared::Position(it, position - skipped)), name.map(|name| Shared::Keyword(it, name))]
            });
            for key in keys.flatten() {
                let argument = self.shared(key);
                self.places.flows(argument, place);
            }
            if let Some(name) = name.filter(|_| parameter.promoted) {
                let field = self.offered(Shared::Member(name), name);
                self.places.flows(place, field);
            }
            // The function may hand its parameter to what a user supplies.
            let default = if name.is_some_and(|it| is_naming(&it)) { self.places.both(place, NAMED) } else { place };
            parameter.default.iter_mut().for_each(|value| self.given(name, value, default));
            parameter.annotation.iter_mut().for_each(|it| self.value(it, OFFERED));
            parameter.decorators.iter_mut().for_each(|it| self.value(it, UNUSED));
        }
        function.returns.iter_mut().for_each(|it| self.value(it, OFFERED));
        let outer = std::mem::replace(&mut self.returned, result);
        self.block(&mut function.body);
        self.returned = outer;
        self.scopes.pop();
    }

    fn class(&mut self, class: &'a mut Arc<Class>) {
        let Some(class) = Arc::get_mut(class) else { return };
        self.defined.extend(class.name.map(short));
        let outer = std::mem::replace(&mut self.base, class.bases.first().and_then(name_of));
        let types = class.bases.iter_mut().chain(&mut class.interfaces).chain(&mut class.traits);
        types.chain(&mut class.decorators).for_each(|it| self.value(it, UNUSED));
        class.keywords.iter_mut().for_each(|(name, value)| self.entry(*name, value, OFFERED));
        for field in &mut class.fields {
            let place = self.offered(Shared::Member(field.name), field.name);
            // A Python class's body reads its fields as variables.
            if self.language == Language::Python {
                let variable = self.shared(Shared::Global(field.name));
                self.places.flows(place, variable);
            }
            field.value.iter_mut().for_each(|value| self.given(Some(field.name), value, place));
            field.annotation.iter_mut().for_each(|it| self.value(it, OFFERED));
            field.decorators.iter_mut().for_each(|it| self.value(it, UNUSED));
            if is_generated(&field.name) {
                field.name = Name::from("");
            }
        }
        for method in &mut class.methods {
            let name = method.name.unwrap_or_default();
            let called = if method.kind == FunctionKind::Constructor { class.name.map(short) } else { Some(name) };
            let result = self.offered(Shared::Member(name), name);
            self.function(method, called, result);
        }
        self.block(&mut class.setup);
        self.base = outer;
    }

    /// The place of what is assigned to the pattern.
    fn target(&mut self, pattern: &'a mut Pattern, declares: bool) -> Place {
        match pattern {
            Pattern::Ignore => UNUSED,
            Pattern::Name(name) => self.variable(*name, declares),
            Pattern::Append(list) => {
                let place = name_of(list).map_or(UNUSED, |name| self.holder(list, name));
                self.value(list, UNUSED);
                place
            }
            Pattern::Place(member) => {
                let own = name_of(member).map_or(UNUSED, |name| self.shared(Shared::Member(name)));
                let container = match &**member {
                    Expr::Member { object, name, .. } => match (&**object, name_of(object)) {
                        (_, Some(it)) if !["self", "cls", "module", "exports"].contains(&it.as_str()) => {
                            let object = self.holder(object, it);
                            if is_naming(name) { NAMED } else { self.places.within(object) }
                        }
                        _ => self.offered(Shared::Member(*name), *name),
                    },
                    Expr::Index { object, .. } if name_of(member).is_none_or(|it| !is_naming(&it)) => {
                        let object = name_of(object).map_or(UNUSED, |name| self.holder(object, name));
                        self.places.within(object)
                    }
                    _ => NAMED,
                };
                self.value(member, UNUSED);
                self.places.both(own, container)
            }
            Pattern::List { items, rest } => {
                let place = self.places.add();
                for item in items.iter_mut().chain(rest.as_deref_mut()) {
                    let item = self.target(item, declares);
                    self.places.flows(place, item);
                }
                place
            }
            Pattern::Object { entries, .. } => {
                for (key, item) in entries {
                    let item = self.target(item, declares);
                    self.read_member(*key, item);
                }
                UNUSED
            }
            Pattern::WithDefault(both) => {
                let (pattern, default) = &mut **both;
                let name = pattern_name(pattern);
                let place = self.target(pattern, declares);
                self.given(name, default, place);
                place
            }
        }
    }

    /// The variable or field that an expression of this name reads.
    fn holder(&mut self, value: &Expr, name: Name) -> Place {
        if matches!(value, Expr::Name(_)) { self.read(name) } else { self.offered(Shared::Member(name), name) }
    }

    /// The variable that is written.
    fn variable(&mut self, name: Name, declares: bool) -> Place {
        let known = self.scopes.iter().rev().find_map(|scope| scope.get(&name)).copied();
        let is_script = self.language == Language::TypeScript;
        match known.filter(|_| !declares) {
            Some(place) => place,
            // Python and PHP have no exports: all that a module has is offered.
            None if self.scopes.is_empty() && !is_script && !name.starts_with('_') => {
                self.offered(Shared::Global(name), name)
            }
            None if self.scopes.is_empty() || is_script && !declares => self.shared(Shared::Global(name)),
            None => {
                let place = self.places.called(&name);
                if let Some(scope) = self.scopes.last_mut() {
                    scope.insert(name, place);
                }
                place
            }
        }
    }

    fn read(&mut self, name: Name) -> Place {
        let local = self.scopes.iter().rev().find_map(|scope| scope.get(&name)).copied();
        local.unwrap_or_else(|| self.shared(Shared::Global(name)))
    }

    /// The object may be a module.
    fn read_member(&mut self, name: Name, place: Place) {
        for key in [Shared::Member(name), Shared::Global(name)] {
            let member = self.shared(key);
            self.places.flows(member, place);
        }
    }

    fn shared(&mut self, key: Shared) -> Place {
        *self.shared.entry(key).or_insert_with(|| match key {
            Shared::Global(name) | Shared::Member(name) | Shared::Keyword(_, name) => self.places.called(&name),
            Shared::Position(..) => self.places.add(),
        })
    }

    /// Its namesakes are not offered for that.
    fn offered(&mut self, key: Shared, name: Name) -> Place {
        let place = self.shared(key);
        self.places.both(place, if is_naming(&name) { NAMED } else { OFFERED })
    }

    fn secret_if(&mut self, is_secret: bool, place: Place) -> Place {
        if is_secret { self.places.both(place, CREDENTIAL) } else { place }
    }
}

/// What an expression is called: `b` for `a.b`, `a["b"]`, `getenv("b")` and `A\b`.
fn name_of(value: &Expr) -> Option<Name> {
    match value {
        Expr::Name(name) | Expr::Member { name, .. } => Some(*name),
        Expr::Global(global) => Some(short(global.name)),
        Expr::Index { index, .. } => text_of(index).map(Name::from),
        Expr::Call(call) => match call.arguments.first() {
            Some(Argument::Positional(Expr::Text(key))) => Some(Name::from(key)),
            _ => name_of(&call.callee),
        },
        Expr::Cast { value, .. } => name_of(value),
        _ => None,
    }
}

fn text_of(value: &Expr) -> Option<&str> {
    if let Expr::Text(text) = value { Some(text) } else { None }
}

fn pattern_name(pattern: &Pattern) -> Option<Name> {
    match pattern {
        Pattern::Name(name) => Some(*name),
        Pattern::Place(member) => name_of(member),
        _ => None,
    }
}

/// Without its PHP namespace.
fn short(name: Name) -> Name {
    name.rsplit_once('\\').map_or(name, |(_, short)| Name::from(short))
}
