//! The tables of entities and of their many-to-many associations.

use cr_formats::yaml::Node;

use super::listeners::{self, Subject};
use super::mapping::{Association, Link, Mapping, StatedTable, entities, entity, lineage};
use crate::machinery::prelude::*;
use crate::php::callables::{own_class, service_method, short_name, table_written};
use crate::php::symfony::config::{setting, settings};

#[derive(Clone, Default)]
enum Strategy {
    #[default]
    Default,
    Underscore {
        splits_after_digits: bool,
    },
    Own(Rc<Class>),
}

/// The strategy that the program hands to Doctrine's configuration.
#[derive(Default)]
struct Configured(RefCell<Option<Strategy>>);

pub fn install(kit: &mut Kit) {
    kit.on(r"Doctrine\ORM\Mapping\UnderscoreNamingStrategy()", |cx, call| {
        let splits_after_digits = call.arguments().at(1).and_then(Value::as_bool) != Some(false);
        cx.state::<Configured>().0.borrow_mut().get_or_insert(Strategy::Underscore { splits_after_digits });
        None
    });
    kit.names_tables(|cx, value| Some(entity_table(cx, &entity(cx, value)?)));
    kit.at(Phase::Finish, |cx| {
        for mapping in entities(cx).iter().filter(|mapping| cx.owns(mapping.site.file)) {
            let model = mapping.subject(cx).class().map(|class| Symbol::of_class(class));
            cx.defines_table(entity_table(cx, mapping), mapping.site, model);
            // An association of a parent entity is that entity's.
            let own = lineage(cx, mapping).into_iter().take_while(|it| !it.is_entity || it.class == mapping.class);
            for association in
                own.flat_map(|it| it.associations.clone()).filter(|it| matches!(it.link, Link::JoinTable(_)))
            {
                join_table(cx, mapping, &association)
                    .inspect(|table| cx.defines_table(table.clone(), association.site, None));
            }
        }
    });
}

/// An entity's association of that name, with the entity that it belongs to.
pub fn association(cx: &Cx, mapping: &Rc<Mapping>, field: &str) -> Option<(Rc<Mapping>, Association)> {
    let mut owner = mapping.clone();
    lineage(cx, mapping).into_iter().find_map(|ancestor| {
        if ancestor.is_entity {
            owner = ancestor.clone();
        }
        Some((owner.clone(), ancestor.associations.iter().find(|it| it.field == field)?.clone()))
    })
}

pub fn join_table(cx: &Cx, owner: &Rc<Mapping>, given: &Association) -> Option<Table> {
    let stated = match &given.link {
        Link::ForeignKey => return None,
        Link::JoinTable(stated) => stated,
        Link::InverseOf(field) => {
            let (owner, owning) = association(cx, &entity(cx, &Value::text(given.target?))?, field)?;
            return matches!(owning.link, Link::JoinTable(_)).then(|| join_table(cx, &owner, &owning))?;
        }
    };
    let named = table(stated, || {
        let (strategy, Some(target)) = (strategy(cx), given.target) else { return Value::Unknown };
        strategy.ask(cx, "joinTableName", &[owner.class, target, given.field]).unwrap_or_else(|| {
            let (source, target) = (strategy.table_name(cx, owner.class), strategy.table_name(cx, target));
            let joined = source.as_str().zip(target.as_str()).map(|(source, target)| format!("{source}_{target}"));
            joined.map(|name| Value::text(name.to_lowercase())).unwrap_or_default()
        })
    });
    Some(listeners::rename(cx, owner.class, named, Subject::JoinTable))
}

fn entity_table(cx: &Cx, mapping: &Rc<Mapping>) -> Table {
    let root = lineage(cx, mapping).into_iter().rfind(|it| it.is_entity && it.is_single_table);
    let stored = root.as_ref().unwrap_or(mapping);
    let named = table(&stored.table, || strategy(cx).table_name(cx, stored.class));
    listeners::rename(cx, stored.class, named, Subject::Entity)
}

fn table(stated: &StatedTable, implied: impl FnOnce() -> Value) -> Table {
    let name = stated.name.clone().unwrap_or_else(implied);
    table_written(&name).in_schema(stated.schema.as_ref())
}

fn strategy(cx: &Cx) -> Strategy {
    let of_managers = settings(cx, &["doctrine", "orm", "entity_managers"]);
    let of_manager =
        of_managers.iter().flat_map(|(_, it)| it.entries()).find_map(|(_, it)| it.get("naming_strategy").cloned());
    let configured = setting(cx, &["doctrine", "orm", "naming_strategy"]).or(of_manager);
    let Some(service) = configured.as_ref().and_then(Node::as_str) else {
        return cx.state::<Configured>().0.borrow().clone().or_else(|| in_xml_configuration(cx)).unwrap_or_default();
    };
    let class = setting(cx, &["services", service, "class"]);
    let name = class.as_ref().and_then(Node::as_str).unwrap_or(service);
    own_class(cx, &Value::text(name)).map_or_else(|| Strategy::named(name), Strategy::Own)
}

/// A package's configuration in XML names the same services as YAML does.
fn in_xml_configuration(cx: &Cx) -> Option<Strategy> {
    let files = cx.glob(&paths::join(&cx.unit().base, "config/packages/doctrine.xml"));
    let text = cx.project().read(*files.first()?)?;
    let (_, rest) = text.split_once("doctrine.orm.naming_strategy.")?;
    Some(Strategy::named(rest.split(['\'', '"']).next()?))
}

impl Strategy {
    fn named(service: &str) -> Self {
        match service.to_lowercase().contains("underscore") {
            true => Self::Underscore { splits_after_digits: !service.ends_with("underscore") },
            false => Self::Default,
        }
    }

    fn table_name(&self, cx: &Cx, class: Name) -> Value {
        let name = short_name(&class);
        match self {
            Self::Default => Value::text(name),
            Self::Underscore { splits_after_digits } => Value::text(underscore(name, *splits_after_digits)),
            Self::Own(own) => self.ask(cx, "classToTableName", &[class]).unwrap_or_else(|| {
                let base = cx.bases(own).iter().find_map(|base| base.as_term()?.imported());
                Self::named(&base.unwrap_or_default()).table_name(cx, class)
            }),
        }
    }

    fn ask(&self, cx: &Cx, method: &str, names: &[Name]) -> Option<Value> {
        let Self::Own(class) = self else { return None };
        Some(cx.call(&service_method(cx, class, method)?, Arguments::of(names.iter().map(Value::text))))
    }
}

/// A capital starts a word only after a small letter, so `APIKey` is `apikey`.
fn underscore(name: &str, splits_after_digits: bool) -> String {
    let (mut written, mut ends_word) = (String::new(), false);
    for letter in name.chars() {
        if ends_word && letter.is_ascii_uppercase() {
            written.push('_');
        }
        written.push(letter.to_ascii_lowercase());
        ends_word = letter.is_ascii_lowercase() || splits_after_digits && letter.is_ascii_digit();
    }
    written
}
