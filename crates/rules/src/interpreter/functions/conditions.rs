//! Tests. Each gives the value that it tests if that passes, and otherwise nothing.

use std::cell::LazyCell;

use cr_resolve::{Part, Step, Text, Value};

use super::text::{Masked, text_of};
use super::{Call, Table};
use crate::format::Node;

pub const FUNCTIONS: Table = &[
    ("is(value, choice…)", |call| is(call, true)),
    ("isNot(value, choice…)", |call| is(call, false)),
    ("matches(text, regex)", |call| {
        let regex = call.regex(1)?;
        test_text(call, |text| {
            let masked = Masked::of(text);
            Some(regex.is_match(&masked.string)).filter(|holds| *holds || !masked.has_holes())
        })
    }),
    ("startsWith(text, start)", |call| {
        let start = call.string(1)?;
        test_text(call, |text| {
            at_end(text, text.parts().next(), |known| known.starts_with(&start), |known| start.starts_with(known))
        })
    }),
    ("endsWith(text, end)", |call| {
        let end = call.string(1)?;
        test_text(call, |text| {
            at_end(text, text.parts().last(), |known| known.ends_with(&end), |known| end.ends_with(known))
        })
    }),
    ("isStatement(text)", |call| {
        of_kind(call, |it| it.as_text().is_some_and(|it| cr_formats::sql::is_statement(&it.literal())))
    }),
    ("shows(text, regex)", |call| {
        let regex = call.regex(1)?;
        of_kind(call, |it| it.as_text().is_some_and(|it| regex.is_match(&it.literal())))
    }),
    ("isText(value)", |call| of_kind(call, |it| it.as_text().is_some())),
    ("isNumber(value)", |call| of_kind(call, |it| matches!(it, Value::Number(_)))),
    ("isList(value)", |call| of_kind(call, Value::is_list)),
    ("isDictionary(value)", |call| {
        of_kind(call, |it| it.as_object().is_some_and(|it| it.class().is_none() && !it.is_list()))
    }),
    ("isFunction(value)", |call| of_kind(call, |it| it.as_function().is_some())),
    ("isClass(value)", |call| of_kind(call, |it| matches!(it, Value::Class(_)))),
    ("isInstance(value)", |call| of_kind(call, |it| it.as_object().is_some_and(|it| it.class().is_some()))),
    ("isModule(value)", |call| of_kind(call, |it| matches!(it, Value::Module(_)))),
    ("isLibrary(value)", |call| of_kind(call, |it| it.as_term().is_some())),
    ("isRouter(value)", |call| of_kind(call, |it| call.cx().known_router(it).is_some())),
    ("isPromised(value)", |call| {
        of_kind(call, |it| it.as_term().is_some_and(|it| it.chain().any(|it| matches!(it.step(), Step::Typed))))
    }),
    ("isImport(value)", |call| of_kind(call, |it| it.as_term().is_some_and(|it| it.imported().is_some()))),
    ("isCall(value)", |call| of_kind(call, |it| it.as_term().is_some_and(|it| it.is_call()))),
    ("isRegex(value)", |call| of_kind(call, |it| call.cx().regex_source(it).is_some())),
    ("isUnknown(value)", |call| of_kind(call, is_unknown)),
    ("isKnown(value)", |call| of_kind(call, |it| !is_unknown(it))),
    ("isOpen(collection)", |call| of_kind(call, |it| it.is_vague() || it.as_object().is_some_and(|it| it.is_open()))),
    ("isA(value, Type)", |call| {
        let (cx, wanted) = (call.cx(), call.type_at(1)?);
        of_kind(call, |it| {
            cx.as_type(it, wanted).is_some() || it.class().is_some_and(|class| cx.inherits(class, wanted))
        })
    }),
    ("isAbstract(definition)", |call| {
        of_kind(call, |it| match it {
            Value::Function(function) => function.syntax().is_abstract,
            other => other.class().is_some_and(|class| call.cx().is_abstract(class)),
        })
    }),
    ("isGenerator(function)", |call| of_kind(call, |it| it.as_function().is_some_and(|it| it.syntax().is_generator))),
    ("isPublic(method)", |call| of_kind(call, |it| it.as_function().is_some_and(|it| !it.syntax().is_hidden))),
    ("isStatic(method)", |call| of_kind(call, |it| it.as_function().is_some_and(|it| it.syntax().is_static))),
    ("isOwn(definition)", |call| {
        of_kind(call, |it| {
            super::super::documents::site_of(call.cx(), it, call.scope.site).is_some_and(|it| call.cx().owns(it.file))
        })
    }),
    ("not(test)", |call| match call.run.decide(&call.arguments[0], call.scope) {
        Some(holds) => (!holds).then_some(Value::Bool(true)),
        None => Some(call.run.undecided()),
    }),
    ("if(test, value, otherwise?)", |call| match call.run.decide(&call.arguments[0], call.scope) {
        Some(holds) => call.value(if holds { 1 } else { 2 }),
        None => {
            call.run.undecided();
            super::any_of([1, 2].into_iter().filter_map(|at| call.value(at)))
        }
    }),
    ("unknown(name?)", |call| Some(call.string(0).map_or(Value::Unknown, |name| Text::unknown(&name).into()))),
];

fn is_unknown(value: &Value) -> bool {
    value.is_vague() || value.as_text().is_some_and(|it| it.by_default().as_str().is_none())
}

fn of_kind(call: &Call, holds: impl Fn(&Value) -> bool) -> Option<Value> {
    call.for_alternatives(|it| holds(it).then(|| it.clone()))
}

/// `test` gives nothing where it cannot tell. The value then passes, and costs the tier.
fn test(call: &Call, test: impl Fn(&Value) -> Option<bool>) -> Option<Value> {
    call.for_alternatives(|value| {
        let holds = test(value).or_else(|| Some(call.run.undecided()).and(None));
        // A `false` that passes would itself be taken for a failure.
        (holds != Some(false)).then(|| if value.as_bool().is_some() { Value::Bool(true) } else { value.clone() })
    })
}

/// A variable's default stands for its value.
fn test_text(call: &Call, holds: impl Fn(&Text) -> Option<bool>) -> Option<Value> {
    test(call, |value| match text_of(value) {
        Some(text) => holds(&text.by_default()),
        None => (!value.is_vague()).then_some(false),
    })
}

fn at_end(
    text: &Text,
    end: Option<Part>,
    holds: impl Fn(&str) -> bool,
    could_hold: impl Fn(&str) -> bool,
) -> Option<bool> {
    match (text.as_str(), end) {
        (Some(whole), _) => Some(holds(whole)),
        (_, Some(Part::Literal(known))) if holds(&known) || !could_hold(&known) => Some(holds(&known)),
        _ => None,
    }
}

fn is(call: &Call, wanted: bool) -> Option<Value> {
    let choices = LazyCell::new(|| Value::flatten_all(&call.values_from(1)));
    let written = || call.arguments[1..].iter().map(|it| if let Node::Text(text) = it { Some(&**text) } else { None });
    // Most choices are written out, and need not be made values. Any others are evaluated first.
    let are_written = written().all(|it| it.is_some());
    (!are_written).then(|| LazyCell::force(&choices));
    let known = |value: &Value| text_of(value).map(|it| it.by_default()).filter(|it| it.as_str().is_some());
    let is_open = |value: &Value| value.is_vague() || value.as_text().is_some() && known(value).is_none();
    test(call, |value| {
        if let Some(text) = value.as_str().filter(|_| are_written) {
            return Some(written().any(|choice| choice == Some(text)) == wanted);
        }
        let text = known(value);
        let is_it = |choice: &Value| match (choice.as_str(), &text) {
            (Some(choice), Some(text)) => text.as_str() == Some(choice),
            _ => !matches!(choice, Value::Unknown) && choice.same(value) || text.is_some() && known(choice) == text,
        };
        let is_among = choices.iter().any(is_it);
        (is_among || !(is_open(value) && !choices.is_empty() || choices.iter().any(is_open)))
            .then_some(is_among == wanted)
    })
}
