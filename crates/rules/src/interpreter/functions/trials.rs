//! Functions for middleware: those that make a chain, and those that take a request through it.

use cr_resolve::trial::{Credentials, Trial};
use cr_resolve::{Arguments, Value};

use super::{Call, Table, compiled};
use crate::guards::{Asked, Checker, CurrentChecker, steps_of};

pub const FUNCTIONS: Table = &[
    ("until(list, each)", |call| part(call, true)),
    ("since(list, each)", |call| part(call, false)),
    ("matching(list, text)", |call| {
        let (text, all) = (call.string(1)?, call.items(0)?);
        let pattern = |it: &Value| compiled(it.get("regex")?.as_str()?);
        call.list(all.into_iter().filter(|it| pattern(it).is_some_and(|it| it.is_match(&text))))
    }),
    ("steps(list, kind?)", |call| call.list(steps_of(call.cx(), &call.value(0)?, call.value(1).as_ref(), true))),
    ("isConditional()", |call| (!call.cx().circumstances().conditions().is_empty()).then_some(Value::Bool(true))),
    ("endpoint(part)", |call| {
        with_checker(call, |checker, _| {
            let (part, endpoint) = (call.string(0)?, checker.endpoint.borrow());
            let (method, url) = (part == "method", part == "url" && endpoint.is_blind);
            let path = !url && (part == "path" || part == "url");
            checker.asked.set(checker.asked.get().with(Asked { method, path, url, handler: !(method || path || url) }));
            match part.as_str() {
                "method" => Some(Value::text(&endpoint.method)),
                "url" if url => Some(Value::Unknown),
                "path" | "url" => Some(Value::text(&endpoint.path)),
                "handler" => Some(endpoint.handler.clone()),
                "used" => Some(endpoint.used.clone()),
                "without" => Some(endpoint.without.clone()),
                _ => None,
            }
        })
    }),
    ("given(name)", |call| {
        with_checker(call, |checker, _| {
            Some(
                checker.trials.models.given(call.cx(), checker.installed.find_type(call.scope.pack, &call.string(0)?)?),
            )
        })
    }),
    ("fits(value, name)", |call| {
        with_checker(call, |checker, trial| {
            let wanted = checker.installed.find_type(call.scope.pack, &call.string(1)?)?;
            call.value(0).filter(|it| trial.has_type(it, wanted))
        })
    }),
    ("attempt(function, argument…)", |call| {
        in_trial(call, |it| Some(it.call(&call.value(0).unwrap_or_default(), Arguments::of(call.values_from(1)))))
    }),
    ("attemptMethod(value, name, argument…)", |call| {
        let (receiver, name) = (call.value(0).unwrap_or_default(), call.value(1)?.to_key()?);
        in_trial(call, |it| Some(it.call_method(&receiver, name, Arguments::of(call.values_from(2)))))
    }),
    ("attemptWith(function, arguments, named?)", |call| {
        let mut arguments = Arguments::of(call.value(1)?.as_object()?.items());
        let entry = |it: &Value| Some((it.get("name")?.to_key()?, it.get("value").unwrap_or(Value::Null)));
        arguments.named = call.items(2).unwrap_or_default().iter().filter_map(entry).collect();
        arguments.more_named = true;
        in_trial(call, |it| Some(it.call(&call.value(0).unwrap_or_default(), arguments)))
    }),
    ("wrapping(inner, expression)", |call| in_trial(call, |it| it.wrapping(&call.value(0)?, || call.value(1)))),
    ("decorated(decorator, function)", |call| in_trial(call, |it| Some(it.decorate(&call.value(0)?, call.value(1)?)))),
    ("recall(value, name)", |call| in_trial(call, |it| Some(it.member(&call.value(0)?, call.value(1)?.to_key()?)))),
    ("keep(value, name, member)", |call| {
        let (owner, name, member) = (call.value(0)?, call.value(1)?.to_key()?, call.value(2).unwrap_or(Value::Null));
        in_trial(call, |it| {
            it.assign(&owner, name, member);
            Some(owner)
        })
    }),
    ("branch(test, then, otherwise?)", |call| {
        let (outer, test) = (call.run.is_undecided.take(), call.value(0).unwrap_or(Value::Null));
        let is_decided = !call.run.is_undecided.replace(outer) || test.is_null();
        let way = |position: usize| call.value(position).unwrap_or(Value::Null);
        in_trial(call, |it| Some(it.branch(it.truth(&test).filter(|_| is_decided), || way(1), || way(2))))
    }),
    ("lacking(value?)", |call| {
        let value = call.value(0);
        in_trial(call, |it| if it.look(Credentials::OTHER) { value } else { Some(Value::Unknown) })
    }),
    ("lackingCookie(name)", |call| {
        let name = call.value(0).and_then(|it| it.as_text()?.by_default().as_str().map(Into::into));
        in_trial(call, |it| {
            (!it.look(name.map_or(Credentials::OTHER, |name| it.cookie(name)))).then_some(Value::Unknown)
        })
    }),
    ("namesCredentials(text)", |call| {
        let name = call.value(0)?.as_text()?.by_default().as_str()?.into();
        with_checker(call, |checker, _| checker.trials.models.names_credentials(name).then_some(Value::Bool(true)))
    }),
    ("swallow()", |call| end(call, |it| it.swallow())),
    ("pass()", |call| end(call, |it| it.pass())),
    ("refuse()", |call| end(call, |it| it.refuse())),
    ("raise(status?)", |call| {
        end(call, |it| {
            call.value(0).inspect(|status| it.set_status(status));
            it.raise(Value::Unknown)
        })
    }),
    ("answer(status)", |call| end(call, |it| it.set_status(&call.value(0).unwrap_or(Value::Null)))),
    ("unsure()", |call| {
        end(call, |it| it.doubt());
        Some(Value::Unknown)
    }),
];

fn part(call: &Call, is_before: bool) -> Option<Value> {
    let list = call.value(0)?;
    let items = list.as_object().filter(|it| it.is_list()).map_or(vec![list.clone()], |it| it.items());
    let found = items.iter().position(|it| call.with_item(1, it).is_some_and(|it| it.as_bool() != Some(false)));
    let (before, rest) = items.split_at(found.unwrap_or(items.len()));
    call.list(if is_before { before } else { rest.get(1..).unwrap_or_default() }.to_vec())
}

fn with_checker(call: &Call, work: impl FnOnce(&Checker, &Trial) -> Option<Value>) -> Option<Value> {
    let checker = call.cx().state::<CurrentChecker>().0.borrow().clone()?;
    call.cx().trial(&checker, |trial| work(&checker, trial))
}

fn in_trial(call: &Call, work: impl FnOnce(&Trial) -> Option<Value>) -> Option<Value> {
    with_checker(call, |_, trial| work(trial))
}

/// After a test that was undecided, it may also not happen.
fn end(call: &Call, work: impl FnOnce(&Trial)) -> Option<Value> {
    in_trial(call, |trial| {
        let then = || {
            work(trial);
            Value::Null
        };
        trial.branch((!call.run.is_undecided.get()).then_some(true), then, || Value::Null);
        None
    })
}
