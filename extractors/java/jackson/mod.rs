//! The JSON that Jackson makes of a class, or reads into one, as the dictionaries that describe shapes.

mod types;

use cr_rules::prelude::*;
use cr_syntax::{ClassKind, Expr, FunctionKind};
use rustc_hash::FxHashMap;

use self::types::{Bindings, Declared};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Way {
    Response,
    Request,
    /// A request whose constraints are checked.
    Validated,
}

#[derive(Default)]
struct Shapes(RefCell<FxHashMap<(Vec<u64>, Way), Value>>);

/// A field with its accessors, or accessors alone.
#[derive(Default)]
struct Property {
    name: String,
    declared: Declared,
    marks: Vec<Value>,
    is_readable: bool,
    is_writable: bool,
}

pub fn install(kit: &mut Kit) {
    kit.function("returned", |cx, given| {
        let method = given.first()?.as_function()?;
        in_head(cx, method, method.syntax().returns.as_ref()?, Way::Response)
    });
    kit.function("taken", |cx, given| {
        let (method, name) = (given.first()?.as_function()?, given.get(1)?.to_key()?);
        let is_it = |it: &&cr_syntax::Parameter| matches!(it.pattern, cr_syntax::Pattern::Name(own) if own == name);
        let way = if given.get(2)?.is_null() { Way::Request } else { Way::Validated };
        in_head(cx, method, method.syntax().parameters.iter().find(is_it)?.annotation.as_ref()?, way)
    });
    kit.function("ofClass", |cx, given| {
        let way = if given.get(1)?.as_str()? == "request" { Way::Request } else { Way::Response };
        Some(shape(cx, &Declared::of(Value::Class(given.first()?.class()?.clone())), way))
    });
}

fn in_head(cx: &Cx, method: &Function, written: &Expr, way: Way) -> Option<Value> {
    let holder = method.receiver().and_then(Value::class).or(method.class())?;
    Some(shape(cx, &Bindings::of(cx, holder, &[]).resolve(cx, method.class()?, written), way))
}

/// `true` stands for a value of which nothing is known.
fn shape(cx: &Cx, declared: &Declared, way: Way) -> Value {
    let inner = || declared.arguments.first().map_or(Value::Bool(true), |it| shape(cx, it, way));
    match &declared.plain {
        Value::Null => cx.list([inner()]),
        Value::Class(class) if class.syntax().kind == ClassKind::Enum => Value::Bool(true),
        Value::Class(class) => of_class(cx, class, declared, way).unwrap_or(Value::Bool(true)),
        library @ Value::Term(_) if declared.arguments.is_empty() => library.clone(),
        library @ Value::Term(_) => cx.apply("around", [library.clone(), inner()]).unwrap_or(Value::Bool(true)),
        _ => Value::Bool(true),
    }
}

fn of_class(cx: &Cx, class: &Rc<Class>, declared: &Declared, way: Way) -> Option<Value> {
    let (known, key) = (cx.state::<Shapes>(), (declared.key()?, way));
    if let Some(shape) = known.0.borrow().get(&key) {
        return Some(shape.clone());
    }
    let of_class = Vec::from_iter(cx.supertypes(class).iter().flat_map(|it| cx.class_decorators(it)));
    let properties = properties(cx, class, &Bindings::of(cx, class, &declared.arguments));
    let has = |marks: &[Value], kind| !cx.of_type(marks, cx.type_named(kind)).is_empty();
    let of_methods = Vec::from_iter(cx.methods(class).iter().flat_map(|it| cx.function_decorators(it)));
    if is_custom(cx, &of_class, way) || has(&of_methods, "Whole") || properties.iter().any(|it| has(&it.marks, "Whole"))
    {
        return None;
    }
    // A class may hold itself, so the dictionary is known before it is filled.
    let whole = cx.dictionary([]);
    known.0.borrow_mut().insert(key, whole.clone());
    let is_open = has(&of_methods, "Any")
        || has(&of_class, "Any")
        || cx.ancestry(class).iter().flat_map(|it| cx.bases(it)).any(|it| it.class().is_none());
    let of_class = cx.dictionary([("decorators".into(), cx.list(of_class))]);
    for property in properties {
        let described = cx.dictionary([
            ("name".into(), Value::text(&property.name)),
            ("decorators".into(), cx.list(property.marks.clone())),
            (
                "isSeen".into(),
                Value::Bool(if way == Way::Response { property.is_readable } else { property.is_writable }),
            ),
            ("isResponse".into(), Value::Bool(way == Way::Response)),
            ("isValidated".into(), Value::Bool(way == Way::Validated)),
        ]);
        let Some(key) = cx.apply("keyOf", [described, of_class.clone()]) else { continue };
        let inner = if way == Way::Validated && !has(&property.marks, "Valid") { Way::Request } else { way };
        let is_known = !is_custom(cx, &property.marks, way);
        let value = if is_known { shape(cx, &property.declared, inner) } else { Value::Bool(true) };
        cx.set_member(&whole, key.to_key().unwrap_or("*".into()), value);
    }
    is_open.then(|| cx.set_member(&whole, "*".into(), Value::Bool(true)));
    Some(whole)
}

fn is_custom(cx: &Cx, marks: &[Value], way: Way) -> bool {
    let kind = cx.type_named(if way == Way::Response { "Serializer" } else { "Deserializer" });
    cx.of_type(marks, kind).iter().any(|it| it.arguments().keyword("using").is_some() || it.name() == "JsonFormat")
}

fn properties(cx: &Cx, class: &Rc<Class>, bindings: &Bindings) -> Vec<Property> {
    let mut all: Vec<Property> = Vec::new();
    for owner in cx.supertypes(class).iter().rev() {
        let text = cx.project().read(owner.site().file).unwrap_or_default();
        let lines = Vec::from_iter(text.lines());
        // A summary keeps no modifiers.
        let says = |line: u32, word: &str| {
            let written = lines.get((line as usize).saturating_sub(1));
            written.is_some_and(|it| it.split_whitespace().any(|it| it == word))
        };
        let is_record = says(owner.site().line, "record");
        let is_made =
            owner.syntax().methods.iter().any(|it| it.kind == FunctionKind::Constructor && !it.parameters.is_empty());
        for field in owner.syntax().fields.iter().filter(|it| !it.is_static && !says(it.line, "transient")) {
            let marks = cx.field_decorators(owner, field);
            let is_written = !cx
                .of_type(&[cx.class_decorators(owner), marks.clone()].concat(), cx.type_named("Accessors"))
                .is_empty();
            let is_readable = is_record || is_written || says(field.line, "public");
            let declared = field.annotation.as_ref().map(|it| bindings.resolve(cx, owner, it)).unwrap_or_default();
            // Lombok reads `boolean isNew` with `isNew()`, and so names it `new`.
            let is_switch = is_written && declared.plain.as_term().is_some_and(|it| it.name() == "boolean");
            let name = accessed(&field.name, "is").filter(|_| is_switch).unwrap_or(field.name.to_string());
            all.retain(|it| it.name != name);
            all.push(Property { name, declared, marks, is_readable, is_writable: is_readable || is_made });
        }
        for method in owner.own_methods().iter().filter(|it| !it.syntax().is_static) {
            let (syntax, own, marks) =
                (method.syntax(), method.name().unwrap_or_default(), cx.function_decorators(method));
            let is_named = !cx.of_type(&marks, cx.type_named("Named")).is_empty();
            let (name, written) = match &syntax.parameters[..] {
                [] => (accessed(&own, "get").or_else(|| accessed(&own, "is")), syntax.returns.as_ref()),
                [only] => (accessed(&own, "set"), only.annotation.as_ref()),
                _ => continue,
            };
            let is_public = is_named || owner.syntax().kind == ClassKind::Interface || !syntax.is_hidden;
            let name = name.or((is_named && syntax.kind == FunctionKind::Plain).then(|| own.to_string()));
            let Some((name, written)) = name.zip(written).filter(|_| is_public) else { continue };
            let position = all.iter().position(|it| it.name.eq_ignore_ascii_case(&name)).unwrap_or_else(|| {
                all.push(Property { name, declared: bindings.resolve(cx, owner, written), ..Property::default() });
                all.len() - 1
            });
            let (property, is_getter) = (&mut all[position], syntax.parameters.is_empty());
            property.marks.extend(marks);
            property.is_readable |= is_getter;
            // A getter also shows Jackson the field of its name.
            property.is_writable |= !is_getter || owner.own_field(&property.name).is_some();
        }
    }
    all
}

/// `url` of `getURL`.
fn accessed(method: &str, prefix: &str) -> Option<String> {
    let rest = method.strip_prefix(prefix).filter(|it| it.starts_with(char::is_uppercase))?;
    let (capitals, rest) = rest.split_at(rest.find(|it: char| !it.is_uppercase()).unwrap_or(rest.len()));
    Some(capitals.to_lowercase() + rest)
}
