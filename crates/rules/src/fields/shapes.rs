//! The fields of a value, a class or a schema, at every level. The packs' `shapeOf` says what a library's stand for.

mod types;

use std::cell::RefCell;
use std::collections::VecDeque;
use std::hash::BuildHasher;
use std::rc::Rc;

use cr_resolve::{Class, Language, Name, Shape, Step, Term, Value};
use cr_syntax::{ClassKind, Expr};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use self::types::JsonTypes;
use super::uses::is_field_name;
use crate::format::Pack;
use crate::kit::Cx;

/// What lies beyond these is stored as a digest, so that a change there is noticed.
const FIELDS: usize = 400;
const DEPTH: usize = 6;
/// Answers of packs that lead to further ones.
const HOPS: u32 = 24;
/// The keys of the dictionary that stands for a generic class with its first argument.
const APPLIED: [&str; 2] = ["<class>", "<argument>"];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Direction {
    Request,
    Response,
}

/// Fields are spelled `a[].b`. `a.*` says that `a` may have more.
#[derive(Default)]
pub struct Described {
    pub fields: Vec<String>,
    pub required: Vec<String>,
    /// As `path number|string`, for those fields whose type is known. The path of the whole is empty.
    pub types: Vec<String>,
}

#[derive(Clone, Default)]
struct Level {
    fields: Vec<Field>,
    is_list: bool,
    is_open: bool,
}

#[derive(Clone)]
struct Field {
    name: Name,
    value: Value,
    is_required: bool,
}

pub struct Shapes<'c, 'a, 'p> {
    cx: &'c Cx<'a, 'p>,
    /// The value is kept, so that no other takes its address.
    levels: FxHashMap<(u64, usize, Direction), (Value, Rc<Level>)>,
    digests: FxHashMap<*const Level, (Rc<Level>, u64)>,
    types: FxHashMap<*const Term, (Rc<Term>, Option<JsonTypes>)>,
}

impl<'c, 'a, 'p> Shapes<'c, 'a, 'p> {
    pub fn new(cx: &'c Cx<'a, 'p>) -> Self {
        Self { cx, levels: FxHashMap::default(), digests: FxHashMap::default(), types: FxHashMap::default() }
    }

    /// No fields if nothing is known of it.
    pub fn describe(&mut self, value: &Value, direction: Direction) -> Described {
        let mut described = Described::default();
        let whole = self.level(value, direction, 0);
        described.types.extend(self.json_types(&Value::Unknown, &whole).map(|it| it.of_field("")));
        let mut pending = VecDeque::from([(String::new(), whole, Vec::<Rc<Level>>::new())]);
        while let Some((path, level, mut outer)) = pending.pop_front() {
            let below = |name: &str| {
                if path.is_empty() && !level.is_list {
                    name.to_owned()
                } else {
                    format!("{path}{}.{name}", if level.is_list { "[]" } else { "" })
                }
            };
            if level.fields.is_empty() || outer.iter().any(|it| it.is_like(&level)) {
                continue;
            }
            if outer.len() >= DEPTH || !outer.is_empty() && described.fields.len() + level.fields.len() > FIELDS {
                described.fields.push(below(&format!("*{:04x}", self.digest(&level, direction) as u16)));
                continue;
            }
            outer.push(level.clone());
            for field in &level.fields {
                described.fields.push(below(&field.name));
                described.required.extend(field.is_required.then(|| below(&field.name)));
                let inner = self.level(&field.value, direction, 0);
                let types = self.json_types(&field.value, &inner);
                described.types.extend(types.map(|it| it.of_field(&below(&field.name))));
                if !inner.fields.is_empty() {
                    pending.push_back((below(&field.name), inner, outer.clone()));
                }
            }
            described.fields.extend(level.is_open.then(|| below("*")));
        }
        described
    }

    fn digest(&mut self, start: &Rc<Level>, direction: Direction) -> u64 {
        if let Some((_, known)) = self.digests.get(&Rc::as_ptr(start)) {
            return *known;
        }
        let (mut seen, mut pending) = (FxHashSet::default(), vec![start.clone()]);
        while let Some(level) = pending.pop() {
            let names: Vec<_> = level.fields.iter().map(|it| (it.name.as_str(), it.is_required)).collect();
            if !names.is_empty() && seen.insert(FxBuildHasher.hash_one(names)) {
                pending.extend(level.fields.iter().map(|it| self.level(&it.value, direction, 0)));
            }
        }
        let digest = seen.into_iter().fold(0, u64::wrapping_add);
        self.digests.insert(Rc::as_ptr(start), (start.clone(), digest));
        digest
    }

    fn level(&mut self, value: &Value, direction: Direction, hops: u32) -> Rc<Level> {
        let key = match value {
            _ if hops > HOPS => None,
            Value::Either(all) => return Rc::new(self.merged(all, direction, hops)),
            // A generic type has the id of its name.
            Value::Term(term) if matches!(term.step(), Step::Generic(_)) => {
                Some((term.id(), Rc::as_ptr(term).addr(), direction))
            }
            Value::Term(_) | Value::Object(_) | Value::Class(_) => value.id().map(|id| (id, 0, direction)),
            _ => None,
        };
        let Some(key) = key else { return Rc::default() };
        if let Some((_, known)) = self.levels.get(&key) {
            return known.clone();
        }
        self.levels.insert(key, (value.clone(), Rc::default()));
        let level = self.work_out(value, direction, hops + 1);
        self.levels.insert(key, (value.clone(), level.clone()));
        level
    }

    fn work_out(&mut self, value: &Value, direction: Direction, hops: u32) -> Rc<Level> {
        let way = Value::text(if direction == Direction::Request { "request" } else { "response" });
        if (value.as_term().is_some_and(|it| may_have_fields(it, 0)) || value.class().is_some())
            && let Some(answer) = self.cx.ask("shapeOf", &[value.clone(), way])
        {
            return self.level(&answer, direction, hops);
        }
        if let Some(class) = value.class() {
            return Rc::new(self.of_class(class, direction, hops));
        }
        let Some(object) = value.as_object() else { return Rc::default() };
        if object.is_list() || matches!(object.shape(), Shape::Type) {
            let items = self.merged(&object.items(), direction, hops);
            return Rc::new(Level { is_list: items.is_list || object.is_list(), ..items });
        }
        if let [Some(class), Some(argument)] = APPLIED.map(|key| value.get(key)) {
            let mut level = (*self.level(&class, direction, hops)).clone();
            level.fields.iter_mut().for_each(|field| field.value = self.applied(&field.value, &class, &argument));
            return Rc::new(level);
        }
        let mut level = Level { is_open: object.is_open(), ..Level::default() };
        for (key, value) in object.entries().into_iter().filter(|(_, it)| it.as_function().is_none()) {
            match key.strip_suffix('?').unwrap_or(&key) {
                // A pack spreads one shape into another.
                name if name.starts_with("...") => {
                    let spread = self.level(&value, direction, hops);
                    level.is_open |= spread.is_open || spread.fields.is_empty();
                    spread.fields.iter().for_each(|it| {
                        level.set(Field { is_required: it.is_required && name == key.as_str(), ..it.clone() })
                    });
                }
                name if let Some(name) = name.strip_prefix("- ") => level.fields.retain(|it| it.name != name),
                name if let Some(names) = name.strip_prefix("= ") => {
                    level.fields.retain(|it| names.split(' ').any(|name| it.name == name))
                }
                name if is_field_name(name) => {
                    level.set(Field { name: name.into(), value, is_required: name == key.as_str() })
                }
                _ => level.is_open = true,
            }
        }
        Rc::new(level)
    }

    /// The type of a field, with the argument in the place of its class's parameter.
    fn applied(&self, declared: &Value, class: &Value, argument: &Value) -> Value {
        let is_parameter = |it: &Value| {
            let parameters = class.class().map_or(&[][..], |it| &it.syntax().type_parameters);
            it.as_term()
                .is_some_and(|it| it.name() == "TypeVar" || it.name() == "T" || parameters.first() == Some(&it.name()))
        };
        declared.map(|declared| match declared {
            _ if is_parameter(declared) => argument.clone(),
            Value::Object(list) if list.items().iter().any(is_parameter) => self.cx.list([argument.clone()]),
            Value::Term(generic) if generic.type_arguments().iter().any(is_parameter) => {
                self.cx.list([argument.clone()])
            }
            _ => declared.clone(),
        })
    }

    /// A field of any of them is a field. It is required if all require it.
    fn merged(&mut self, values: &[Value], direction: Direction, hops: u32) -> Level {
        let values = values.iter().flat_map(Value::alternatives).filter(|it| !it.is_null());
        let levels: Vec<_> =
            values.map(|it| (self.level(it, direction, hops + 1), it.is_vague() || it.as_term().is_some())).collect();
        let is_open = levels.iter().any(|(it, is_vague)| it.is_open || it.fields.is_empty() && *is_vague);
        let mut all = Level { is_open, is_list: levels.iter().any(|(it, _)| it.is_list), fields: Vec::new() };
        let known: Vec<_> = levels.iter().map(|(it, _)| it).filter(|it| !it.fields.is_empty()).collect();
        for field in known.iter().flat_map(|it| &it.fields) {
            let is_required = known.iter().all(|it| it.fields.iter().any(|it| it.name == field.name && it.is_required));
            match all.fields.iter_mut().find(|it| it.name == field.name) {
                Some(same) => same.value = same.value.clone().or_else(field.value.clone()),
                None => all.fields.push(Field { is_required, ..field.clone() }),
            }
        }
        all
    }

    /// A class that no pack describes has the fields that it declares. Nothing checks that they are sent.
    fn of_class(&mut self, class: &Rc<Class>, direction: Direction, hops: u32) -> Level {
        let mut level = Level::default();
        let is_data = class.syntax().kind == ClassKind::Interface || class.language() != Language::Php;
        if !is_data || class.syntax().kind == ClassKind::Enum {
            return level;
        }
        for base in self.cx.bases(class) {
            let above = self.level(&base, direction, hops);
            level.is_open |= above.is_open || above.fields.is_empty() && base.class().is_none();
            above.fields.iter().for_each(|it| level.set(it.clone()));
        }
        let is_own = |it: &&cr_syntax::Field| !it.is_static || class.language() == Language::Python;
        for field in class.syntax().fields.iter().filter(is_own).filter(|it| is_field_name(&it.name)) {
            if let Some(annotation) = &field.annotation {
                let value = self.cx.type_value(annotation, &|it| self.cx.evaluate_in(class, it));
                level.set(Field { name: field.name, value, is_required: false });
            }
        }
        level
    }
}

/// Most of a schema is such as `string().min(1)`, which holds nothing that fields could come from. No pack is asked of it.
fn may_have_fields(term: &Rc<Term>, depth: u32) -> bool {
    let may_give = |value: &Value| match value {
        Value::Term(inner) => depth > 8 || may_have_fields(inner, depth + 1),
        Value::Either(_) | Value::Class(_) | Value::Function(_) | Value::Object(_) => true,
        _ => false,
    };
    term.chain().any(|it| match it.step() {
        Step::Call(given) => {
            given.positional.iter().any(may_give) || !given.named.is_empty() || !given.types.is_empty()
        }
        Step::Generic(types) => types.iter().any(may_give),
        Step::Owner(_) => true,
        _ => false,
    })
}

impl Level {
    fn set(&mut self, field: Field) {
        match self.fields.iter_mut().find(|it| it.name == field.name) {
            Some(known) => *known = field,
            None => self.fields.push(field),
        }
    }

    fn is_like(&self, other: &Level) -> bool {
        self.fields.len() == other.fields.len()
            && self.fields.iter().zip(&other.fields).all(|(a, b)| a.name == b.name && a.value.id() == b.value.id())
    }
}

/// The packs that define a function, by its name.
#[derive(Default)]
struct Definers(RefCell<FxHashMap<&'static str, Rc<[&'static Pack]>>>);

impl Cx<'_, '_> {
    /// The first answer of the packs that define this function.
    pub(crate) fn ask(&self, function: &'static str, given: &[Value]) -> Option<Value> {
        let defining = || self.session.packs.iter().copied().filter(|it| it.functions.contains_key(function)).collect();
        let packs = self.state::<Definers>().0.borrow_mut().entry(function).or_insert_with(defining).clone();
        packs.iter().find_map(|pack| Cx { pack, ..*self }.apply(function, given.to_vec()).filter(|it| !it.is_null()))
    }

    /// An annotation as a value. The resolver drops the argument of a program's generic class, and this keeps it.
    pub(crate) fn type_value(&self, annotation: &Expr, evaluate: &dyn Fn(&Expr) -> Value) -> Value {
        let Expr::Index { object, index, .. } = annotation else { return evaluate(annotation) };
        let first = match &**index {
            Expr::List(items) if let Some(cr_syntax::Item::One(first)) = items.first() => first,
            only => only,
        };
        match evaluate(object) {
            class @ Value::Class(_) => {
                self.dictionary(APPLIED.map(Name::from).into_iter().zip([class, self.type_value(first, evaluate)]))
            }
            Value::Term(wrapper) if wrapper.name() == "Promise" => self.type_value(first, evaluate),
            _ => evaluate(annotation),
        }
    }
}
