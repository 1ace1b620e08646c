//! Entities and their relations.

use super::naming;
use crate::typescript::entries;
use cr_rules::prelude::*;

#[derive(Default)]
struct Schemas {
    described: Vec<Rc<Term>>,
}

/// A field of an entity that leads to another.
pub struct Relation {
    pub target: Value,
    owner: Value,
    property: Name,
    is_many_to_many: bool,
    is_eager: bool,
    /// A new row in it is saved with its owner.
    is_saved_along: bool,
    /// The database deletes its owner with the row in it.
    is_deleted_along: bool,
    /// The options of `JoinTable`, on the side that has it.
    join: Option<Value>,
    site: Site,
}

pub fn install(kit: &mut Kit) {
    kit.on("Described", |cx, call| {
        cx.state::<RefCell<Schemas>>().borrow_mut().described.push(call.clone());
        None
    });
    kit.at(Phase::Finish, |cx| {
        let described = cx.state::<RefCell<Schemas>>().borrow().described.clone();
        let classes = cx.classes().into_iter().filter(|it| decorator(cx, it, "Entity").is_some());
        let classes = classes.map(|it| (it.site(), Value::Class(it)));
        for (site, entity) in classes.chain(described.into_iter().map(|it| (it.site(), Value::Term(it)))) {
            define(cx, &entity, site);
        }
    });
}

/// The entity that a class, an instance, a schema or a name stands for. A name that no entity has is a table's.
pub fn target(cx: &Cx, given: &Value) -> Value {
    let is_entity = |class: &Rc<Class>| ["Entity", "Child", "View"].iter().any(|it| decorator(cx, class, it).is_some());
    let one = |given: &Value| match given {
        Value::Text(name) => {
            let class = cx.classes().into_iter().find(|it| Some(it.short_name()) == name.as_str() && is_entity(it));
            let is_named =
                |it: &&Rc<Term>| it.arguments().at(0).and_then(|it| it.get("name")).is_some_and(|it| it.same(given));
            let described = cx.state::<RefCell<Schemas>>().borrow().described.iter().find(is_named).cloned();
            class.map(Value::Class).or(described.map(Value::Term)).unwrap_or(given.clone())
        }
        Value::Term(_) if cx.typed(given, "Described").is_some() => given.clone(),
        _ => given.class().filter(|it| is_entity(it)).cloned().map(Value::Class).unwrap_or_default(),
    };
    let all: Vec<Value> = given.flatten().iter().map(one).filter(|it| !matches!(it, Value::Unknown)).collect();
    Value::either(all)
}

/// Reads the relations that `['a', 'a.b']` or `{a: {b: true}}` names.
pub fn read_relations(cx: &Cx, entity: &Value, wanted: &Value, depth: u32) {
    for wanted in wanted.flatten().iter().filter(|it| it.id().is_none() || !cx.nests_too_deeply(depth)) {
        if let Some(path) = wanted.as_str() {
            path.split('.').try_fold(entity.clone(), |entity, property| read_relation(cx, &entity, property));
        }
        for (property, inner) in
            entries(wanted).into_iter().filter(|(_, it)| it.as_text().is_none() && it.truth() != Some(false))
        {
            read_relation(cx, entity, &property).inspect(|related| read_relations(cx, related, &inner, depth + 1));
        }
    }
}

pub fn read_eager(cx: &Cx, entity: &Value) {
    relations(cx, entity, None).iter().filter(|it| it.is_eager).for_each(|it| it.read(cx));
}

/// Writes the related rows that are given to `save` with an entity's own.
pub fn save_along(cx: &Cx, entity: &Value, rows: &Value) {
    let is_given =
        |it: &Relation| rows.flatten().iter().any(|row| row.get(&it.property).is_some_and(|it| !it.is_null()));
    let related = relations(cx, entity, None).into_iter().filter(|it| it.is_saved_along && is_given(it));
    let related: Vec<_> = related.map(|it| it.target).collect();
    cx.cascades(entity, |it| if it.same(entity) { related.clone() } else { Vec::new() });
}

/// Writes the rows that the database deletes with an entity's.
pub fn delete_along(cx: &Cx, entity: &Value) {
    #[derive(Default)]
    struct Dependents(std::cell::OnceCell<Vec<Relation>>);
    let state = cx.state::<Dependents>();
    if state.0.get().is_none() {
        let entities = cx.classes().into_iter().filter(|it| decorator(cx, it, "Entity").is_some());
        let all = entities.flat_map(|it| relations(cx, &Value::Class(it), None));
        state.0.set(all.filter(|it| it.is_deleted_along).collect()).ok();
    }
    let all = state.0.get().into_iter().flatten();
    cx.cascades(entity, |parent| all.clone().filter(|it| it.target.same(parent)).map(|it| it.owner.clone()).collect());
}

/// Reads a relation, and returns the entity at its other end.
pub fn read_relation(cx: &Cx, entity: &Value, property: &str) -> Option<Value> {
    let relation = relations(cx, entity, Some(property)).pop()?;
    relation.read(cx);
    Some(relation.target)
}

pub fn relations(cx: &Cx, entity: &Value, only: Option<&str>) -> Vec<Relation> {
    let is_wanted = |name: Name| only.is_none_or(|only| name == only);
    let lazy = |it: &Value| {
        target(cx, &if it.as_function().is_some() { cx.call(it, Arguments::default()) } else { it.clone() })
    };
    let is_eager = |options: &Value| options.get("eager").is_some_and(|it| it.as_bool() == Some(true));
    let cascades = |options: &Value| options.get("cascade").is_some_and(|it| it.truth() != Some(false));
    let is_deleted = |options: &Value| options.get("onDelete").is_some_and(|it| it.as_str() == Some("CASCADE"));
    let mut found = Vec::new();
    for class in entity.class().map(|it| cx.ancestry(it)).unwrap_or_default() {
        for field in class.syntax().fields.iter().filter(|it| is_wanted(it.name)) {
            let decorators = cx.field_decorators(&class, field);
            let Some(declared) = cx.of_type(&decorators, cx.type_named("Relation")).pop() else { continue };
            let join = cx.of_type(&decorators, cx.type_named("JoinTable")).pop();
            found.push(Relation {
                target: declared.arguments().at(0).map(lazy).unwrap_or_default(),
                owner: entity.clone(),
                property: field.name,
                is_many_to_many: declared.name() == "ManyToMany",
                is_eager: declared.arguments().values().any(is_eager),
                is_saved_along: declared.arguments().values().any(cascades),
                is_deleted_along: (declared.name() == "ManyToOne"
                    || !cx.of_type(&decorators, cx.type_named("JoinColumn")).is_empty())
                    && declared.arguments().values().any(is_deleted),
                site: join.as_ref().map_or(declared.site(), |it| it.site()),
                join: join.map(|it| it.arguments().at(0).cloned().unwrap_or(Value::Null)),
            });
        }
    }
    let described = entity.as_term().and_then(|it| Some((it.site(), it.arguments().at(0)?.get("relations")?)));
    if let Some((site, declared)) = described {
        found.extend(entries(&declared).into_iter().filter(|it| is_wanted(it.0)).map(|(property, options)| Relation {
            target: options.get("target").as_ref().map(lazy).unwrap_or_default(),
            owner: entity.clone(),
            property,
            is_many_to_many: options.get("type").is_some_and(|it| it.as_str() == Some("many-to-many")),
            is_eager: is_eager(&options),
            is_saved_along: cascades(&options),
            is_deleted_along: is_deleted(&options),
            join: options.get("joinTable"),
            site,
        }));
    }
    found
}

impl Relation {
    fn read(&self, cx: &Cx) {
        cx.access(Verb::Reads, &self.target);
        self.link(cx).into_iter().for_each(|join| cx.access_table(Verb::Reads, join));
    }

    /// The join table of a many-to-many relation, whichever side declares it.
    pub fn link(&self, cx: &Cx) -> Option<Table> {
        if self.join.is_some() || !self.is_many_to_many {
            return self.join_table(cx);
        }
        let others = relations(cx, &self.target, None);
        let back: Vec<_> = others.iter().filter(|it| it.join.is_some() && it.target.same(&self.owner)).collect();
        if let [only] = back[..] { only.join_table(cx) } else { None }
    }

    fn join_table(&self, cx: &Cx) -> Option<Table> {
        let options = self.join.as_ref().filter(|_| self.is_many_to_many)?;
        naming::join_table(cx, (&self.owner, &self.target), self.property, options)
    }
}

fn define(cx: &Cx, entity: &Value, site: Site) {
    cx.defines(entity, site);
    for relation in relations(cx, entity, None) {
        relation.join_table(cx).into_iter().for_each(|table| cx.defines_table(table, relation.site, None));
    }
    let tree = entity.class().and_then(|it| decorator(cx, it, "Tree"));
    let tree = tree.filter(|it| it.arguments().at(0).and_then(Value::as_str) == Some("closure-table"));
    let Some(tree) = tree else { return };
    let table = naming::closure_table(cx, entity, tree.arguments().at(1).unwrap_or(&Value::Null));
    table.into_iter().for_each(|table| cx.defines_table(table, tree.site(), None));
}

pub fn decorator(cx: &Cx, class: &Rc<Class>, kind: &'static str) -> Option<Rc<Term>> {
    cx.of_type(&cx.class_decorators(class), cx.type_named(kind)).pop()
}
