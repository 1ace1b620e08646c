//! What each call in the program's text has led to. With it, a value can be followed once the evaluation is over.

use std::hash::BuildHasher;
use std::rc::Rc;

use cr_project::FileId;
use cr_syntax::{Call, Expr, Name};
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use crate::values::{Exported, Frame};
use crate::{Arguments, Class, Resolver, Site, Term, Value};

/// Library values that are kept for one call, and results for one function.
const KEPT: usize = 3;
const RECENT: usize = 1 << 11;

/// A call or a function of a summary, known by its address.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SyntaxId(usize);

impl SyntaxId {
    pub fn of<T>(syntax: &T) -> Self {
        Self(std::ptr::from_ref(syntax).addr())
    }
}

pub struct WrittenCall {
    pub site: Site,
    /// The function in whose text it stands.
    pub within: SyntaxId,
    /// The program's functions and classes that it calls, and the first library calls that it makes.
    pub targets: SmallVec<[Value; 1]>,
    /// The first result of a library that it hands to the program's own code.
    pub handed: Option<Rc<Term>>,
}

/// A function that is under way, or that made a closure which is.
#[derive(Clone)]
pub struct Activation {
    pub function: (SyntaxId, FileId),
    /// The call that began it, and its place.
    pub call: Option<(SyntaxId, Site)>,
    pub class: Option<Rc<Class>>,
    /// For a closure: the function that made it, and the call of that.
    pub maker: Option<((SyntaxId, FileId), (SyntaxId, Site))>,
}

/// A call of a method whose name is watched.
pub struct WatchedCall {
    pub argument: Value,
    pub conditions: Vec<String>,
    /// The functions that it was made in or for, innermost first.
    pub within: Vec<SyntaxId>,
}

#[derive(Default)]
pub struct Written {
    pub calls: FxHashMap<SyntaxId, Box<WrittenCall>>,
    /// What a function gave at its first call, and at the first that no code was seen to make.
    pub results: FxHashMap<SyntaxId, SmallVec<[Value; 1]>>,
    pub watched: Vec<WatchedCall>,
    watched_names: Vec<Name>,
    recent: Recent,
}

/// The latest changes to `calls`. Most code is evaluated several times in a row, and this table is small enough to stay in
/// the processor's cache.
struct Recent(Box<[(SyntaxId, usize)]>);

impl Recent {
    /// Whether the change may be new.
    fn insert(&mut self, call: SyntaxId, target: usize) -> bool {
        let slot = FxBuildHasher.hash_one((call, target)) as usize % RECENT;
        std::mem::replace(&mut self.0[slot], (call, target)) != (call, target)
    }
}

impl Default for Recent {
    fn default() -> Self {
        Self(vec![Default::default(); RECENT].into())
    }
}

impl Resolver<'_> {
    /// Has the calls of methods with these names kept, whatever they are called on.
    pub fn watch_methods(&self, names: impl IntoIterator<Item = Name>) {
        self.written.borrow_mut().watched_names.extend(names);
    }

    pub fn take_written(&self) -> Written {
        self.written.take()
    }

    /// The call of the program's that is being made.
    pub fn written_call(&self) -> Option<SyntaxId> {
        self.frame.borrow().as_ref()?.making.get().map(|(call, _)| call)
    }

    /// Innermost first. After a callback that has no caller comes the activation that made it.
    pub fn activations(&self) -> Vec<Activation> {
        let current = self.frame.borrow().clone();
        let function = |frame: &Frame| Some((SyntaxId::of(&*frame.definition.as_ref()?.syntax), frame.module.file));
        let call = |frame: &Frame| {
            frame.begun_by.zip(frame.caller.as_ref().map(|(it, line)| Site { file: it.module.file, line: *line }))
        };
        let activation = |frame: &Frame| {
            let maker = &frame.definition.as_ref()?.frame;
            Some(Activation {
                function: function(frame)?,
                call: call(frame),
                class: frame.this.class().cloned(),
                maker: function(maker).zip(call(maker)),
            })
        };
        outwards(current.as_deref()).filter_map(activation).collect()
    }

    /// Where each of those is, from the current line outwards.
    pub fn lines_under_way(&self) -> Vec<Site> {
        let current = self.frame.borrow();
        let callers = outwards(current.as_deref()).filter_map(|it| it.caller.as_ref());
        let calls = callers.map(|(it, line)| Site { file: it.module.file, line: *line });
        current.iter().map(|it| it.site()).chain(calls).collect()
    }

    /// As [`Self::activations`], for a closure that has yet to run: the activation that made it, and those around that.
    pub fn makers_of(&self, function: &crate::Function) -> Vec<Activation> {
        self.enter(&function.definition.frame, &function.definition.scope, |_| self.activations())
    }

    /// The arguments of the activations under way, innermost first, each with its file.
    pub fn arguments_under_way(&self) -> Vec<(FileId, Vec<Value>)> {
        outwards(self.frame.borrow().as_deref()).map(|frame| (frame.module.file, frame.arguments.clone())).collect()
    }

    /// Evaluates an expression as if it stood at the end of a file.
    pub fn evaluate_at_top(&self, file: FileId, expression: &Expr) -> Value {
        let module = self.module(file);
        let frame = Rc::new(Frame::outside_functions(module.clone(), None, Value::Unknown));
        self.detached(|| self.enter(&frame, &module.scope, |env| self.evaluate(expression, env)))
    }

    /// Each variable at a file's top level, imports included, that holds something with an id. A default export that
    /// has no name is called `default`.
    pub fn top_level_variables(&self) -> Vec<(FileId, Name, u64)> {
        let mut found = Vec::new();
        for (file, module) in self.modules.borrow().iter() {
            let variables = module.scope.slots.entries.borrow();
            found.extend(variables.iter().filter_map(|(name, value)| Some((*file, *name, value.id()?))));
            let default = Name::from("default");
            if let Some(Exported::Value(value)) = module.exports.borrow().by_name.get(&default) {
                found.extend(value.id().map(|id| (*file, default, id)));
            }
        }
        found.sort_unstable_by_key(|(file, name, _)| (*file, name.as_str()));
        found
    }

    /// Is told of a call once its arguments are evaluated.
    pub(crate) fn begin_call(&self, call: &Call, arguments: &Arguments, frame: &Frame) {
        let method = if let Expr::Member { name, .. } = &call.callee { Some(*name) } else { None };
        frame.making.set(Some((SyntaxId::of(call), method)));
        if method.is_some_and(|it| self.written.borrow().watched_names.contains(&it))
            && let Some(argument) = arguments.at(0).cloned()
            && !self.is_probing()
        {
            let functions = outwards(Some(frame)).filter_map(|it| it.definition.as_ref());
            let within = functions.map(|it| SyntaxId::of(&*it.syntax)).collect();
            self.written.borrow_mut().watched.push(WatchedCall {
                argument,
                conditions: self.circumstances().conditions(),
                within,
            });
        }
    }

    /// `method` is the name that the callee was looked up by. A built-in may call others on the call's behalf.
    pub(crate) fn note_callee(&self, callee: &Value, method: Option<Name>, arguments: &Arguments) {
        for callee in callee.alternatives().iter().filter(|it| matches!(it, Value::Function(_) | Value::Class(_))) {
            let target = callee.as_function().map_or(callee.class().map_or(0, |it| Rc::as_ptr(it).addr()), |it| {
                Rc::as_ptr(&it.definition.usage).addr()
            });
            self.change_written(method, target, |call| {
                let is_known = |known: &Value| match (known, callee) {
                    (Value::Function(a), Value::Function(b)) => Rc::ptr_eq(&a.definition.usage, &b.definition.usage),
                    _ => known.same(callee),
                };
                if !call.targets.iter().any(is_known) {
                    call.targets.push(callee.clone());
                    call.handed =
                        arguments.positional.iter().filter_map(Value::as_term).rfind(|it| it.is_call()).cloned();
                }
            });
        }
    }

    pub(crate) fn note_library_call(&self, made: &Rc<Term>) {
        self.change_written(None, made.length as usize, |call| {
            let is_like = |known: &Value| known.as_term().is_some_and(|it| it.length == made.length);
            if call.targets.len() < KEPT && !call.targets.iter().any(is_like) {
                call.targets.push(Value::Term(made.clone()));
            }
        });
    }

    pub(crate) fn note_result(&self, function: &cr_syntax::Function, result: &Value) {
        if result.alternatives().iter().any(|it| it.id().is_some()) {
            let mut written = self.written.borrow_mut();
            let known = written.results.entry(SyntaxId::of(function)).or_default();
            known.extend((known.len() < KEPT).then(|| result.clone()));
        }
    }

    /// `target` is the same for changes of which only the first has an effect.
    fn change_written(&self, method: Option<Name>, target: usize, change: impl FnOnce(&mut WrittenCall)) {
        let Some(frame) = &*self.frame.borrow() else { return };
        let Some((call, _)) = frame.making.get().filter(|(_, its)| method.is_none() || *its == method) else { return };
        let mut written = self.written.borrow_mut();
        if !written.recent.insert(call, target) {
            return;
        }
        let new = || WrittenCall {
            site: frame.site(),
            within: frame.definition.as_ref().map(|it| SyntaxId::of(&*it.syntax)).unwrap_or_default(),
            targets: SmallVec::new(),
            handed: None,
        };
        change(written.calls.entry(call).or_insert_with(|| new().into()));
    }
}

fn outwards(frame: Option<&Frame>) -> impl Iterator<Item = &Frame> {
    std::iter::successors(frame, |frame| match &frame.caller {
        Some((caller, _)) => Some(&**caller),
        None => frame.definition.as_ref().map(|it| &*it.frame),
    })
}
