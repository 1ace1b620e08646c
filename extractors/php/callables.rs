//! The ways in which PHP names a class or a method: by constant, by string, or by a pair.

use rustc_hash::FxHashMap;

use cr_rules::prelude::*;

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
    value.alternatives().iter().find_map(|value| cx.as_named_class(value).class().cloned())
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
pub fn is_among(words: &'static str, name: &str) -> bool {
    // The lists are long and are asked for every method call, so each is split once.
    thread_local! {
        static SETS: RefCell<FxHashMap<(*const u8, usize), Vec<&'static str>>> = RefCell::default();
    }
    SETS.with_borrow_mut(|sets| {
        let split =
            sets.entry((words.as_ptr(), words.len())).or_insert_with(|| words.split_ascii_whitespace().collect());
        split.iter().any(|word| word.eq_ignore_ascii_case(name))
    })
}

/// The names of the class, and of everything that it extends or implements, nearest first.
pub fn supertypes(cx: &Cx, class: &Rc<Class>) -> Vec<Name> {
    let (mut names, mut open) = (vec![class.name()], std::collections::VecDeque::from([class.clone()]));
    while let Some(below) = open.pop_front() {
        for written in below.syntax().bases.iter().chain(&below.syntax().interfaces) {
            let above = cx.evaluate_in(&below, written);
            if let Some(name) = class_name(&above).filter(|name| !names.contains(name)) {
                names.push(name);
                open.extend(above.class().cloned());
            }
        }
    }
    names
}

/// The classes that a method's first parameter is declared with.
pub fn accepted_classes(cx: &Cx, method: &Function) -> Vec<Value> {
    let annotation = method.syntax().parameters.first().and_then(|parameter| parameter.annotation.as_ref());
    let declared = method.class().zip(annotation).map(|(class, annotation)| cx.evaluate_in(class, annotation));
    declared.iter().flat_map(Value::flatten).filter(|class| class_name(class).is_some()).collect()
}

/// The service's own classes that can be instantiated.
pub fn concrete_classes(cx: &Cx) -> Vec<Rc<Class>> {
    cx.classes().into_iter().filter(|class| class.is_concrete() && cx.owns(class.site().file)).collect()
}

/// The nearest call of one of these names on the way to a term.
pub fn chained<'t>(term: &'t Rc<Term>, names: &'static str) -> Option<&'t Arguments> {
    term.chain().find(|step| step.is_call() && is_among(names, &step.name())).map(|call| call.arguments())
}

/// What the program has assigned to a member of a library's value.
pub fn assigned(cx: &Cx, term: &Term, name: &str) -> Option<Value> {
    cx.assigned_to(term).into_iter().find(|(key, _)| key == name).map(|(_, value)| value)
}

/// The first argument of the attribute of this type on the class, or on its nearest ancestor that has one.
pub fn attribute_value(cx: &Cx, class: &Rc<Class>, kind: &'static str) -> Option<Value> {
    let own = |class: &Rc<Class>| cx.of_type(&cx.class_decorators(class), cx.type_named(kind)).into_iter().next();
    let attribute = cx.ancestry(class).iter().find_map(own)?;
    attribute_arguments(&attribute).values().next().cloned()
}

/// The table behind each name that the value may be, as a builder takes names.
pub fn table_written(name: &Value) -> Table {
    match name {
        Value::Text(text) => Table::written(text),
        _ => Table::named(name.map(|name| name.as_text().map_or(name.clone(), |text| Table::written(text).name))),
    }
}
