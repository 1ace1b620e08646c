//! Where received values enter the program: the responses of its calls, and the messages of its listeners.

use std::cell::RefCell;
use std::rc::Rc;

use cr_graph::claim::Role;
use cr_resolve::{Activation, Actor, Circumstances, Class, FileId, Function, Language, Name, Site, SyntaxId, Value};
use rustc_hash::FxHashMap;

use super::follow::{Caller, Followed, Follower, Part};
use crate::format::{Layer, Root};
use crate::kit::Cx;
use crate::messages::Message;

/// Past these, an actor's response counts as not followed, and one of its bodies as unknown. A line that leads many
/// ways is generic code, whose readers belong to different endpoints.
const WAYS: usize = 4;
const BODIES: usize = 24;
/// What a generated client calls the body among a request's options, and the member that it may put a response in.
const BODY_KEYS: [&str; 2] = ["body", "requestBody"];
const GENERATED_ENVELOPE: &str = "data";

#[derive(Default)]
pub struct Sources(pub FxHashMap<Actor, Received>);

#[derive(Default)]
pub struct Received {
    pub sources: Vec<Source>,
    /// Each as a generated client was handed it, and as it is sent.
    pub bodies: Vec<([Value; 2], Circumstances)>,
    /// The handler, if its result is the reply.
    pub replier: Option<Rc<Function>>,
    /// The types that it is decoded into.
    pub decoded: Vec<Value>,
    /// There were more sources than are kept.
    pub is_cut: bool,
}

pub struct Source {
    pack: &'static str,
    start: Start,
    /// Up to the one that the actor calls.
    activations: Vec<Activation>,
    /// The calls that made the closures among those.
    makers: Vec<((SyntaxId, FileId), (SyntaxId, Site))>,
    classes: Vec<Rc<Class>>,
}

enum Start {
    /// The last call that was begun. That is another where the fact is stated later, so the line decides.
    Response(Option<SyntaxId>, Site),
    Message(Rc<Function>),
}

impl Cx<'_, '_> {
    /// Says that the current call sends a request for the actor.
    pub(crate) fn note_request(&self, actor: &Actor, body: Option<&Value>) {
        self.receives_at(self.site(), actor);
        let mut activations = self.activations();
        let classes = classes_of(self, &activations);
        let is_actors = |it: &Activation| it.call.is_some_and(|(_, site)| site == actor.site);
        let inside = activations.iter().position(is_actors).map_or(activations.len(), |at| at + 1);
        activations.truncate(if self.site() == actor.site { 0 } else { inside });
        let makers = activations.iter().filter_map(|it| it.maker).collect();
        let is_generated = |file| self.project().is_generated_code(file);
        let options = if is_generated(self.site().file) { self.arguments_under_way() } else { Vec::new() };
        let options = options.into_iter().take_while(|(file, _)| is_generated(*file));
        let given = options.filter_map(|(_, given)| BODY_KEYS.iter().find_map(|key| given.first()?.get(key))).last();
        let body = [given.unwrap_or_default(), body.cloned().unwrap_or_default()];

        let start = Start::Response(self.written_call(), self.site());
        self.change_received(actor, |it| {
            it.add(Source { pack: self.pack.id.name(), start, activations, makers, classes })
        });
        self.note_body(actor, body);
    }

    pub(crate) fn note_message(&self, actor: &Actor, message: &Message) {
        match message.role {
            Role::Requests => self.note_request(actor, Some(&message.payload)),
            Role::Publishes => self.note_body(actor, [message.payload.clone(), Value::Unknown]),
            Role::Listens | Role::Replies if matches!(self.language(), Language::Go | Language::Java) => {
                self.is_evaluating().then(|| self.receives_at(self.site(), actor));
                message.payload.class().inspect(|_| self.note_decoded(actor, &message.payload));
            }
            _ => {}
        }
        for function in message.handler.flatten().iter().filter_map(Value::as_function) {
            self.receives_at(function.site(), actor);
            let mut classes = classes_of(self, &self.makers_of(function));
            let own = function.receiver().and_then(Value::class).or(function.class());
            classes.extend(own.map(|it| self.ancestry(it)).unwrap_or_default());
            let (pack, start) = (self.pack.id.name(), Start::Message(function.clone()));
            self.change_received(actor, |received| {
                received.add(Source { pack, start, activations: Vec::new(), makers: Vec::new(), classes });
                received.replier = (message.role == Role::Replies).then(|| function.clone());
            });
        }
    }

    pub(super) fn note_decoded(&self, actor: &Actor, target: &Value) {
        let kind = |it: &Value| Vec::from_iter(it.flatten().iter().map(|it| it.class().map(|class| class.id())));
        self.change_received(actor, |received| {
            let is_new = !received.decoded.iter().any(|it| kind(it) == kind(target));
            received.decoded.extend(is_new.then(|| target.clone()));
        });
    }

    fn note_body(&self, actor: &Actor, body: [Value; 2]) {
        self.change_received(actor, |received| match received.bodies.len() {
            ..BODIES => received.bodies.push((body, self.circumstances())),
            BODIES => received.bodies.push(Default::default()),
            _ => {}
        });
    }

    fn change_received(&self, actor: &Actor, change: impl FnOnce(&mut Received)) {
        change(self.state::<RefCell<Sources>>().borrow_mut().0.entry(actor.clone()).or_default());
    }
}

fn classes_of(cx: &Cx, activations: &[Activation]) -> Vec<Rc<Class>> {
    activations.iter().filter_map(|it| it.class.as_ref()).flat_map(|it| cx.ancestry(it)).collect()
}

impl Received {
    fn add(&mut self, source: Source) {
        if !self.sources.iter().any(|known| known.key().eq(source.key())) {
            self.is_cut |= self.sources.len() == WAYS;
            self.sources.extend((!self.is_cut).then_some(source));
        }
    }
}

impl Source {
    fn key(&self) -> impl Iterator<Item = Option<SyntaxId>> {
        let start = match &self.start {
            Start::Response(call, _) => *call,
            Start::Message(handler) => Some(SyntaxId::of(handler.syntax())),
        };
        let makers = self.makers.iter().map(|(_, (call, _))| Some(*call));
        self.activations.iter().map(|it| it.call.map(|(call, _)| call)).chain(makers).chain([start])
    }

    pub fn is_message(&self) -> bool {
        matches!(self.start, Start::Message(_))
    }

    /// Nothing if no pack says where the library puts what it receives.
    pub fn follow(&self, follower: &mut Follower) -> Option<Rc<Followed>> {
        let (call, site) = match &self.start {
            Start::Response(call, site) => (*call, *site),
            Start::Message(handler) => {
                let key = (self.pack, SyntaxId::of(handler.syntax()), self.classes.iter().map(|it| it.id()).collect());
                let followed = follower.messages.get(&key).cloned();
                let followed = followed.unwrap_or_else(|| self.follow_message(handler, follower));
                return follower.messages.entry(key).or_insert(followed).clone();
            }
        };
        let (project, knowledge) = (follower.cx.project(), follower.knowledge);
        let mut callers = Vec::new();
        // A generated client reads every field, only to hand it on. So its own result is taken for the response.
        let own =
            self.activations.iter().position(|it| it.call.is_some_and(|(_, at)| !project.is_generated_code(at.file)));
        let own = own.filter(|_| project.is_generated_code(site.file));
        // A hook's callbacks are those of the call that made the closure.
        let written = self.activations.iter().skip(own.map_or(0, |at| at + 1)).rev();
        let calls = written.filter_map(|it| Some((it.function, it.call?)));
        for (function, call) in self.makers.iter().copied().chain(calls) {
            let caller = caller_of(function, call, follower);
            callers.retain(|it| Some(*it) != caller);
            callers.extend(caller);
        }
        let part = Part { callers: follower.whole().callers.with(callers), ..follower.whole() };
        if let Some((call, site)) = own.and_then(|at| self.activations[at].call) {
            let besides = knowledge.of_source("generated", Root::Response, None).map_or(&[][..], |it| &it.besides);
            return follower.follow(site, self.classes.clone(), besides, |follower| {
                let call = follower.position(site.file, call)?;
                follower.arrive(
                    follower.graph.calls[call].result,
                    part.inside(&[Layer::Envelope(GENERATED_ENVELOPE.into())]),
                );
                Some(())
            });
        }
        follower.add_file(site.file);
        let name_of = |call: usize| -> Option<Name> {
            let written = follower.written.calls.get(&follower.graph.calls[call].syntax?)?;
            written.targets.iter().find_map(|it| Some(it.as_term()?.name()))
        };
        let is_named = |name: Name| knowledge.of_source(self.pack, Root::Response, Some(name)).is_some();
        let is_its = |it: &usize| follower.graph.calls[*it].site == site && name_of(*it).is_some_and(is_named);
        let made = call.and_then(|it| follower.graph.positions.get(&it).copied()).filter(is_its);
        let call = made.or_else(|| follower.graph.files.get(&site.file)?.calls.clone().find(is_its))?;
        let flow = knowledge.of_source(self.pack, Root::Response, name_of(call))?;
        follower.follow(site, self.classes.clone(), &flow.besides, |follower| {
            let moves = flow.moves.0.iter().filter(|it| it.from.root == Root::Response);
            moves.for_each(|it| follower.put(&it.to, None, part, (Some(call), None), site));
            Some(())
        })
    }

    fn follow_message(&self, handler: &Function, follower: &mut Follower) -> Option<Rc<Followed>> {
        let (flow, site) = (follower.knowledge.of_source(self.pack, Root::Message, None)?, handler.site());
        follower.follow(site, self.classes.clone(), &flow.besides, |follower| {
            let function = follower.position(site.file, SyntaxId::of(handler.syntax()))?;
            for to in flow.moves.0.iter().filter(|it| it.from.root == Root::Message).map(|it| &it.to) {
                match &to.layers[..] {
                    [Layer::Parameter(position), layers @ ..] => {
                        follower.enter(function, *position, None, follower.whole().inside(layers), site)
                    }
                    [Layer::Member(decorator), Layer::Parameter(position)] => {
                        let marked = marked_parameter(handler, *decorator);
                        let (position, key) = marked.unwrap_or((*position, None));
                        let part = Part { path: follower.whole().path.with(key), ..follower.whole() };
                        follower.enter(function, position, None, part, site);
                    }
                    _ => return None,
                }
            }
            Some(())
        })
    }
}

/// The position of the parameter with this decorator, and the field that the decorator names.
fn marked_parameter(handler: &Function, decorator: Name) -> Option<(usize, Option<Name>)> {
    handler.syntax().parameters.iter().enumerate().find_map(|(position, parameter)| {
        parameter.decorators.iter().find_map(|it| match it {
            cr_syntax::Expr::Call(call) if cr_resolve::written_name(&call.callee).is_some_and(|it| it == decorator) => {
                let key = call.arguments.first().and_then(|it| match it {
                    cr_syntax::Argument::Positional(cr_syntax::Expr::Text(key)) => Some(Name::from(key)),
                    _ => None,
                });
                Some((position, key))
            }
            _ => None,
        })
    })
}

fn caller_of(
    (function, file): (SyntaxId, FileId),
    (call, site): (SyntaxId, Site),
    follower: &mut Follower,
) -> Option<Caller> {
    let mut targets =
        follower.written.calls.get(&call).into_iter().flat_map(|it| &it.targets).filter_map(Value::as_function);
    let is_direct = targets.any(|it| SyntaxId::of(it.syntax()) == function);
    Some(Caller { function: follower.position(file, function)?, call: follower.position(site.file, call)?, is_direct })
}
