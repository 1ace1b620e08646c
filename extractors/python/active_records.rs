//! How Peewee, Tortoise, MongoEngine and Beanie name the table of a model. Their packs hold the queries.

use heck::ToSnakeCase;

use super::objects::{inherited_option, inner_option, is_true, own_value};
use crate::machinery::prelude::*;

type Naming = fn(&Cx, &Rc<Class>) -> Option<Table>;

pub fn peewee(kit: &mut Kit) {
    install(kit, |cx, class| {
        let declared = ["table_name", "db_table"].iter().find_map(|key| inner_option(cx, class, "Meta", key));
        if declared.is_none() && is_only_a_base(cx, class) {
            return None;
        }
        let by_function = || {
            let function = inherited_option(cx, class, "Meta", "table_function")?;
            Some(cx.call(&function, Arguments::of([Value::Class(class.clone())])))
        };
        let is_legacy = inherited_option(cx, class, "Meta", "legacy_table_names").is_none_or(|it| is_true(Some(it)));
        let usual = if is_legacy { class.short_name().to_lowercase() } else { class.short_name().to_snake_case() };
        let table = Table::named(declared.or_else(by_function).unwrap_or(Value::text(usual)));
        Some(table.in_schema(inherited_option(cx, class, "Meta", "schema").as_ref()))
    });
}

pub fn tortoise(kit: &mut Kit) {
    install(kit, tortoise_table);
    kit.at(Phase::Finish, |cx| {
        let models = models(cx);
        for class in &models {
            for field in &class.syntax().fields {
                let name =
                    own_value(cx, class, &field.name).and_then(|it| tortoise_join_table(cx, &models, class, &it));
                name.inspect(|name| cx.defines(name, Site { line: field.line, ..class.site() }));
            }
        }
    });
}

pub fn mongoengine(kit: &mut Kit) {
    install(kit, |cx, class| {
        let option = |class: &Rc<Class>, key: &str| own_value(cx, class, "meta")?.get(key);
        let is_stored = |it: &Rc<Class>| cx.inherits(it, cx.type_named("Model")) && !is_true(option(it, "abstract"));
        // A subclass is kept in the collection of its parent.
        let root = cx.ancestry(class).into_iter().rfind(is_stored).filter(|_| is_stored(class))?;
        let letters = root.short_name().chars().flat_map(|it| it.is_uppercase().then_some('_').into_iter().chain([it]));
        let usual = letters.collect::<String>().trim_matches('_').to_lowercase();
        Some(Table::named(option(&root, "collection").unwrap_or(Value::text(usual))))
    });
}

pub fn beanie(kit: &mut Kit) {
    install(kit, |cx, class| {
        let is_root = |it: &Rc<Class>| is_true(inner_option(cx, it, "Settings", "is_root"));
        let class = cx.ancestry(class).into_iter().find(is_root).unwrap_or(class.clone());
        let declared = ["Settings", "Collection"].iter().find_map(|inner| inherited_option(cx, &class, inner, "name"));
        let is_stored = declared.is_some() || is_root(&class) || !is_only_a_base(cx, &class);
        is_stored.then(|| Table::named(declared.unwrap_or(Value::text(class.short_name()))))
    });
}

fn install(kit: &mut Kit, naming: Naming) {
    kit.names_tables(move |cx, model| naming(cx, model.class().filter(|it| cx.inherits(it, cx.type_named("Model")))?));
    kit.at(Phase::Finish, |cx| models(cx).iter().for_each(|it| cx.defines(&Value::Class(it.clone()), it.site())));
}

fn models(cx: &Cx) -> Vec<Rc<Class>> {
    let is_migration = |it: &Rc<Class>| cx.project().path(it.site().file).split('/').any(|it| it == "migrations");
    cx.classes().into_iter().filter(|it| cx.inherits(it, cx.type_named("Model")) && !is_migration(it)).collect()
}

/// These libraries cannot mark a class as abstract: the program simply never creates its table.
fn is_only_a_base(cx: &Cx, class: &Rc<Class>) -> bool {
    !cx.descendants(class).is_empty()
}

fn tortoise_table(cx: &Cx, class: &Rc<Class>) -> Option<Table> {
    let option = |key: &str| inner_option(cx, class, "Meta", key);
    let name = option("table").unwrap_or(Value::text(class.short_name().to_lowercase()));
    (!is_true(option("abstract"))).then(|| Table::named(name).in_schema(option("schema").as_ref()))
}

fn tortoise_join_table(cx: &Cx, models: &[Rc<Class>], class: &Rc<Class>, field: &Value) -> Option<Value> {
    let field = cx.typed(field, "ToMany")?;
    if let Some(through) = field.arguments().keyword("through") {
        return Some(through.clone());
    }
    let target = field.arguments().at(0)?.as_str()?.rsplit('.').next()?;
    let target = models.iter().find(|it| it.short_name() == target)?;
    let (own, other) = (tortoise_table(cx, class)?.name, tortoise_table(cx, target)?.name);
    Some(cx.concat([(own, "table"), (Value::text("_"), ""), (other, "table")]))
}
