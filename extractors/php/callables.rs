//! The ways in which PHP names a class or a method: by constant, by string, or by a pair.

use crate::machinery::prelude::*;

/// The qualified name of a class, however it is given.
pub fn class_name(value: &Value) -> Option<Name> {
    match value {
        Value::Term(term) => term.imported(),
        Value::Text(text) => Some(text.as_str()?.trim_start_matches('\\').into()),
        _ => value.class().map(|class| class.name()),
    }
}

pub fn short_name(qualified: &str) -> &str {
    qualified.rsplit('\\').next().unwrap_or_default()
}

/// The program's class that a value names, or is an instance of.
pub fn own_class(cx: &Cx, value: &Value) -> Option<Rc<Class>> {
    value.alternatives().iter().find_map(|value| cx.as_php_class(value).class().cloned())
}

/// A method of the one instance that a container would make.
pub fn service_method(cx: &Cx, class: &Rc<Class>, name: &str) -> Option<Value> {
    Some(Value::Function(cx.find_method(class, name)?.bound_to(cx.assumed_instance(class))))
}

/// The method that handles a request, or its class if a library supplies the method.
pub fn action(cx: &Cx, class: &Value, method: &str) -> Value {
    let found = |class: Rc<Class>| cx.find_method(&class, method).map_or(Value::Class(class), Value::Function);
    own_class(cx, class).map(found).unwrap_or_default()
}

/// What a callable calls: a closure, `[Class, 'method']`, `Class::method`, `Class:method`, or an invokable class.
pub fn callable(cx: &Cx, value: &Value) -> Value {
    match value {
        Value::Function(_) => value.clone(),
        Value::Object(pair) if let [class, method] = &pair.items()[..] => {
            action(cx, class, method.as_str().unwrap_or_default())
        }
        _ if let Some((class, method)) = value.as_str().and_then(|text| text.split_once(':')) => {
            action(cx, &Value::text(class), method.trim_start_matches(':'))
        }
        _ => action(cx, value, "__invoke"),
    }
}

/// Each element of an array with its key. A value that is no array is its own only element.
pub fn elements(value: &Value) -> Vec<(Option<Name>, Value)> {
    let of = |value: &Value| match value {
        Value::Null => Vec::new(),
        Value::Object(array) if array.class().is_none() => {
            let keyed = array.entries().into_iter().map(|(key, item)| (Some(key), item));
            array.items().into_iter().map(|item| (None, item)).chain(keyed).collect()
        }
        other => vec![(None, other.clone())],
    };
    value.alternatives().iter().flat_map(of).collect()
}

/// The strings among one or several values.
pub fn strings(value: &Value) -> Vec<String> {
    value.flatten().iter().filter_map(|it| Some(it.as_text()?.by_default().as_str()?.to_owned())).collect()
}

/// The arguments that an attribute gives to the library's class, also through a subclass's constructor.
pub fn attribute_arguments(attribute: &Term) -> &Arguments {
    match (attribute.step(), attribute.parent()) {
        (Step::Owner(_), Some(constructed)) => constructed.arguments(),
        _ => attribute.arguments(),
    }
}

/// Whether `name` is one of the words of a list.
pub fn is_among(words: &str, name: &str) -> bool {
    words.split_ascii_whitespace().any(|word| word.eq_ignore_ascii_case(name))
}
