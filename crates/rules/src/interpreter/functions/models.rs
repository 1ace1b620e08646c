//! Models that nothing marks: a class is one because a library is handed it, or has it as a type argument.

use std::cell::RefCell;
use std::rc::Rc;

use cr_resolve::{Class, Term, Value};
use cr_syntax::ClassKind;
use rustc_hash::FxHashMap;

use super::{Call, Table, any_of};
use crate::kit::Cx;

/// By the pack and the class's id, each with whether code outside the migrations uses it.
#[derive(Default)]
struct Models(RefCell<FxHashMap<(&'static str, u64), bool>>);

pub const FUNCTIONS: Table = &[
    ("model(value)", |call| {
        let (cx, mut found) = (call.cx(), Vec::new());
        classes_in(cx, &call.value(0)?, 0, &mut found);
        for class in found.iter().filter_map(Value::class) {
            let models = cx.state::<Models>();
            *models.0.borrow_mut().entry((call.scope.pack.prefix(), class.id())).or_default() |= !cx.is_migrating();
        }
        any_of(found.into_iter())
    }),
    ("models()", |call| {
        let models = call.cx().state::<Models>();
        let is_used = |it: &Rc<Class>| models.0.borrow().get(&(call.scope.pack.prefix(), it.id())) == Some(&true);
        call.list(call.cx().classes().into_iter().filter(is_used).map(Value::Class))
    }),
    ("baseArguments(value, Type)", |call| call.list(base_arguments(call)?)),
    ("modelOf(value, Type)", |call| {
        base_arguments(call)?
            .into_iter()
            .find(|it| it.class().is_some_and(|it| it.syntax().kind != ClassKind::Interface))
    }),
    ("boundTo(method)", |call| call.for_alternatives(|it| it.as_function()?.receiver().cloned())),
    ("isMigrating()", |call| call.cx().is_migrating().then_some(Value::Bool(true))),
];

fn base_arguments(call: &Call) -> Option<Vec<Value>> {
    let (cx, value) = (call.cx(), call.value(0)?);
    let bases = value.class().map_or_else(|| vec![value.clone()], |class| cx.library_bases(class));
    let is_wanted = |it: &&Rc<Term>| call.type_at(1).is_some_and(|wanted| cx.has_type(it, wanted));
    Some(
        bases.iter().filter_map(Value::as_term).filter(is_wanted).flat_map(|it| it.type_arguments().to_vec()).collect(),
    )
}

pub fn is_model(cx: &Cx, class: &Class) -> bool {
    cx.state::<Models>().0.borrow().contains_key(&(cx.pack.prefix(), class.id()))
}

/// `Unknown` stands for one that could not be followed.
fn classes_in(cx: &Cx, value: &Value, depth: u32, found: &mut Vec<Value>) {
    for value in value.alternatives().iter().filter(|it| !it.is_null()) {
        match (value.class(), value.as_object()) {
            _ if depth > 3 => found.push(Value::Unknown),
            (Some(class), _) => match class.syntax().kind {
                ClassKind::Interface => found.push(Value::Unknown),
                // Go's `type Users []User`.
                ClassKind::Enum => cx.class_keyword(class, "underlying").iter().for_each(|it| {
                    classes_in(cx, it, depth + 1, found);
                }),
                _ => found.extend(class.syntax().name.map(|_| Value::Class(class.clone()))),
            },
            (_, Some(list)) if list.is_list() => {
                list.items().iter().for_each(|it| classes_in(cx, it, depth + 1, found))
            }
            _ => found.extend(value.is_vague().then_some(Value::Unknown)),
        }
    }
    // Beside a row that is known, what is not is mostly an error or the zero value.
    if depth == 0 && found.iter().any(|it| it.class().is_some()) {
        found.retain(|it| it.class().is_some());
    }
}
