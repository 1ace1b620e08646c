//! What attributes, annotations and mapping files say of each class.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use cr_syntax::{Expr, Pattern as Binding};

use super::mapping_files;
use crate::php::callables::{attribute_arguments, class_name, own_class, short_name, strings};
use cr_rules::prelude::*;

#[derive(Clone)]
pub struct Mapping {
    pub class: Name,
    pub site: Site,
    /// A mapped superclass or a trait is none, and only hands down its associations.
    pub is_entity: bool,
    pub table: StatedTable,
    /// Subclasses are stored in this entity's table.
    pub is_single_table: bool,
    pub repository: Option<Name>,
    pub associations: Vec<Association>,
}

#[derive(Clone, Default)]
pub struct StatedTable {
    pub name: Option<Value>,
    pub schema: Option<Value>,
}

#[derive(Clone)]
pub struct Association {
    pub field: Name,
    pub target: Option<Name>,
    pub link: Link,
    pub cascade: Cascade,
    pub site: Site,
}

#[derive(Clone, Default)]
pub struct Cascade {
    pub persists: bool,
    pub removes: bool,
}

#[derive(Clone)]
pub enum Link {
    ForeignKey,
    JoinTable(StatedTable),
    /// The join table is that of this field of the target.
    InverseOf(Name),
}

#[derive(Default)]
struct Mappings {
    files: OnceCell<Vec<Rc<Mapping>>>,
    by_class: RefCell<BTreeMap<&'static str, Option<Rc<Mapping>>>>,
    entities: RefCell<Option<Rc<[Rc<Mapping>]>>>,
}

/// The entities that mapping files and the classes in sight declare.
pub fn entities(cx: &Cx) -> Rc<[Rc<Mapping>]> {
    let mappings = cx.state::<Mappings>();
    if let Some(known) = &*mappings.entities.borrow() {
        return known.clone();
    }
    let decorated =
        cx.classes().into_iter().filter(|class| !class.syntax().decorators.is_empty()).map(|class| class.name());
    let mut names: Vec<Name> = mappings.files(cx).iter().map(|it| it.class).chain(decorated).collect();
    names.sort_by_key(|name| name.as_str());
    names.dedup();
    let found: Rc<[_]> = names.into_iter().filter_map(|name| mapping_of(cx, name)).filter(|it| it.is_entity).collect();
    mappings.entities.replace(Some(found.clone()));
    found
}

/// The entity that a class, an instance, a name or an alias such as `App:Post` stands for.
pub fn entity(cx: &Cx, value: &Value) -> Option<Rc<Mapping>> {
    let name = class_name(value)?;
    if let Some((_, short)) = name.split_once(':') {
        let entities = entities(cx);
        let mut named = entities.iter().filter(|it| short_name(&it.class) == short_name(short));
        return named.next().filter(|_| named.next().is_none()).cloned();
    }
    mapping_of(cx, name).filter(|mapping| mapping.is_entity)
}

/// The mappings of a class, its traits and its ancestors, nearest first.
pub fn lineage(cx: &Cx, mapping: &Rc<Mapping>) -> Vec<Rc<Mapping>> {
    match own_class(cx, &Value::text(mapping.class)) {
        Some(class) => cx.ancestry(&class).iter().filter_map(|class| mapping_of(cx, class.name())).collect(),
        None => vec![mapping.clone()],
    }
}

impl Mapping {
    /// The class, or its name if the program does not have it.
    pub fn subject(&self, cx: &Cx) -> Value {
        cx.php_class(&self.class)
    }

    pub fn instance(&self, cx: &Cx) -> Value {
        self.subject(cx).class().map(|class| cx.assumed_instance(class)).unwrap_or_default()
    }

    /// A name without a namespace is in the class's own.
    pub fn neighbour(class: Name, name: Name) -> Name {
        match class.rsplit_once('\\').filter(|_| !name.contains(['\\', ':'])) {
            Some((namespace, _)) => Name::from(&format!(r"{namespace}\{name}")),
            None => name,
        }
    }
}

impl Mappings {
    fn files(&self, cx: &Cx) -> &[Rc<Mapping>] {
        self.files.get_or_init(|| mapping_files::read(cx).into_iter().map(Rc::new).collect())
    }
}

fn mapping_of(cx: &Cx, name: Name) -> Option<Rc<Mapping>> {
    let mappings = cx.state::<Mappings>();
    if let Some(known) = mappings.by_class.borrow().get(name.as_str()) {
        return known.clone();
    }
    let in_file = mappings.files(cx).iter().find(|mapping| mapping.class == name).cloned();
    let mapping = in_file.or_else(|| Some(Rc::new(of_attributes(cx, &own_class(cx, &Value::text(name))?))));
    mappings.by_class.borrow_mut().insert(name.as_str(), mapping.clone());
    mapping
}

fn of_attributes(cx: &Cx, class: &Rc<Class>) -> Mapping {
    let attributes = cx.class_decorators(class);
    let first = |name: &'static str| cx.of_type(&attributes, cx.type_named(name)).into_iter().next();
    let (entity, inheritance) = (first("Entity"), first("InheritanceType"));
    let strategy = inheritance.as_ref().and_then(|it| attribute_arguments(it).get(0, "value")?.as_str());
    let repository = entity.as_ref().and_then(|it| class_name(attribute_arguments(it).get(0, "repositoryClass")?));
    Mapping {
        class: class.name(),
        site: class.site(),
        is_entity: entity.is_some(),
        table: stated_table(first("TableAttribute")),
        is_single_table: strategy.is_some_and(|it| it.eq_ignore_ascii_case("SINGLE_TABLE")),
        repository: repository.map(|name| Mapping::neighbour(class.name(), name)),
        associations: associations(cx, class),
    }
}

/// Those of the declared properties, and of the ones that the constructor promotes.
fn associations(cx: &Cx, class: &Rc<Class>) -> Vec<Association> {
    let declared = class.syntax().fields.iter().filter_map(|field| {
        association(cx, class, field.name, field.annotation.as_ref(), &cx.field_decorators(class, field))
    });
    let parameters = class.syntax().methods.iter().flat_map(|method| &method.parameters);
    let promoted = parameters.filter(|parameter| parameter.promoted).filter_map(|parameter| {
        let Binding::Name(name) = parameter.pattern else { return None };
        let attributes: Vec<_> = parameter.decorators.iter().map(|it| cx.evaluate_in(class, it)).collect();
        association(cx, class, name, parameter.annotation.as_ref(), &attributes)
    });
    declared.chain(promoted).collect()
}

fn association(
    cx: &Cx,
    class: &Rc<Class>,
    field: Name,
    annotation: Option<&Expr>,
    attributes: &[Value],
) -> Option<Association> {
    let first = |name: &'static str| cx.of_type(attributes, cx.type_named(name)).into_iter().next();
    let attribute = first("Association")?;
    let given = attribute_arguments(&attribute);
    let annotated =
        || cx.evaluate_in(class, annotation?).alternatives().iter().find_map(Value::class).map(|it| it.name());
    let target = given.get(0, "targetEntity").and_then(class_name).or_else(annotated);
    let link = match given.get(1, "mappedBy").and_then(Value::to_key) {
        _ if !attribute.name().ends_with("ManyToMany") => Link::ForeignKey,
        Some(owner) => Link::InverseOf(owner),
        None => Link::JoinTable(stated_table(first("JoinTable"))),
    };
    let target = target.map(|name| Mapping::neighbour(class.name(), name));
    let cascades =
        |word: &str| given.keyword("cascade").is_some_and(|it| strings(it).iter().any(|it| it == word || it == "all"));
    let removes_orphans = given.keyword("orphanRemoval").and_then(Value::as_bool) == Some(true);
    let cascade = Cascade { persists: cascades("persist"), removes: cascades("remove") || removes_orphans };
    Some(Association { field, target, link, cascade, site: attribute.site() })
}

fn stated_table(attribute: Option<Rc<Term>>) -> StatedTable {
    let given = |position: usize, name: &str| attribute_arguments(attribute.as_ref()?).get(position, name).cloned();
    StatedTable { name: given(0, "name"), schema: given(1, "schema") }
}
