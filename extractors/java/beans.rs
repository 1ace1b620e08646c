//! What Spring, CDI and Micronaut inject: what a factory method makes, or the component that a name chooses.

use std::cell::OnceCell;

use cr_resolve::Injection;
use cr_rules::prelude::*;
use cr_syntax::{Field, FunctionKind};

/// A factory method, or a class that the container makes.
struct Bean {
    definition: Value,
    /// The type that it is declared with.
    declared: Value,
    names: Vec<String>,
    marks: Vec<Value>,
    /// It is unknown while it is being made, which ends a cycle.
    made: RefCell<Option<Value>>,
}

pub fn install(kit: &mut Kit) {
    kit.on_injection(inject);
    kit.at(Phase::Start, |cx| cx.classes().iter().for_each(|class| open_defaults(cx, class)));
    kit.function("named", |cx, given| named(cx, given.first()?.as_str()?));
    kit.function("made", |cx, given| {
        let all = all(cx);
        Some(make(cx, all.iter().find(|it| it.definition.id() == given.first().and_then(Value::id))?))
    });
    kit.function("ofType", |cx, given| choose(cx, given.first()?, &[], ""));
}

pub fn named(cx: &Cx, name: &str) -> Option<Value> {
    Some(make(cx, all(cx).iter().find(|bean| bean.names.iter().any(|it| it == name))?))
}

pub fn is_component(cx: &Cx, class: &Rc<Class>) -> bool {
    !cx.of_type(&cx.class_decorators(class), cx.type_named("beans::Component")).is_empty()
}

/// A class with setters that is no component is data. What its fields start with is seldom what a request or a row has.
fn open_defaults(cx: &Cx, class: &Rc<Class>) {
    let syntax = class.syntax();
    let is_started = syntax.methods.iter().any(|it| it.kind == FunctionKind::Constructor && it.parameters.is_empty());
    let fields = syntax.fields.iter().filter(|it| !it.is_static && (is_started || it.value.is_some()));
    let is_text =
        |it: &&Field| it.annotation.as_ref().and_then(cr_resolve::written_name).is_some_and(|it| it == "String");
    for field in fields.filter(is_text) {
        let setter = format!("set{}", heck::AsUpperCamelCase(field.name.as_str()));
        let marks = [cx.class_decorators(class), cx.field_decorators(class, field)].concat();
        let has = |kind| !cx.of_type(&marks, cx.type_named(kind)).is_empty();
        if (has("Setters") || cx.find_method(class, &setter).is_some())
            && !has("Component")
            && !has("settings::Setting")
        {
            cx.overwrite_assumed(class, field.name, |initial| match initial.as_str() {
                Some("") => Value::Unknown,
                Some(_) => cx.or_default(&Value::Unknown, &field.name, false, &mut || initial.clone()),
                None => initial,
            });
        }
    }
}

fn inject(cx: &Cx, wanted: &Injection) -> Option<Value> {
    let is_marked = !cx.of_type(wanted.decorators, cx.type_named("Injected")).is_empty();
    let is_managed = is_marked || is_component(cx, wanted.class?);
    is_managed.then(|| choose(cx, wanted.annotation, wanted.decorators, &wanted.name))?
}

/// Nothing where the type alone says as much.
fn choose(cx: &Cx, wanted: &Value, marks: &[Value], name: &str) -> Option<Value> {
    let all = all(cx);
    let below = wanted.class().map(|it| cx.descendants(it)).unwrap_or_default();
    let fits = |bean: &&Bean| {
        wanted.id().is_some() && bean.declared.id() == wanted.id()
            || below.iter().any(|it| Some(it.id()) == bean.declared.id())
    };
    let mut fitting = Vec::from_iter(all.iter().filter(fits));
    let (qualifiers, primary) = (names_in(cx, marks, "beans::Qualifier"), cx.type_named("beans::Primary"));
    let own_qualifiers = Vec::from_iter(marks.iter().filter_map(Value::class).map(|it| it.id()));
    let is_plain = wanted.as_term().is_some_and(|it| it.chain().any(|it| it.name().starts_with("java.")));
    let is_named = |bean: &&Bean| bean.names.iter().any(|it| it == name || qualifiers.contains(it));
    // A parameter of such a type is seldom one that is injected.
    fitting.retain(|it| !is_plain || it.declared.as_term().is_some_and(|it| it.is_modelled()) || is_named(it));
    let preferences: [&dyn Fn(&&Bean) -> bool; 4] = [
        &|bean| bean.names.iter().any(|it| qualifiers.contains(it)),
        &|bean| bean.marks.iter().filter_map(Value::class).any(|it| own_qualifiers.contains(&it.id())),
        &|bean| !cx.of_type(&bean.marks, primary).is_empty(),
        &is_named,
    ];
    let count = fitting.len();
    for is_preferred in preferences {
        if fitting.iter().any(is_preferred) {
            fitting.retain(is_preferred);
        }
    }
    let [only] = fitting[..] else { return None };
    (count > 1 || only.definition.as_function().is_some())
        .then(|| make(cx, only))
        .filter(|it| !it.is_vague() && !it.is_null())
}

fn make(cx: &Cx, bean: &Bean) -> Value {
    if bean.definition.class().is_some() {
        return cx.instance_of(&bean.definition);
    }
    if let Some(known) = &*bean.made.borrow() {
        return known.clone();
    }
    bean.made.replace(Some(Value::Unknown));
    let made = cx.afresh(|| cx.call(&bean.definition, Arguments::unknown()));
    bean.made.replace(Some(made.clone()));
    cx.apply("beans::configure", [made.clone(), bean.definition.clone()]);
    made
}

fn all(cx: &Cx) -> Rc<[Bean]> {
    #[derive(Default)]
    struct Found(OnceCell<Rc<[Bean]>>, std::cell::Cell<bool>);
    let found = cx.state::<Found>();
    // Reading an annotation may itself ask for a bean.
    if !found.1.replace(true) {
        let beans = cx.afresh(|| cx.classes().iter().flat_map(|class| of_class(cx, class)).collect());
        found.0.get_or_init(|| beans);
    }
    found.0.get().cloned().unwrap_or_default()
}

fn of_class(cx: &Cx, class: &Rc<Class>) -> Vec<Bean> {
    let bean = |definition: Value, declared, marks: Vec<Value>, own_name: String| {
        let mut names = ["beans::Factory", "beans::Component"].map(|kind| names_in(cx, &marks, kind)).concat();
        names.extend(names.is_empty().then_some(own_name));
        names.extend(names_in(cx, &marks, "beans::Qualifier"));
        Bean { definition, declared, names, marks, made: RefCell::default() }
    };
    let is_factory = !cx.of_type(&cx.class_decorators(class), cx.type_named("beans::Factories")).is_empty();
    let of_method = |method: Rc<Function>| {
        let marks = cx.function_decorators(&method);
        let kind = cx.type_named(if is_factory { "beans::Component" } else { "beans::Factory" });
        let declared = method.syntax().returns.as_ref().filter(|_| !cx.of_type(&marks, kind).is_empty())?;
        let (declared, name) = (cx.evaluate_beside(&method, declared), method.name()?.to_string());
        Some(bean(Value::Function(method), declared, marks, name))
    };
    let mut beans = Vec::from_iter(class.own_methods().into_iter().filter_map(of_method));
    if class.is_concrete() && is_component(cx, class) {
        let (first, rest) = class.short_name().split_at_checked(1).unwrap_or_default();
        let this = Value::Class(class.clone());
        beans.push(bean(this.clone(), this, cx.class_decorators(class), first.to_lowercase() + rest));
    }
    beans
}

fn names_in(cx: &Cx, marks: &[Value], kind: &'static str) -> Vec<String> {
    let marks = cx.of_type(marks, cx.type_named(kind));
    let given = marks.iter().filter_map(|it| it.arguments().keyword("value").or(it.arguments().keyword("name")));
    given.flat_map(Value::flatten).filter_map(|it| Some(it.as_str()?.to_owned())).collect()
}
