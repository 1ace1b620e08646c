//! The names of tables and columns. An implicit strategy supplies those that are left out, and a physical strategy then
//! changes all, also those that an annotation states.

use cr_formats::sql::Column;
use cr_rules::prelude::*;

use super::mapping::{Attribute, attributes, element, entity_name, hierarchy, inheritance, is_entity, mark, marks};

/// How deeply embedded classes may nest. They can also hold each other.
const EMBEDDING: u32 = 4;

/// Nothing for a class that is no entity. One without a table has a null name.
pub fn table(cx: &Cx, class: &Rc<Class>) -> Option<Table> {
    let holder = holder(cx, class)?;
    let is_only_a_base = inheritance(cx, class) == "TABLE_PER_CLASS" && !class.is_concrete();
    if is_only_a_base || mark(cx, &holder, "Subselect").is_some() {
        return Some(Table::named(Value::Null));
    }
    let columns = columns(cx, class).into_iter().map(|(_, name, _)| Column { name, kind: String::new() }).collect();
    Some(Table { columns, ..physical(cx, &logical_name(cx, &holder), mark(cx, &holder, "Table").as_ref()) })
}

/// The entity whose table holds the rows of this one.
fn holder(cx: &Cx, class: &Rc<Class>) -> Option<Rc<Class>> {
    let root = hierarchy(cx, class).pop().filter(|_| is_entity(cx, class))?;
    Some(if inheritance(cx, class) == "SINGLE_TABLE" { root } else { class.clone() })
}

fn logical_name(cx: &Cx, holder: &Rc<Class>) -> Value {
    element(mark(cx, holder, "Table").as_ref(), "name").unwrap_or_else(|| entity_name(cx, holder))
}

pub fn secondary_tables(cx: &Cx, entity: &Rc<Class>) -> Vec<Table> {
    let listed =
        element(mark(cx, entity, "SecondaryTables").as_ref(), "value").map(|it| it.flatten()).unwrap_or_default();
    let all = marks(cx, entity).into_iter().chain(listed.iter().filter_map(Value::as_term).cloned());
    let secondary = all.filter(|it| it.name() == "SecondaryTable");
    secondary.filter_map(|it| Some(physical(cx, &element(Some(&it), "name")?, Some(&it)))).collect()
}

/// The join table or collection table of an attribute, from either side of its relation.
pub fn join_table(cx: &Cx, entity: &Rc<Class>, attribute: &Attribute) -> Option<Table> {
    if let Some(other) = attribute.mapped_by() {
        let target = attribute.target.as_ref()?;
        let all = attributes(cx, target);
        let owning = all.iter().find(|it| other.as_str() == Some(&it.name) && it.mapped_by().is_none())?;
        return join_table(cx, target, owning);
    }
    let stated = attribute.mark("JoinTable").or(attribute.mark("CollectionTable"));
    let has_key = attribute.mark("JoinColumn").or(attribute.mark("JoinColumns")).is_some();
    let is_basic = attribute.mark("ElementCollection").is_some();
    if stated.is_none() && (!attribute.is_collection || has_key && attribute.mark("OneToMany").is_some()) {
        return None;
    }
    // What a mapped superclass declares belongs to the topmost entity below it.
    let above = hierarchy(cx, entity).into_iter();
    let owner = above.rev().find(|it| cx.ancestry(it).iter().any(|it| it.id() == attribute.owner.id()))?;
    let implicit = || {
        let table_of = |class: &Rc<Class>| Some(unquoted(&logical_name(cx, &holder(cx, class)?)));
        let (start, end) = match () {
            () if is_basic => (entity_name(cx, &owner), Value::text(attribute.name)),
            () if cx.apply("joinsByAttribute", []).is_some() => (table_of(&owner)?, Value::text(attribute.name)),
            () => (table_of(&owner)?, table_of(attribute.target.as_ref()?)?),
        };
        Some(cx.concat([(start, "table"), (Value::text("_"), ""), (end, "table")]))
    };
    Some(match element(stated, "name") {
        Some(name) => physical(cx, &name, stated),
        None => physical(cx, &implicit().unwrap_or_default(), stated).doubted_by(text_of(cx, "implicitDoubt")),
    })
}

/// Each with its field, and where that is declared.
pub fn columns(cx: &Cx, entity: &Rc<Class>) -> Vec<(Name, String, Site)> {
    let (mut found, is_snake) = (Vec::new(), cx.apply("isSnake", []).is_some());
    let is_in_base = |it: &Attribute| {
        it.owner.id() != entity.id() && hierarchy(cx, entity).len() > 1 && inheritance(cx, entity) == "JOINED"
    };
    let own = attributes(cx, entity);
    own.iter().filter(|it| !is_in_base(it)).for_each(|it| add_columns(cx, it, 0, &mut found));
    found
        .into_iter()
        .map(|(field, name, site)| (field, if is_snake { snake(&name, false) } else { name }, site))
        .collect()
}

fn add_columns(cx: &Cx, attribute: &Attribute, depth: u32, found: &mut Vec<(Name, String, Site)>) {
    let stated = attribute.mark("Column").or(attribute.mark("JoinColumn"));
    let is_elsewhere =
        attribute.is_collection || attribute.mapped_by().is_some() || attribute.mark("JoinTable").is_some();
    if is_elsewhere || element(stated, "table").is_some() || depth > EMBEDDING {
        return;
    }
    if let Some(embedded) = attribute.target.as_ref().filter(|it| mark(cx, it, "Embeddable").is_some()) {
        let listed = element(attribute.mark("AttributeOverrides"), "value").map(|it| it.flatten()).unwrap_or_default();
        let overrides =
            Vec::from_iter(listed.iter().filter_map(Value::as_term).chain(attribute.mark("AttributeOverride")));
        for inner in attributes(cx, embedded).iter() {
            let other = overrides
                .iter()
                .find(|it| element(Some(it), "name").is_some_and(|it| it.as_str() == Some(&inner.name)));
            match other.and_then(|it| element(element(Some(it), "column")?.as_term(), "name")) {
                Some(name) => {
                    found.extend(unquoted(&name).as_str().map(|it| (inner.name, it.to_owned(), attribute.site)))
                }
                None => add_columns(cx, inner, depth + 1, found),
            }
        }
        return;
    }
    let name = match (element(stated, "name"), attribute.relation().and(attribute.target.as_ref())) {
        (Some(name), _) => unquoted(&name).as_str().map(str::to_owned),
        (None, Some(target)) => {
            let others = attributes(cx, target);
            let key = others.iter().find(|it| it.mark("Id").is_some());
            let key = key.map(|it| {
                element(it.mark("Column"), "name").map_or(it.name.to_string(), |it| it.to_text("").literal())
            });
            Some(format!("{}_{}", attribute.name, key.as_deref().unwrap_or("id")))
        }
        (None, None) => Some(attribute.name.to_string()),
    };
    found.extend(name.map(|name| (attribute.name, name, attribute.site)));
}

/// `stated` is the annotation that may give its schema.
pub fn physical(cx: &Cx, logical: &Value, stated: Option<&Rc<Term>>) -> Table {
    let (plain, is_snake) = (unquoted(logical), cx.apply("isSnake", []).is_some());
    let written = plain.to_text("table").literal();
    let is_changed = snake(&written, true) != written.to_lowercase();
    let doubt = match () {
        () if is_snake && is_changed && !plain.same(logical) => {
            Some("a quoted name, which Hibernate 7 leaves as it is".to_owned())
        }
        () if is_snake && snake(&written, true) != snake(&written, false) => {
            Some("a digit beside a capital, where versions of Hibernate differ".to_owned())
        }
        () => text_of(cx, "physicalDoubt").or_else(|| text_of(cx, "snakeDoubt").filter(|_| is_changed)),
    };
    let changed = |name: &Value| match name.as_text() {
        Some(text) if is_snake => text.map_literals(&|it, _, _| snake(it, true)).into(),
        Some(_) => name.clone(),
        None => Value::Unknown,
    };
    let name = plain.map(changed);
    let table =
        name.as_text().filter(|it| it.literal().contains('.')).map_or(Table::named(name.clone()), Table::written);
    let schema =
        element(stated, "schema").map(|it| unquoted(&it).map(changed)).or_else(|| cx.apply("defaultSchema", []));
    table.in_schema(schema.as_ref()).doubted_by(doubt)
}

fn text_of(cx: &Cx, function: &str) -> Option<String> {
    Some(cx.apply(function, [])?.as_str()?.to_owned())
}

fn unquoted(name: &Value) -> Value {
    match name.as_str() {
        Some(text) if text.contains(['"', '`', '[']) => Value::text(text.replace(['"', '`', '[', ']'], "")),
        _ => name.clone(),
    }
}

/// `CamelCaseToUnderscoresNamingStrategy`. Its later versions take digits for lower-case letters.
fn snake(name: &str, takes_digits: bool) -> String {
    let letters = Vec::from_iter(name.replace('.', "_").chars());
    let is_small = |it: Option<&char>| it.is_some_and(|it| it.is_lowercase() || takes_digits && it.is_ascii_digit());
    let mut snake = String::new();
    for (at, letter) in letters.iter().enumerate() {
        if at > 0 && letter.is_uppercase() && is_small(letters.get(at - 1)) && is_small(letters.get(at + 1)) {
            snake.push('_');
        }
        snake.extend(letter.to_lowercase());
    }
    snake
}
