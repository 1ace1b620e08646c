//! What a pack needs to describe the bodies of requests and responses.

use cr_resolve::{Language, Name, Value};
use cr_syntax::{Argument, Expr, FunctionKind, Pattern};

use super::{Call, Table};

pub const FUNCTIONS: Table = &[
    ("dataFields(class)", data_fields),
    ("decodes(data, target)", |call| {
        call.cx().decodes(&call.value(0)?, &call.value(1).unwrap_or_default());
        None
    }),
    ("libraryName(value)", |call| Some(Value::text(call.value(0)?.as_term()?.name().rsplit('\\').next()?))),
    ("libraryPath(value)", |call| Some(Value::text(call.value(0)?.as_term()?.to_string()))),
    ("hasValue(call)", |call| {
        let value = call.value(0)?;
        let given = value.as_term()?.arguments().positional.first()?;
        Some(value.clone()).filter(|_| !matches!(given, Value::Unknown))
    }),
    ("typeArguments(value)", |call| call.list(call.value(0)?.as_term()?.type_arguments().to_vec())),
    ("results(function)", |call| Some(call.cx().results_of(call.value(0)?.as_function()?, "*"))),
    ("libraryCalls(function)", |call| call.list(call.cx().library_calls_in(call.value(0)?.as_function()?))),
    ("returnType(function, keyword?)", |call| {
        let (cx, value, keyword) = (call.cx(), call.value(0)?, call.string(1));
        let function = value.as_function()?;
        let calls = function
            .syntax()
            .decorators
            .iter()
            .filter_map(|it| if let Expr::Call(call) = it { Some(call) } else { None });
        let declared = calls.flat_map(|it| &it.arguments).find_map(|argument| match argument {
            Argument::Named(name, value) if Some(name.as_str()) == keyword.as_deref() => Some(value),
            _ => None,
        });
        let declared = declared.map(|it| cx.type_value(it, &|it| cx.evaluate_beside(function, it)));
        Some(declared.unwrap_or_else(|| cx.return_type(function))).filter(|it| !it.is_null())
    }),
];

/// The resolver passes over the arguments of a decorator that no path describes, and here they count.
fn data_fields(call: &Call) -> Option<Value> {
    let (cx, mut fields) = (call.cx(), Vec::<(Name, Value)>::new());
    for class in cx.ancestry(call.value(0)?.class()?).iter().rev() {
        let syntax = class.syntax();
        let declared = syntax.fields.iter().filter(|it| !it.is_static || class.language() == Language::Python);
        let declared = declared.map(|it| (it.name, &it.annotation, &it.value, &it.decorators));
        let constructors = syntax.methods.iter().filter(|it| it.kind == FunctionKind::Constructor);
        let promoted = constructors.flat_map(|it| &it.parameters).filter_map(|it| match it.pattern {
            Pattern::Name(name) if it.promoted => Some((name, &it.annotation, &it.default, &it.decorators)),
            _ => None,
        });
        for (name, annotation, default, decorators) in declared.chain(promoted) {
            let evaluate = |it: &Expr| cx.evaluate_in(class, it);
            let is_shared = syntax.fields.iter().any(|it| it.name == name && it.is_static);
            let value = || if is_shared { cx.declared_value(class, &name) } else { default.as_ref().map(evaluate) };
            let entries = [
                ("name", Value::text(name)),
                ("type", annotation.as_ref().map_or(Value::Null, |it| cx.type_value(it, &evaluate))),
                ("optional", Value::Bool(default.is_some())),
                ("default", default.as_ref().and_then(|_| value()).unwrap_or(Value::Null)),
                ("decorators", cx.list(decorators.iter().map(evaluate))),
            ];
            fields.retain(|(known, _)| *known != name);
            fields.push((name, cx.dictionary(entries.map(|(key, value)| (key.into(), value)))));
        }
    }
    call.list(fields.into_iter().map(|(_, field)| field))
}
