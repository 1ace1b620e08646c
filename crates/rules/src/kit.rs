//! What an extractor is given: a [`Kit`] to install its hooks with, and a [`Cx`] each time that one runs.

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::ops::Deref;
use std::rc::Rc;
use std::sync::Arc;

pub use cr_formats::protobuf::HttpRule;
use cr_formats::yaml::{self, Node};
use cr_graph::Template;
use cr_graph::claim::Variable;
use cr_grounding::{ExtractorId, FactKind, Flag, ReviewCode};
use cr_project::{Project, Unit};
use cr_resolve::{
    Actor, Arguments, Attribute, Circumstances, FileId, Injection, Library, Name, Resolver, Site, Term, Type, Value,
};
use rustc_hash::FxHashMap;

use crate::findings::Finding;
pub use crate::format::Phase;
use crate::format::{Fault, Pack};
use crate::interpreter::{Callee, Word};

/// Rust that a pack needs beside its rules.
pub type Code = fn(&mut Kit);

/// What a repository's manifests and contracts say.
pub trait Surroundings {
    /// The value that prevails for a unit.
    fn variable(&self, unit: &Unit, name: &str) -> Option<&Variable>;
    fn launch_commands(&self, project: &Project, unit: &Unit) -> Vec<(String, Site)>;
    fn triggers(&self, project: &Project, unit: &Unit) -> Vec<&Trigger>;
    /// The full name of a method. Nothing if the service is known and has no such method.
    fn grpc_method(&self, service: &str, method: &str) -> Option<String>;
    fn grpc_methods(&self, service: &str) -> Option<Vec<String>>;
    fn grpc_routes(&self, service: &str) -> Vec<HttpRule>;
}

/// An event that a manifest binds a function to.
pub struct Trigger {
    /// `http`, `schedule`, `unread`, or the technology of a channel.
    pub kind: &'static str,
    /// A path, a schedule, or the name of a channel.
    pub name: Template,
    pub method: Option<Template>,
    /// A file, and the name that it exports.
    pub handler: Option<(FileId, String)>,
    pub site: Site,
    /// What was not understood about the name.
    pub doubt: Option<&'static str>,
}

type Supplied = fn(&Cx, &[Value]) -> Option<Value>;
type Task = Box<dyn Fn(&Cx)>;

/// All that the extractors of one service and language share.
#[derive(Default)]
pub struct Session {
    /// By the pack's prefix and the type's name.
    pub(crate) types: FxHashMap<(&'static str, &'static str), Type>,
    /// The same by the addresses of the pack and of a name in its Rust, which are quicker to compare.
    named_types: RefCell<FxHashMap<(usize, *const str), Option<Type>>>,
    pub(crate) tasks: RefCell<Vec<(Phase, &'static Pack, Task)>>,
    /// By the pack's prefix and the function's name.
    pub(crate) functions: RefCell<FxHashMap<(&'static str, &'static str), Supplied>>,
    /// What each call in a rule calls, by the addresses of its pack and its name.
    pub(crate) callees: RefCell<FxHashMap<(usize, usize), Option<Callee>>>,
    /// What each word of a rule may stand for beside a variable, by the address of its pack.
    pub(crate) words: RefCell<FxHashMap<(usize, Name), Word>>,
    pub(crate) packs: Vec<&'static Pack>,
    pub(crate) surroundings: Option<Arc<dyn Surroundings>>,
    pub(crate) blind_spots: RefCell<Vec<(Finding, Circumstances)>>,
    pub(crate) states: RefCell<FxHashMap<TypeId, Rc<dyn Any>>>,
}

impl Session {
    pub fn new(surroundings: Arc<dyn Surroundings>) -> Self {
        Self { surroundings: Some(surroundings), ..Self::default() }
    }

    pub(crate) fn state<T: Default + 'static>(&self) -> Rc<T> {
        let mut states = self.states.borrow_mut();
        let state = states.entry(TypeId::of::<T>()).or_insert_with(|| Rc::new(T::default()));
        state.clone().downcast().unwrap_or_default()
    }

    /// Makes a pack's types known. All packs are added before any is installed, as they use each other's.
    pub fn add(&mut self, pack: &'static Pack, library: &mut Library) {
        self.types.extend(pack.types.keys().map(|name| ((pack.prefix(), name.as_str()), library.new_type())));
        self.follow_queries(pack.types.keys().filter_map(|name| self.find_type(pack, name)), library);
        self.packs.push(pack);
    }

    /// Runs the tasks that are due, also those which they leave.
    pub fn reach(&self, phase: Phase, resolver: &Resolver) {
        loop {
            let due: Vec<_> = self.tasks.borrow_mut().extract_if(.., |(due, ..)| *due <= phase).collect();
            if due.is_empty() {
                break;
            }
            for (_, pack, task) in due {
                resolver.afresh(|| task(&Cx { resolver, session: self, pack }));
            }
        }
    }

    pub(crate) fn find_type(&self, pack: &Pack, name: &str) -> Option<Type> {
        let types: &FxHashMap<(&str, &str), Type> = &self.types;
        let key = match name.bytes().position(|it| it == b':') {
            Some(at) => (&name[..at], name.get(at + 2..)?),
            None => (pack.prefix(), name),
        };
        types.get(&key).copied()
    }
}

pub struct Kit<'a> {
    pub(crate) library: &'a mut Library,
    pub(crate) session: &'a Rc<Session>,
    pub(crate) pack: &'static Pack,
    /// The part of the pack that is being installed.
    pub(crate) place: Place,
    fault: Option<Fault>,
}

pub(crate) enum Place {
    Whole,
    Type(&'static str),
    Item(&'static str, usize),
}

impl<'a> Kit<'a> {
    pub fn new(library: &'a mut Library, session: &'a Rc<Session>, pack: &'static Pack) -> Self {
        Self { library, session, pack, place: Place::Whole, fault: None }
    }

    /// The first fault, if there was one.
    pub fn finish(self) -> Result<(), Fault> {
        self.fault.map_or(Ok(()), Err)
    }

    /// Runs `hook` whenever the program reaches the end of `path`, which may start with a type of the pack. A path to a
    /// call ends in `()`. A value that the hook returns takes the place of the call or member. Functions among the
    /// arguments are evaluated later, as callbacks, unless the hook calls them itself.
    pub fn on(&mut self, path: &str, hook: impl Fn(&Cx, &Rc<Term>) -> Option<Value> + 'static) {
        let Some(reached) = self.path(path) else { return };
        let (session, pack) = (self.session.clone(), self.pack);
        self.library.on(reached, move |resolver, term| hook(&Cx { resolver, session: &session, pack }, term));
    }

    /// Runs `hook` in place of each call that is written with this name, whatever the name means.
    pub fn on_named(&mut self, selector: &str, hook: impl Fn(&Cx, &Arguments) -> Value + 'static) {
        let (session, pack) = (self.session.clone(), self.pack);
        self.library.on_named(selector, move |resolver, given| hook(&Cx { resolver, session: &session, pack }, given));
    }

    pub fn at(&mut self, phase: Phase, task: impl Fn(&Cx) + 'static) {
        self.session.tasks.borrow_mut().push((phase, self.pack, Box::new(task)));
    }

    /// Says what a framework gives to a parameter or field for which the program has no value.
    pub fn on_injection(&mut self, injector: impl Fn(&Cx, &Injection) -> Option<Value> + 'static) {
        let (session, pack) = (self.session.clone(), self.pack);
        self.library.on_injection(move |resolver, it| injector(&Cx { resolver, session: &session, pack }, it));
    }

    /// Says what a metaclass or a descriptor does when a member of the program's class or instance is used.
    pub fn on_attribute(&mut self, interceptor: impl Fn(&Cx, &Attribute) -> Option<Value> + 'static) {
        let (session, pack) = (self.session.clone(), self.pack);
        self.library.on_attribute(move |resolver, it| interceptor(&Cx { resolver, session: &session, pack }, it));
    }

    /// Supplies a function that the pack lists with `code` as its body.
    pub fn function(&mut self, name: &'static str, supplied: Supplied) {
        self.session.functions.borrow_mut().insert((self.pack.prefix(), name), supplied);
    }

    /// For what a library adds to its language: generic types and generated modules.
    pub fn library(&mut self) -> &mut Library {
        self.library
    }

    pub(crate) fn path(&mut self, path: &str) -> Option<Type> {
        let head = path.split(['.', '(']).next().unwrap_or_default();
        if head.contains("::") && self.session.find_type(self.pack, head).is_none() {
            self.fail(format!("no pack has the type `{head}`"));
        }
        let added = self.library.path(path, &|name| self.session.find_type(self.pack, name));
        added.map_err(|error| self.fail(error.to_string())).ok()
    }

    pub fn fail(&mut self, message: String) {
        let place = match self.place {
            Place::Whole => Vec::new(),
            Place::Type(name) => vec!["types".to_owned(), name.to_owned()],
            Place::Item(key, position) => vec![key.to_owned(), position.to_string()],
        };
        self.fault.get_or_insert(Fault { place, message });
    }
}

/// The resolver, and the means to state findings in one extractor's name.
#[derive(Clone, Copy)]
pub struct Cx<'a, 'p> {
    pub(crate) resolver: &'a Resolver<'p>,
    pub(crate) session: &'a Session,
    pub(crate) pack: &'static Pack,
}

impl<'p> Deref for Cx<'_, 'p> {
    type Target = Resolver<'p>;

    fn deref(&self) -> &Resolver<'p> {
        self.resolver
    }
}

impl Cx<'_, '_> {
    pub fn extractor(&self) -> &'static ExtractorId {
        &self.pack.id
    }

    /// A type of this pack, or `other::Type` of another.
    pub fn type_named(&self, name: &'static str) -> Type {
        let key = (std::ptr::from_ref(self.pack).addr(), std::ptr::from_ref(name));
        let look_up = || self.session.find_type(self.pack, name);
        let found = *self.session.named_types.borrow_mut().entry(key).or_insert_with(look_up);
        debug_assert!(found.is_some(), "{} has no type `{name}`", self.pack.id);
        found.unwrap_or_default()
    }

    /// The value as a library term, if it has the named type, also through inheritance.
    pub fn typed(&self, value: &Value, name: &'static str) -> Option<Rc<Term>> {
        let wanted = self.type_named(name);
        value.alternatives().iter().find_map(|value| self.as_type(value, wanted))
    }

    /// The one value of this type that all hooks share while a service is evaluated.
    pub fn state<T: Default + 'static>(&self) -> Rc<T> {
        self.session.state()
    }

    pub(crate) fn variable(&self, name: &str) -> Option<&Variable> {
        self.session.surroundings.as_ref()?.variable(self.unit(), name)
    }

    /// Whether the service's manifest, or that of its workspace, names the package.
    pub fn depends_on(&self, package: &str) -> bool {
        self.unit().dependencies.contains(package)
    }

    /// The channel that `coderadius.yaml` gives for messages of a class.
    pub fn declared_route(&self, class: &str) -> Option<&str> {
        let short = |name: &'_ str| name.rsplit('\\').next().unwrap_or_default().to_owned();
        let routes = &self.project().config().sections.message_channels.class_routes;
        routes.iter().find(|route| short(&route.class) == short(class)).map(|route| route.routing_key.as_str())
    }

    /// A key of an options object: nothing if it is absent, `Unknown` if the options themselves are.
    pub fn option(&self, options: &Value, key: impl Into<Name>) -> Option<Value> {
        let key = key.into();
        let of = |options: &Value| match options {
            Value::Object(object) if object.class().is_none() => object.get(key),
            Value::Object(_) | Value::Class(_) | Value::Module(_) => Some(self.member(options, key)),
            _ => options.is_vague().then_some(Value::Unknown),
        };
        let mut found = options.alternatives().iter().filter_map(of).peekable();
        found.peek()?;
        Some(Value::either(found)).filter(|value| !value.is_null())
    }

    /// The documents of a YAML file. One that is malformed has none, and is a gap.
    pub fn yaml(&self, file: FileId) -> Vec<Node> {
        let documents = yaml::documents(&self.project().read(file).unwrap_or_default());
        documents
            .inspect_err(|error| self.project().note_malformed(file, error.line, &error.message))
            .unwrap_or_default()
    }

    /// Sends a file to review, for something in it that was seen and could not be followed.
    pub fn blind_spot(&self, site: Site, code: ReviewCode, detail: &str) {
        self.gap(site, Flag::new(code, detail));
    }

    /// Says that a cap dropped work here. `cause` names the cap, as in "a route has more than 256 paths".
    pub fn limit_reached(&self, site: Site, hides: FactKind, cause: &str) {
        self.gap(site, Flag::new(ReviewCode::ANALYSIS_LIMIT, cause).hiding(&[hides]));
    }

    pub(crate) fn gap(&self, site: Site, flag: Flag) {
        self.note_statement();
        let finding = match self.is_evaluating() && site == self.site() {
            true => self.gap_of(&Actor { site, symbol: self.current_function() }, flag, None),
            false => Finding::gap(self.extractor(), site, flag),
        };
        self.session.blind_spots.borrow_mut().push((finding, self.circumstances()));
    }
}
