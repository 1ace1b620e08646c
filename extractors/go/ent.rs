//! ent. Its generated package says which tables and edges there are. The methods of its builders are not followed, as
//! they lead through hooks and interceptors: each is taken for a call on a library value that knows its entity.

use cr_formats::inflect::singular;
use cr_formats::sql::Column;
use cr_rules::column_names::{Named, in_value};
use cr_rules::prelude::*;
use rustc_hash::FxHashMap;

/// What the generated types of an entity add to its name. A row adds nothing.
const ENDINGS: &str =
    "Client Query Select GroupBy Create CreateBulk Update UpdateOne Delete DeleteOne UpsertOne UpsertBulk";

struct Entity {
    row: Rc<Class>,
    query: Rc<Class>,
    /// The package with its constants.
    constants: Value,
}

/// By the id of each generated class that was asked about.
#[derive(Default)]
struct Entities(RefCell<FxHashMap<u64, Option<Rc<Entity>>>>);

pub fn install(kit: &mut Kit) {
    kit.on_attribute(|cx, member| {
        let entity = entity_of(cx, member.class).filter(|_| !member.is_assigned)?;
        let is_row = entity.row.id() == member.class.id();
        let is_builder = !is_row || member.name == "Update" || member.name.starts_with("Query");
        let method = cx.find_method(member.class, &member.name).filter(|_| is_builder)?;
        cx.project().is_generated_code(method.site().file).then(|| cx.member(&entity.builder(cx), member.name))
    });
    kit.on("Builder.*()", |cx, call| {
        let entity = entity_of(cx, call.owner()?.class()?)?;
        entity.build(cx, call)
    });
    kit.names_tables(|cx, value| {
        let entity = entity_of(cx, value.class()?)?;
        let columns = entity.columns(cx).into_iter().map(|name| Column { name: name.to_string(), kind: String::new() });
        Some(Table { columns: columns.collect(), ..Table::named(entity.constant(cx, "Table")?) })
    });
    kit.function("isGenerated", |cx, given| {
        let name = given.first()?.class()?.name();
        cx.classes().iter().any(|it| it.name() == name && entity_of(cx, it).is_some()).then_some(Value::Bool(true))
    });
    kit.at(Phase::Finish, |cx| {
        let classes = cx.classes();
        for class in &classes {
            let Some(entity) = entity_of(cx, class).filter(|it| it.row.id() == class.id()) else { continue };
            let schema =
                classes.iter().find(|it| it.name() == class.name() && cx.inherits(it, cx.type_named("Schema")));
            entity.define(cx, schema.unwrap_or(class).site());
        }
    });
}

fn entity_of(cx: &Cx, class: &Rc<Class>) -> Option<Rc<Entity>> {
    let file = Some(class.site().file).filter(|it| cx.project().is_generated_code(*it))?;
    let entities = cx.state::<Entities>();
    if let Some(known) = entities.0.borrow().get(&class.id()) {
        return known.clone();
    }
    let named = |name: &str| cx.member(&Value::Module(cx.module(file)), name.into()).class().cloned();
    let with_name = |name: &str| {
        let (row, query) = (named(name)?, named(&format!("{name}Client")).and(named(&format!("{name}Query")))?);
        let imports = &cx.project().summary(query.site().file)?.dependencies;
        imports.iter().find(|it| it.starts_with("entgo.io/ent"))?;
        let own = imports.iter().find(|it| {
            paths::file_name(it) == name.to_lowercase() && it.contains('/') && !it.starts_with("entgo.io/")
        })?;
        Some(Rc::new(Entity { constants: cx.import_module(query.site().file, own), row, query }))
    };
    let mut names = [""].into_iter().chain(ENDINGS.split(' ')).filter_map(|it| class.short_name().strip_suffix(it));
    let entity = names.find_map(with_name);
    entities.0.borrow_mut().insert(class.id(), entity.clone());
    entity
}

impl Entity {
    fn model(&self) -> Value {
        Value::Class(self.row.clone())
    }

    fn builder(&self, cx: &Cx) -> Value {
        cx.wrap(self.model(), cx.type_named("Builder"))
    }

    fn constant(&self, cx: &Cx, name: &str) -> Option<Value> {
        Some(cx.member(&self.constants, name.into())).filter(|it| it.as_text().is_some())
    }

    fn columns(&self, cx: &Cx) -> Vec<Name> {
        let listed = ["Columns", "ForeignKeys"].map(|it| cx.member(&self.constants, it.into()));
        Value::flatten_all(&listed).iter().filter_map(Value::as_str).map(Name::from).collect()
    }

    fn edges(&self) -> impl Iterator<Item = &'static str> {
        self.query.own_methods().into_iter().filter_map(|it| it.name()?.as_str().strip_prefix("Query"))
    }

    fn target(&self, cx: &Cx, edge: &str) -> Option<Rc<Entity>> {
        let method = cx.find_method(&self.query, &format!("Query{edge}"))?;
        entity_of(cx, cx.evaluate_beside(&method, method.syntax().returns.as_ref()?).class()?)
    }

    /// The one with the foreign key, or the join table.
    fn table_of_edge(&self, cx: &Cx, edge: &str) -> Option<Table> {
        self.constant(cx, &format!("{edge}Table")).map(Table::named)
    }

    fn define(&self, cx: &Cx, site: Site) {
        cx.defines(&self.model(), site);
        let source = cx.project().read(site.file).unwrap_or_default();
        for field in &self.row.syntax().fields {
            let Some(column) = self.constant(cx, &format!("Field{}", field.name)).and_then(|it| it.to_key()) else {
                continue;
            };
            let line = source.lines().zip(1..).find(|(line, _)| line.contains(&format!("(\"{column}\"")));
            cx.maps_column(
                Rows::Model(self.model()),
                field.name,
                column,
                line.map_or(site, |(_, line)| Site { line, ..site }),
            );
        }
        // Only an edge of many to many has a key of its own.
        let joined = self.edges().filter_map(|edge| {
            Some((edge, cx.member(&self.constants, format!("{edge}PrimaryKey").as_str().into())))
                .filter(|it| it.1.is_list())
        });
        for (edge, keys) in joined {
            let columns = Vec::from_iter(
                keys.flatten()
                    .iter()
                    .filter_map(Value::as_str)
                    .map(|it| Column { name: it.to_owned(), kind: String::new() }),
            );
            self.table_of_edge(cx, edge)
                .into_iter()
                .for_each(|it| cx.defines_table(Table { columns: columns.clone(), ..it }, site, None));
        }
    }

    fn build(&self, cx: &Cx, call: &Rc<Term>) -> Option<Value> {
        let (name, given) = (call.name().as_str(), call.arguments());
        let after = |starts: &[&str]| starts.iter().find_map(|it| name.strip_prefix(it));
        let uses = |names: &[Named]| cx.uses_columns(&[Rows::Model(self.model())], names, call.site());
        match name.strip_suffix('X').unwrap_or(name) {
            "Query" => cx.access(Verb::Reads, &self.model()),
            "Create" | "CreateBulk" | "MapCreateBulk" | "Update" | "UpdateOne" | "UpdateOneID" | "Delete"
            | "DeleteOne" | "DeleteOneID" => {
                cx.access(Verb::Writes, &self.model());
            }
            "Get" => {
                cx.access(Verb::Reads, &self.model());
                return Some(cx.instance_of(&self.model()));
            }
            "Save" if call.chain().any(|it| it.name().ends_with("CreateBulk")) => {
                return Some(cx.list_of(cx.instance_of(&self.model())));
            }
            "Save" | "Only" | "First" => return Some(cx.instance_of(&self.model())),
            "All" => return Some(cx.list_of(cx.instance_of(&self.model()))),
            "Select" | "GroupBy" => uses(&Vec::from_iter(given.values().flat_map(in_value))),
            "Where" | "Order" => uses(&Vec::from_iter(given.values().flat_map(|it| in_predicate(it, 0)))),
            _ if let Some(edge) = after(&["Query", "WithNamed", "With"]) => {
                let target = self.target(cx, edge)?;
                let tables =
                    self.table_of_edge(cx, edge).into_iter().chain(target.constant(cx, "Table").map(Table::named));
                tables.for_each(|it| cx.access_table(Verb::Reads, it));
                let options = given.values().filter(|it| it.as_function().is_some());
                options.for_each(|it| drop(cx.call(it, Arguments::of([target.builder(cx)]))));
                return name.starts_with("Query").then(|| target.builder(cx));
            }
            _ if let Some(subject) = after(&["SetNillable", "Set", "Add", "Append", "Clear", "Remove"]) => {
                uses(&Vec::from_iter(self.row.own_field(subject).map(|it| (None, it.name))));
                let stem = subject.strip_suffix("IDs").or(subject.strip_suffix("ID")).unwrap_or(subject);
                let edge = self.edges().find(|it| *it == stem || subject.ends_with("IDs") && singular(it) == stem)?;
                cx.access_table(Verb::Writes, self.table_of_edge(cx, edge)?);
            }
            _ => {}
        }
        None
    }
}

/// The columns in `sql.FieldEQ("name", …)`, which is what a generated predicate gives, and in what combines those.
fn in_predicate(predicate: &Value, depth: u32) -> Vec<Named> {
    let of_call = |call: &Rc<Term>| match call.name().contains("Field") && call.is_call() {
        true => call.arguments().at(0).map(in_value).unwrap_or_default(),
        false => call.arguments().values().flat_map(|it| in_predicate(it, depth + 1)).collect(),
    };
    let given = predicate.flatten().into_iter().filter(|_| depth < 6);
    given.filter_map(|it| Some(it.as_term()?.chain().flat_map(of_call).collect::<Vec<_>>())).flatten().collect()
}
