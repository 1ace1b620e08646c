//! Functions that do something: they run the program's code, make values and routers, and keep notes.

use std::cell::RefCell;
use std::rc::Rc;

use cr_graph::claim::{About, Proxy};
use cr_resolve::{Arguments, Name, Value};
use rustc_hash::FxHashMap;

use super::super::documents::file_named;
use super::super::statements::{application, router_of, router_value};
use super::{Call, Table};
use crate::claims::template;
use crate::routes::{Mount, RouterId};

#[derive(Default)]
struct Notes(RefCell<FxHashMap<NoteKey, Vec<Value>>>);

/// The pack, the value, and the key.
type NoteKey = (&'static str, Owner, Name);

#[derive(PartialEq, Eq, Hash)]
enum Owner {
    Id(u64),
    Named(Name),
}

/// What `inside` has set, innermost last, each with its pack.
struct Enclosing(Vec<(&'static str, Value)>);

pub const FUNCTIONS: Table = &[
    ("call(function, argument…)", |call| Some(call.cx().call(&call.value(0)?, Arguments::of(call.values_from(1))))),
    ("invoke(function, argument…)", |call| {
        Some(call.cx().invoke(&call.value(0)?, Arguments::of(call.values_from(1))))
    }),
    ("forward(function, first?)", |call| {
        let mut arguments = call.scope.this.as_term()?.arguments().clone();
        arguments.positional.splice(0..0, call.value(1).iter().flat_map(|first| call.cx().items(first)));
        Some(call.cx().call(&call.value(0)?, arguments))
    }),
    ("apply(function, arguments, keywords?)", |call| {
        let mut arguments = Arguments::of(call.cx().items(&call.value(1)?));
        if let Some(keywords) = call.value(2).as_ref().and_then(Value::as_object) {
            (arguments.named, arguments.more_named) = (keywords.entries(), keywords.is_open());
        }
        Some(call.cx().call(&call.value(0)?, arguments))
    }),
    ("addThrough(value, name, each, otherwise)", |call| {
        let (object, name) = (call.value(0)?, call.string(1)?);
        let by_override = |method: &Value| drop(call.with_item(2, method));
        call.cx().add_through((&object, &name), call.scope.site, by_override, || drop(call.value(3)));
        None
    }),
    ("callOpen(function, argument…)", |call| {
        Some(call.cx().call(&call.value(0)?, Arguments::of(call.values_from(1)).and_unknown()))
    }),
    ("callForEach(list, function)", |call| Some(call.cx().map_items(&call.value(0)?, &call.value(1)?))),
    ("states(expression)", |call| {
        let before = call.cx().statement_count();
        call.value(0);
        (call.cx().statement_count() != before).then_some(Value::Bool(true))
    }),
    ("doubtRouter(router, because)", |call| {
        let (routers, because) = (call.value(0)?, call.string(1)?);
        routers
            .flatten()
            .iter()
            .filter_map(|it| call.cx().known_router(it))
            .for_each(|it| call.cx().doubt_router(it, &because));
        Some(routers)
    }),
    ("forwards(prefix, target)", |call| {
        let (cx, prefix, target) = (call.cx(), call.value(0)?, template(call.value(1)?.as_text()?));
        let prefix = prefix.as_text()?.by_default().as_str()?.to_owned();
        let route = Proxy { network: None, host: None, prefix, target, is_gateway: true };
        cx.claim(About::Proxy(route), &cx.actor(&Value::Unknown));
        None
    }),
    ("pipeline(stages)", |call| {
        call.cx().pipeline(&call.value(0)?, 0);
        None
    }),
    ("callMethod(value, name, argument…)", |call| {
        let (receiver, name) = (call.value(0)?, call.value(1)?.to_key()?);
        Some(call.cx().call_method(&receiver, name, Arguments::of(call.values_from(2))))
    }),
    ("new(Type)", |call| Some(call.cx().wrap(Value::Null, call.type_at(0)?))),
    ("wrap(value, Type)", |call| Some(call.cx().wrap(call.value(0)?, call.type_at(1)?))),
    ("set(value, name, member)", |call| {
        let value = call.value(0)?;
        call.cx().set_member(&value, call.value(1)?.to_key()?, call.value(2)?);
        Some(value)
    }),
    ("provide(name, value)", |call| {
        call.cx().provide(call.value(0)?.to_key()?, &call.value(1)?);
        None
    }),
    ("exclude(path)", |call| {
        let files = call.value(0)?.flatten().into_iter().filter_map(|it| file_named(call.cx(), it.as_str()?));
        files.for_each(|file| call.cx().exclude(file));
        None
    }),
    ("migration(history, position, expression)", |call| {
        call.cx().migrate(&call.string(0)?, &call.string(1)?, || drop(call.value(2)));
        None
    }),
    ("alias(specifier, path, isExact?)", |call| {
        let (cx, is_exact) = (call.cx(), call.value(2).is_some());
        cx.alias(&call.string(0)?, cx.absolute(&cx.path_at(&call.value(1)?)?).as_str()?, is_exact);
        None
    }),
    ("aliasPackage(specifier, package)", |call| {
        call.cx().alias(&call.string(0)?, &call.string(1)?, true);
        None
    }),
    ("application()", |call| Some(application(call.cx()))),
    ("router(value)", |call| {
        let routers = call.value(0)?.flatten().into_iter().map(|it| router_value(call.cx(), &it));
        super::any_of(routers.filter(|it| router_of(call.cx(), it).is_some()))
    }),
    ("group(parent, prefix?)", |call| {
        let cx = call.cx();
        let (parents, group) = (call.value(0).unwrap_or_default(), cx.dictionary([]));
        let (child, prefix) = (router_of(cx, &group)?, call.value(1).map(|it| call.run.pattern(it, call.scope)));
        for parent in parents.alternatives().iter().filter_map(|it| router_of(cx, it)) {
            cx.mount(Mount { parent, child, prefix: prefix.clone(), replaces_prefix: false });
        }
        Some(group)
    }),
    ("isMountedBeside(router, list)", |call| {
        let parents = call.cx().parents_of(call.cx().known_router(&call.value(0)?)?);
        let known = call.items(1).unwrap_or_default();
        let is_known = |parent: &RouterId| known.iter().any(|it| call.cx().known_router(it) == Some(*parent));
        (!parents.iter().all(is_known)).then_some(Value::Bool(true))
    }),
    ("callBack(function, on)", |call| {
        let function = call.value(0)?.as_function()?.bound_to(call.value(1)?);
        Some(call.cx().call(&Value::Unknown, Arguments::of([Value::Function(function)])))
    }),
    ("inside(value, expression)", |call| {
        let mut all = call.cx().circumstances().mode::<Enclosing>().map(|it| it.0.clone()).unwrap_or_default();
        all.push((call.scope.pack.prefix(), call.value(0)?));
        call.cx().in_mode(Rc::new(Enclosing(all)), || call.value(1))
    }),
    ("enclosing()", |call| {
        // The same call means something else inside another.
        call.cx().note_effect();
        let all = call.cx().circumstances().mode::<Enclosing>()?;
        all.0.iter().rfind(|(pack, _)| *pack == call.scope.pack.prefix()).map(|(_, value)| value.clone())
    }),
    ("remember(value, key, note)", |call| {
        let (keys, note) = (keys(call)?, call.value(2)?);
        call.cx().note_effect();
        if !call.cx().circumstances().is_sweep() {
            let notes = call.cx().state::<Notes>();
            keys.into_iter().for_each(|key| notes.0.borrow_mut().entry(key).or_default().push(note.clone()));
        }
        Some(note)
    }),
    ("remembered(value, key)", |call| {
        let (keys, notes) = (keys(call)?, call.cx().state::<Notes>());
        keys.iter().rev().find_map(|key| notes.0.borrow().get(key)?.last().cloned())
    }),
    ("allRemembered(value, key)", |call| call.list(notes(call)?)),
    ("queueNamed(name)", |call| Some(call.cx().queue_named(call.value(0).as_ref()))),
];

fn keys(call: &Call) -> Option<Vec<NoteKey>> {
    let (values, key) = (call.value(0)?, call.value(1)?.to_key()?);
    let owner = |value: &Value| match call.cx().as_library(value).map(|it| it.id()).or(value.id()) {
        Some(id) => Some(Owner::Id(id)),
        None => value.to_key().map(Owner::Named),
    };
    Some(values.alternatives().iter().filter_map(owner).map(|owner| (call.scope.pack.prefix(), owner, key)).collect())
}

fn notes(call: &Call) -> Option<Vec<Value>> {
    let (keys, notes) = (keys(call)?, call.cx().state::<Notes>());
    let notes = notes.0.borrow();
    Some(keys.iter().filter_map(|key| notes.get(key)).flatten().cloned().collect())
}
