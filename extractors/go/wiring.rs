//! Containers that call constructors by the types of their parameters and results: fx, dig, and wire where its output is
//! not in the repository.

use std::cell::OnceCell;

use cr_rules::prelude::*;

#[derive(Default)]
struct Container {
    providers: RefCell<Vec<Rc<Provider>>>,
    /// Wire's sets are all that says how the program is put together.
    lacks_injectors: OnceCell<bool>,
}

struct Provider {
    constructor: Rc<Constructor>,
    gives: Value,
    /// The field of the result that it is, as of an `fx.Out`.
    field: Option<Name>,
    tag: Option<Tag>,
    /// It also stands for the interfaces that it meets.
    is_bound: bool,
}

struct Constructor {
    /// A function, or the value itself.
    given: Value,
    parameter_tags: Vec<Option<Tag>>,
    /// Unknown while it is being made.
    result: RefCell<Option<Value>>,
}

#[derive(Clone, PartialEq)]
enum Tag {
    Name(String),
    Group(String),
}

pub fn install(kit: &mut Kit) {
    kit.on("App()", |cx, call| {
        let mut invoked = Vec::new();
        read_options(cx, call, &mut invoked, 0);
        invoked.iter().for_each(|it| drop(made_by(cx, &constructor(it))));
        None
    });
    kit.on("Dig.Provide()", |cx, call| {
        provide(cx, call.arguments().at(0)?, call.arguments().positional.len() > 1);
        None
    });
    kit.on("Dig.Invoke()", |cx, call| {
        made_by(cx, &constructor(call.arguments().at(0)?));
        None
    });
    kit.on("Set()", |cx, call| {
        let functions = call.arguments().positional.iter().filter(|it| it.as_function().is_some());
        if *cx.state::<Container>().lacks_injectors.get_or_init(|| cx.glob("**/wire_gen.go").is_empty()) {
            functions.for_each(|it| provide(cx, it, true));
        }
        // A set only names its constructors.
        Some(Value::Unknown)
    });
    kit.on_injection(|cx, injection| {
        cx.state::<Container>().lacks_injectors.get().filter(|lacks| **lacks)?;
        provided(cx, injection.annotation, None).filter(|it| !it.is_vague())
    });
}

fn read_options(cx: &Cx, holder: &Term, invoked: &mut Vec<Value>, depth: u32) {
    for option in Value::flatten_all(&holder.arguments().positional).iter().filter_map(Value::as_term) {
        let given = Value::flatten_all(&option.arguments().positional);
        match option.name().as_str() {
            "Provide" | "Supply" => given.iter().for_each(|it| provide(cx, it, false)),
            "Invoke" => invoked.extend(given),
            "Options" | "Module" if depth < 16 => read_options(cx, option, invoked, depth + 1),
            _ => {}
        }
    }
}

fn provide(cx: &Cx, given: &Value, is_bound: bool) {
    let constructor = constructor(given);
    let gives = match &constructor.given {
        Value::Function(function) => function.syntax().returns.as_ref().map(|it| cx.evaluate_beside(function, it)),
        supplied => supplied.class().cloned().map(Value::Class),
    };
    let Some(gives) = gives else { return };
    let keyword = |key| Some(given.as_term()?.arguments().keyword(key)?.as_str()?.to_owned());
    let tag = tags(given, "ResultTags").into_iter().next().flatten();
    let tag = tag.or(keyword("Group").map(Tag::Group)).or(keyword("Name").map(Tag::Name));
    let is_bound = is_bound || annotation(given, "As").is_some();
    let outputs = match embedding(cx, &gives, "Out") {
        Some(class) => fields(cx, class).into_iter().map(|(name, gives, tag)| (Some(name), gives, tag)).collect(),
        None => vec![(None, gives.clone(), tag)],
    };
    let provider =
        |(field, gives, tag)| Rc::new(Provider { constructor: constructor.clone(), gives, field, tag, is_bound });
    cx.state::<Container>().providers.borrow_mut().extend(outputs.into_iter().map(provider));
}

fn constructor(given: &Value) -> Rc<Constructor> {
    let annotated = given.as_term().filter(|it| it.name().starts_with("Annotate"));
    let inner = annotated.and_then(|it| it.arguments().get(0, "Target")).unwrap_or(given).clone();
    Rc::new(Constructor { given: inner, parameter_tags: tags(given, "ParamTags"), result: RefCell::default() })
}

fn made_by(cx: &Cx, constructor: &Constructor) -> Value {
    let Value::Function(function) = &constructor.given else { return constructor.given.clone() };
    if let Some(known) = &*constructor.result.borrow() {
        return known.clone();
    }
    constructor.result.replace(Some(Value::Unknown));
    let arguments = function.syntax().parameters.iter().enumerate().map(|(position, parameter)| {
        let wanted = parameter.annotation.as_ref().map(|it| cx.evaluate_beside(function, it)).unwrap_or_default();
        provided(cx, &wanted, constructor.parameter_tags.get(position).and_then(Option::as_ref)).unwrap_or_default()
    });
    let results = cx.call(&constructor.given, Arguments::of(Vec::from_iter(arguments)));
    let gives_list = matches!(function.syntax().returns, Some(cr_syntax::Expr::List(_)));
    let first =
        results.map(|it| if it.is_list() && !gives_list { cx.index(it, &Value::Number(0.0)) } else { it.clone() });
    constructor.result.replace(Some(first.clone()));
    first
}

fn provided(cx: &Cx, wanted: &Value, tag: Option<&Tag>) -> Option<Value> {
    if let Some(class) = embedding(cx, wanted, "In") {
        let value =
            |(name, wanted, tag): (Name, Value, Option<Tag>)| Some((name, provided(cx, &wanted, tag.as_ref())?));
        let named =
            fields(cx, class).into_iter().filter(|it| embedding(cx, &it.1, "In").is_none()).filter_map(value).collect();
        return Some(cx.call(wanted, Arguments { named, ..Arguments::default() }));
    }
    let all = cx.state::<Container>().providers.borrow().clone();
    let value = |it: &Rc<Provider>| {
        let result = made_by(cx, &it.constructor);
        it.field.map_or(result.clone(), |field| cx.member(&result, field))
    };
    let tagged = || all.iter().filter(|it| it.tag.as_ref() == tag);
    if let Some(Tag::Group(_)) = tag {
        return Some(cx.list(Value::flatten_all(&Vec::from_iter(tagged().map(value)))));
    }
    let meets = |it: &&Rc<Provider>| {
        let (interface, class) =
            (wanted.class().filter(|it| !it.is_concrete()), it.gives.class().filter(|_| it.is_bound));
        interface
            .zip(class)
            .is_some_and(|(interface, class)| cx.descendants(interface).iter().any(|it| it.id() == class.id()))
    };
    let exact = tagged().find(|it| it.gives.id().is_some() && it.gives.same(wanted));
    exact.or_else(|| tagged().find(meets).filter(|_| tagged().filter(meets).count() == 1)).map(value)
}

/// The struct, if it embeds the container's marker of this name.
fn embedding<'v>(cx: &Cx, value: &'v Value, marker: &str) -> Option<&'v Rc<Class>> {
    value.class().filter(|class| cx.bases(class).iter().filter_map(Value::as_term).any(|it| it.name() == marker))
}

fn fields(cx: &Cx, class: &Rc<Class>) -> Vec<(Name, Value, Option<Tag>)> {
    let describe = |field: &cr_syntax::Field| {
        let decorators = cx.field_decorators(class, field);
        let tag = decorators
            .iter()
            .filter_map(Value::as_term)
            .find_map(|it| Tag::of(&it.name(), it.arguments().at(0)?.as_str()?));
        Some((field.name, cx.evaluate_in(class, field.annotation.as_ref()?), tag))
    };
    class.syntax().fields.iter().filter_map(describe).collect()
}

fn annotation<'v>(given: &'v Value, name: &str) -> Option<&'v Rc<Term>> {
    given.as_term()?.arguments().positional.iter().filter_map(Value::as_term).find(|it| it.name() == name)
}

fn tags(given: &Value, name: &str) -> Vec<Option<Tag>> {
    let read = |it: &Value| it.as_str()?.split_once(":\"").and_then(|(key, value)| Tag::of(key, value));
    annotation(given, name).iter().flat_map(|it| &it.arguments().positional).map(read).collect()
}

impl Tag {
    fn of(key: &str, value: &str) -> Option<Self> {
        let name = value.split(['"', ',']).next()?.to_owned();
        match key {
            "name" => Some(Self::Name(name)),
            "group" => Some(Self::Group(name)),
            _ => None,
        }
    }
}
