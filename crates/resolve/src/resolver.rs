//! The state of one evaluation.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::{Rc, Weak};
use std::sync::Arc;

use cr_project::{FileId, Project, Unit};
use cr_syntax::{GlobalKind, Language, Line, Name};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::cuts::Cuts;
use crate::evaluate::{Fingerprint, LateCall, Memo, Stored, Trail};
use crate::invocations::Invocations;
use crate::languages::Semantics;
use crate::languages::javascript::modules::Alias;
use crate::languages::javascript::stars::StarIndex;
use crate::values::{Definition, Frame, Identity, Scope, ScopeKind, Slots, Usage};
use crate::{Class, Function, Library, Module, Object, Shape, Term, Text, Value, limits};

/// An activation, a line, and the identities of what it spoke of there.
type Said = (Rc<Frame>, Line, FxHashSet<Identity>);
type Regexes = FxHashMap<(String, bool), Option<Rc<regex::Regex>>>;
type Descendants = FxHashMap<u64, Vec<Rc<Class>>>;

/// Evaluates one unit's files in one language, and whatever they import.
pub struct Resolver<'p> {
    pub(crate) project: &'p Project,
    pub(crate) unit: usize,
    pub(crate) language: Language,
    pub(crate) semantics: &'static Semantics,
    pub(crate) library: Library,

    pub(crate) modules: RefCell<FxHashMap<FileId, Rc<Module>>>,
    pub(crate) packages: RefCell<FxHashMap<String, Rc<Module>>>,
    pub(crate) imports: RefCell<FxHashMap<Name, Rc<Term>>>,
    pub(crate) globals: RefCell<FxHashMap<(GlobalKind, Name), Value>>,
    /// What the program has assigned to members of library values, by the id of the value.
    pub(crate) term_fields: RefCell<FxHashMap<u64, Rc<Slots>>>,
    /// The names of those members.
    pub(crate) term_field_names: RefCell<FxHashSet<Name>>,
    pub(crate) classes: RefCell<Vec<Rc<Class>>>,
    /// The classes below each class or interface, by its id, and how many classes that covers.
    pub(crate) descendants: RefCell<(Descendants, usize)>,
    pub(crate) usages: RefCell<FxHashMap<*const cr_syntax::Function, Rc<Usage>>>,
    /// Earlier calls that would do nothing new.
    pub(crate) memos: RefCell<FxHashMap<Fingerprint, Memo>>,
    /// The calls that were followed although their budget was used up.
    pub(crate) late_calls: RefCell<FxHashSet<LateCall>>,
    /// The first closure of each function.
    pub(crate) definitions: RefCell<Vec<Rc<Definition>>>,
    /// Functions that were handed to code we cannot see, which will call them later.
    pub(crate) callbacks: RefCell<VecDeque<(Rc<Function>, Circumstances)>>,
    pub(crate) excluded: RefCell<FxHashSet<FileId>>,
    /// For each other unit that was asked about, whether this one imports it only for its types.
    pub(crate) types_only: RefCell<FxHashMap<usize, bool>>,
    /// Look-ups that are under way or done, and must not be started again.
    pub(crate) attempts: RefCell<FxHashSet<(u64, Name)>>,
    /// The library decorators that the program's own decorator applies, while it is being applied.
    pub(crate) applied: RefCell<Option<Vec<Value>>>,
    /// Where the unit takes a shared library's class into use, by the class's id.
    pub(crate) adoptions: RefCell<FxHashMap<u64, Site>>,
    /// The arguments that each instance was constructed with, by its id.
    pub(crate) constructed_with: RefCell<FxHashMap<u64, Vec<Value>>>,
    pub(crate) invocations: RefCell<Invocations>,
    pub(crate) written: RefCell<crate::Written>,
    pub(crate) stored: RefCell<Vec<Stored>>,
    last_said: RefCell<Option<Said>>,
    tracked: RefCell<Vec<Weak<Slots>>>,

    pub(crate) frame: RefCell<Option<Rc<Frame>>>,
    pub(crate) circumstances: RefCell<Circumstances>,
    pub(crate) trail: RefCell<Trail>,
    pub(crate) probe: RefCell<Option<Rc<crate::probe::Probe>>>,
    /// How often a function has given another name to something that was set up. Earlier calls may have read the old one.
    pub(crate) renamings: Cell<u64>,
    pub(crate) loading: Cell<u32>,
    pub(crate) nesting: Cell<u32>,
    pub(crate) steps: Cell<u64>,
    /// The steps that the current call has spent in other calls.
    pub(crate) callee_steps: Cell<u64>,
    /// How often something has led to a fact, and how often to one that counts each time.
    pub(crate) facts: Cell<u64>,
    pub(crate) effects: Cell<u64>,
    pub(crate) deadline: Cell<u64>,
    /// The id of the oldest list or dictionary changed since the current call began.
    pub(crate) oldest_change: Cell<u64>,
    next_id: Cell<u64>,
    pub(crate) cuts: RefCell<Cuts>,
    /// What a bundler makes of import specifiers.
    pub(crate) aliases: RefCell<Vec<Alias>>,
    /// By pattern, and whether case is ignored.
    pub(crate) regexes: RefCell<Regexes>,
    pub(crate) star_indexes: RefCell<FxHashMap<FileId, Rc<StarIndex>>>,
    /// What an import leads to, by the importer and the specifier.
    pub(crate) imported_modules: RefCell<FxHashMap<(FileId, Name), Value>>,
    /// What a module's stars give from libraries, by its id.
    pub(crate) library_stars: RefCell<FxHashMap<(u64, Name), Option<Value>>>,

    /// How often a look-up has run into itself.
    pub(crate) cycles: Cell<u64>,
    /// The first id given out after the set-up; 0 until then.
    pub(crate) explored_since: Cell<u64>,
    /// The extractors have had their first turn.
    pub(crate) has_started: Cell<bool>,
}

/// A place in the source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Site {
    pub file: FileId,
    pub line: Line,
}

/// How the evaluation came to be where it is. A fact keeps these, to be judged when everything has been seen.
#[derive(Clone, Default)]
pub struct Circumstances {
    pub(crate) condition: Option<Rc<Condition>>,
    /// The functions that are evaluated although no call of them was seen, innermost first.
    pub(crate) assumed: Option<Rc<Assumption>>,
    /// If such a function was not even handed to a library: the first id given out since it began.
    pub(crate) uncalled_since: Option<u64>,
    pub(crate) is_sweep: bool,
    pub(crate) is_given_unknown: bool,
    pub(crate) mode: Option<Rc<dyn Any>>,
}

pub(crate) struct Condition {
    pub text: Arc<str>,
    pub holds: bool,
    /// The words of a condition which only says that the program is being run. That, every fact assumes.
    pub entry_guards: &'static [&'static str],
    pub outer: Option<Rc<Condition>>,
}

pub(crate) struct Assumption {
    pub usage: Rc<Usage>,
    pub outer: Option<Rc<Assumption>>,
}

impl Assumption {
    pub fn is_superseded(&self) -> bool {
        std::iter::successors(Some(self), |it| it.outer.as_deref()).any(|it| it.usage.is_called.get())
    }
}

impl Circumstances {
    pub(crate) fn assuming(self, usage: &Rc<Usage>) -> Self {
        Self { assumed: Some(Rc::new(Assumption { usage: usage.clone(), outer: self.assumed })), ..self }
    }

    pub(crate) fn assumptions(&self) -> impl Iterator<Item = &Rc<Usage>> {
        std::iter::successors(self.assumed.as_ref(), |it| it.outer.as_ref()).map(|it| &it.usage)
    }

    /// The undecided conditions under which the code runs, outermost first.
    pub fn conditions(&self) -> Vec<String> {
        let chain = std::iter::successors(self.condition.as_ref(), |condition| condition.outer.as_ref());
        let chain = chain.filter(|it| !it.entry_guards.iter().any(|guard| it.text.contains(guard)));
        let mut texts: Vec<String> =
            chain.map(|it| if it.holds { it.text.to_string() } else { format!("not ({})", it.text) }).collect();
        texts.reverse();
        texts
    }

    /// Whether this evaluation guessed at a function's arguments, and the real calls have been seen as well.
    pub fn is_superseded(&self) -> bool {
        self.assumed.as_ref().is_some_and(|it| it.is_superseded())
    }

    /// Whether this evaluation guessed at the arguments of a function whose call was seen, in a branch that is not taken.
    pub fn is_passed_over(&self) -> bool {
        self.assumptions().any(|it| it.is_passed_over.get())
    }

    /// Whether the program really calls the current function with a first argument that could not be followed. What
    /// its other callers hand it then says nothing of this one.
    pub fn is_called_with_unknown(&self) -> bool {
        self.is_given_unknown && !self.is_sweep() && !self.is_superseded()
    }

    /// Whether this is a second pass over a function, through the branches that its known calls do not take.
    pub fn is_sweep(&self) -> bool {
        self.is_sweep
    }

    /// Whether this is a function that nothing was seen to call, and the value with this id is not of its making.
    pub fn is_uncalled_use_of(&self, id: u64) -> bool {
        self.uncalled_since.is_some_and(|start| id < start)
    }

    /// What an extractor set with [`Resolver::in_mode`].
    pub fn mode<T: 'static>(&self) -> Option<Rc<T>> {
        self.mode.clone()?.downcast().ok()
    }
}

impl<'p> Resolver<'p> {
    /// `unit` is an index into the project's units.
    pub fn new(project: &'p Project, unit: usize, language: Language, library: Library) -> Self {
        Self {
            project,
            unit,
            language,
            semantics: Semantics::of(language),
            library,
            modules: RefCell::default(),
            packages: RefCell::default(),
            imports: RefCell::default(),
            globals: RefCell::default(),
            term_fields: RefCell::default(),
            term_field_names: RefCell::default(),
            classes: RefCell::default(),
            descendants: RefCell::default(),
            usages: RefCell::default(),
            memos: RefCell::default(),
            late_calls: RefCell::default(),
            definitions: RefCell::default(),
            callbacks: RefCell::default(),
            excluded: RefCell::default(),
            types_only: RefCell::default(),
            attempts: RefCell::default(),
            applied: RefCell::default(),
            adoptions: RefCell::default(),
            constructed_with: RefCell::default(),
            invocations: RefCell::default(),
            written: RefCell::default(),
            stored: RefCell::default(),
            last_said: RefCell::default(),
            tracked: RefCell::default(),
            frame: RefCell::default(),
            circumstances: RefCell::default(),
            trail: RefCell::default(),
            probe: RefCell::default(),
            renamings: Cell::new(0),
            loading: Cell::new(0),
            nesting: Cell::new(0),
            steps: Cell::new(0),
            callee_steps: Cell::new(0),
            facts: Cell::new(0),
            effects: Cell::new(0),
            deadline: Cell::new(limits::STEPS_PER_RUN),
            oldest_change: Cell::new(u64::MAX),
            next_id: Cell::new(1),
            cuts: RefCell::default(),
            aliases: RefCell::default(),
            regexes: RefCell::default(),
            star_indexes: RefCell::default(),
            imported_modules: RefCell::default(),
            library_stars: RefCell::default(),

            cycles: Cell::new(0),
            explored_since: Cell::new(0),
            has_started: Cell::default(),
        }
    }

    pub fn project(&self) -> &'p Project {
        self.project
    }

    pub fn unit(&self) -> &'p Unit {
        &self.project.units()[self.unit]
    }

    pub fn language(&self) -> Language {
        self.language
    }

    /// Whether the file belongs to the unit under evaluation, not to something that it imports.
    pub fn owns(&self, file: FileId) -> bool {
        self.project.unit_of(file) == Some(self.unit)
    }

    /// Where the evaluation is.
    pub fn site(&self) -> Site {
        match &*self.frame.borrow() {
            Some(frame) => frame.site(),
            None => Site { file: self.unit().files.first().copied().unwrap_or_default(), line: 1 },
        }
    }

    /// Whether some of the program's code is under way, and not only an extractor's.
    pub fn is_evaluating(&self) -> bool {
        self.frame.borrow().is_some()
    }

    /// Whether this activation has just said the same of `subject` at this line, as it does for each alternative of a
    /// receiver.
    pub fn is_repeat(&self, subject: &Value) -> bool {
        let Some(frame) = self.frame.borrow().clone() else { return false };
        let (mut last, line) = (self.last_said.borrow_mut(), frame.line.get());
        let last = match &mut *last {
            Some((known, at, subjects)) if Rc::ptr_eq(known, &frame) && *at == line => subjects,
            other => &mut other.insert((frame, line, FxHashSet::default())).2,
        };
        !last.insert(subject.identity())
    }

    pub fn circumstances(&self) -> Circumstances {
        let is_unknown = |it: &Value| it.is_vague() && !it.is_null() || it.as_text().is_some_and(Text::is_unknown);
        let is_given_unknown = self.frame.borrow().as_ref().is_some_and(|frame| {
            frame.caller.is_some() && !frame.has_unseen_arguments && frame.arguments.first().is_some_and(is_unknown)
        });
        Circumstances { is_given_unknown, ..self.circumstances.borrow().clone() }
    }

    /// Runs `work`, and the callbacks that it leaves behind, with a value that [`Circumstances::mode`] returns.
    pub fn in_mode<T>(&self, mode: Rc<dyn Any>, work: impl FnOnce() -> T) -> T {
        self.under(Circumstances { mode: Some(mode), ..self.circumstances() }, work)
    }

    pub(crate) fn under<T>(&self, circumstances: Circumstances, work: impl FnOnce() -> T) -> T {
        let outer = self.circumstances.replace(circumstances);
        let result = work();
        self.circumstances.replace(outer);
        result
    }

    /// Says that the calls under way did something that counts each time, such as making a router. Otherwise a call
    /// with the same arguments as an earlier one is not evaluated again.
    pub fn note_effect(&self) {
        self.effects.set(self.effects.get() + 1);
        self.note_fact();
        self.note_dependence();
        if let Some(frame) = &*self.frame.borrow() {
            frame.stack().for_each(|frame| frame.must_repeat.set(true));
        }
    }

    /// Says that the current call stated something that may rest on state which no argument shows, as an object's
    /// earlier calls set it. The methods of that object are evaluated again each time; their callers need not be.
    pub fn note_statement(&self) {
        self.note_fact();
        self.note_dependence();
        let Some(current) = self.frame.borrow().clone() else { return };
        current.must_repeat.set(true);
        let mut inner = &current;
        for frame in current.stack() {
            let is_same_object = frame.this.id().is_some() && frame.this.same(&inner.this);
            let is_wrapper = frame.must_repeat.get() || !frame.subjects.borrow().is_empty();
            if !(is_wrapper || is_same_object || frame.is_closure()) {
                break;
            }
            frame.may_differ.set(true);
            inner = frame;
        }
    }

    /// Says that the calls under way led to a fact, which earns their functions a larger budget.
    pub fn note_fact(&self) {
        self.facts.set(self.facts.get() + 1);
        if let Some(frame) = &*self.frame.borrow() {
            let definitions = frame.stack().filter_map(|frame| frame.definition.as_ref());
            definitions.for_each(|definition| definition.usage.has_led_to_fact.set(true));
            self.report_dropped_values();
        }
    }

    /// It grows whenever something is stated.
    pub fn statement_count(&self) -> u64 {
        self.facts.get()
    }

    /// Marks the functions whose callers may choose what is stated: those that were handed a name or something unknown.
    pub(crate) fn note_dependence(&self) {
        let Some(frame) = &*self.frame.borrow() else { return };
        let is_name = |it: &Value| it.is_vague() || !matches!(it, Value::Null | Value::Bool(_) | Value::Number(_));
        for frame in frame
            .stack()
            .take_while(|frame| frame.is_closure() || frame.arguments.iter().any(is_name) || frame.has_unseen_arguments)
        {
            frame.definition.iter().for_each(|definition| definition.usage.depends_on_caller.set(true));
        }
    }

    pub fn list(&self, items: impl IntoIterator<Item = Value>) -> Value {
        let list = self.new_object(Shape::List);
        items.into_iter().take(limits::ITEMS + 2).for_each(|item| list.push(item));
        Value::Object(list)
    }

    pub fn dictionary(&self, entries: impl IntoIterator<Item = (Name, Value)>) -> Value {
        let dictionary = self.new_object(Shape::Dictionary);
        for (key, value) in entries {
            dictionary.slots.set(key, value);
        }
        Value::Object(dictionary)
    }

    /// A list of unknown length whose items are like `item`.
    pub fn list_of(&self, item: Value) -> Value {
        let list = self.new_object(Shape::List);
        list.push(item);
        list.open.set(true);
        Value::Object(list)
    }

    /// A number that no value has as its id.
    pub fn new_id(&self) -> u64 {
        self.next_id.replace(self.next_id.get() + 1)
    }

    pub(crate) fn new_object(&self, shape: Shape) -> Rc<Object> {
        let slots = Slots::new(self.new_id());
        Rc::new(Object { shape, slots, items: RefCell::default(), open: Cell::new(false), base: RefCell::default() })
    }

    pub(crate) fn new_scope(&self, parent: Option<&Rc<Scope>>, kind: ScopeKind) -> Rc<Scope> {
        Rc::new(Scope { slots: Slots::new(self.new_id()), parent: parent.cloned(), kind })
    }

    /// Whether no top level is under way or left to run, so that what a name leads to stays the same.
    pub(crate) fn is_set_up(&self) -> bool {
        self.explored_since.get() > 0 && self.loading.get() == 0
    }

    pub(crate) fn track(&self, slots: &Rc<Slots>) {
        if !slots.tracked.replace(true) {
            self.tracked.borrow_mut().push(Rc::downgrade(slots));
        }
    }

    /// Runs `work` the first time that it is asked for this owner and name, and never again.
    pub(crate) fn once<T>(&self, owner: u64, name: Name, work: impl FnOnce() -> T) -> Option<T> {
        let is_first = self.attempts.borrow_mut().insert((owner, name));
        is_first.then(work)
    }

    /// Runs `work` unless it is already under way for this owner and name, which would be a cycle.
    pub(crate) fn acyclic<T>(&self, owner: u64, name: Name, work: impl FnOnce() -> T) -> Option<T> {
        let key = owner ^ (1 << 63);
        let Some(result) = self.once(key, name, work) else {
            self.cycles.set(self.cycles.get() + 1);
            return None;
        };
        self.attempts.borrow_mut().remove(&(key, name));
        Some(result)
    }
}

/// Closures, scopes and classes refer to each other, so counting references alone would free none of them.
impl Drop for Resolver<'_> {
    fn drop(&mut self) {
        for slots in self.tracked.take().iter().filter_map(Weak::upgrade) {
            slots.clear();
        }
        for class in self.classes.take() {
            class.methods.take();
            class.instances.take().iter().filter_map(Value::as_object).for_each(|it| drop(it.base.take()));
            drop((class.outer.take(), class.lineage.take(), class.decorators.take(), class.assumed.take()));
        }
        for module in self.modules.take().values().chain(self.packages.take().values()) {
            module.definitions.take();
            module.exports.take();
        }
        for usage in self.usages.take().values() {
            usage.spent.pruned.take();
            usage.spent_on_heirs.take();
        }
    }
}
