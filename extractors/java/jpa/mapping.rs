//! Entities and their attributes, as annotations describe them.

use std::cell::OnceCell;

use cr_rules::prelude::*;
use rustc_hash::FxHashMap;

/// A persistent field.
pub struct Attribute {
    pub name: Name,
    pub site: Site,
    /// The class that declares it.
    pub owner: Rc<Class>,
    /// The program's class that it holds, or holds many of.
    pub target: Option<Rc<Class>>,
    pub is_collection: bool,
    marks: Vec<Rc<Term>>,
}

#[derive(Default)]
struct Mappings {
    attributes: RefCell<FxHashMap<u64, Rc<[Attribute]>>>,
    by_name: OnceCell<FxHashMap<String, Rc<Class>>>,
}

impl Attribute {
    pub fn mark(&self, name: &str) -> Option<&Rc<Term>> {
        self.marks.iter().find(|it| it.name() == name)
    }

    pub fn relation(&self) -> Option<&Rc<Term>> {
        ["ManyToOne", "OneToOne", "OneToMany", "ManyToMany", "ElementCollection"].iter().find_map(|it| self.mark(it))
    }

    /// The attribute of the other side, if that owns the relation.
    pub fn mapped_by(&self) -> Option<Value> {
        element(self.relation(), "mappedBy")
    }

    /// Whether an element of its relation is, or lists, one of these constants.
    pub fn has(&self, key: &str, constants: &[&str]) -> bool {
        let given = element(self.relation(), key).map(|it| it.flatten()).unwrap_or_default();
        given.iter().filter_map(Value::as_term).any(|it| constants.contains(&it.name().as_str()))
    }
}

/// An annotation of the class itself.
pub fn mark(cx: &Cx, class: &Rc<Class>, name: &str) -> Option<Rc<Term>> {
    marks(cx, class).into_iter().find(|it| it.name() == name)
}

pub fn marks(cx: &Cx, class: &Rc<Class>) -> Vec<Rc<Term>> {
    cx.of_type(&cx.class_decorators(class), cx.type_named("Mark"))
}

/// Nothing for one that is left out or empty.
pub fn element(mark: Option<&Rc<Term>>, key: &str) -> Option<Value> {
    mark?.arguments().keyword(key).filter(|it| it.as_str() != Some("")).cloned()
}

pub fn is_entity(cx: &Cx, class: &Rc<Class>) -> bool {
    mark(cx, class, "Entity").is_some()
}

/// The entity itself, and then those above it.
pub fn hierarchy(cx: &Cx, class: &Rc<Class>) -> Vec<Rc<Class>> {
    cx.ancestry(class).into_iter().filter(|it| is_entity(cx, it)).collect()
}

/// `SINGLE_TABLE`, `JOINED` or `TABLE_PER_CLASS`.
pub fn inheritance(cx: &Cx, class: &Rc<Class>) -> Name {
    let stated = cx.ancestry(class).iter().find_map(|it| element(mark(cx, it, "Inheritance").as_ref(), "strategy"));
    stated.and_then(|it| Some(it.as_term()?.name())).unwrap_or("SINGLE_TABLE".into())
}

/// What queries call it.
pub fn entity_name(cx: &Cx, class: &Rc<Class>) -> Value {
    element(mark(cx, class, "Entity").as_ref(), "name").unwrap_or_else(|| Value::text(class.short_name()))
}

/// By that name, or by its class's with or without the package.
pub fn entity_named(cx: &Cx, name: &str) -> Option<Rc<Class>> {
    let mappings = cx.state::<Mappings>();
    let all = mappings.by_name.get_or_init(|| {
        let entities = Vec::from_iter(cx.classes().into_iter().filter(|it| is_entity(cx, it)));
        let by_class = entities.iter().map(|it| (it.short_name().to_owned(), it.clone()));
        by_class.chain(entities.iter().map(|it| (entity_name(cx, it).to_text("name").literal(), it.clone()))).collect()
    });
    all.get(name.rsplit(['.', '$']).next()?).cloned()
}

/// With those that it inherits from entities and mapped superclasses.
pub fn attributes(cx: &Cx, class: &Rc<Class>) -> Rc<[Attribute]> {
    let mappings = cx.state::<Mappings>();
    if let Some(known) = mappings.attributes.borrow().get(&class.id()) {
        return known.clone();
    }
    let is_mapped =
        |it: &&Rc<Class>| it.id() == class.id() || is_entity(cx, it) || mark(cx, it, "MappedSuperclass").is_some();
    let all: Rc<[_]> = cx.ancestry(class).iter().rev().filter(is_mapped).flat_map(|it| declared_by(cx, it)).collect();
    mappings.attributes.borrow_mut().insert(class.id(), all.clone());
    all
}

fn declared_by(cx: &Cx, owner: &Rc<Class>) -> Vec<Attribute> {
    let attribute = |field: &cr_syntax::Field| {
        let is_getter = |it: &Rc<Function>| {
            let property = it.name().and_then(|it| it.as_str().strip_prefix("get").or(it.as_str().strip_prefix("is")));
            property.is_some_and(|it| it.eq_ignore_ascii_case(&field.name))
        };
        let mut decorators = cx.field_decorators(owner, field);
        decorators.extend(owner.own_methods().into_iter().filter(is_getter).flat_map(|it| cx.function_decorators(&it)));
        let written = field.annotation.as_ref().map(|it| cx.evaluate_in(owner, it)).unwrap_or_default();
        let held = written.as_term().and_then(|it| it.type_arguments().last()).unwrap_or(&written);
        let (marks, site) = (cx.of_type(&decorators, cx.type_named("Mark")), Site { line: field.line, ..owner.site() });
        let stated = marks.iter().find_map(|it| element(Some(it), "targetEntity"));
        let target = stated.as_ref().unwrap_or(held).class().cloned();
        let is_collection = marks.iter().any(|it| it.name().ends_with("ToMany") || it.name() == "ElementCollection");
        Attribute { name: field.name, site, owner: owner.clone(), target, is_collection, marks }
    };
    let fields = owner.syntax().fields.iter().filter(|it| !it.is_static);
    fields.map(attribute).filter(|it| it.mark("Transient").or(it.mark("Formula")).is_none()).collect()
}
