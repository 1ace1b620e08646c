//! Prisma: tables come from the schema files, and a client has a member for each model.

mod nested;

use std::cell::{Cell, OnceCell};

use cr_formats::prisma::{self, JoinTable, Model, Schema, Url};
use cr_formats::sql::Column;

use crate::machinery::prelude::*;
use crate::typescript::resources::connections;

const READS: &str =
    "findMany,findFirst,findFirstOrThrow,findUnique,findUniqueOrThrow,count,aggregate,groupBy,findRaw,aggregateRaw";
const WRITES: &str =
    "create,createMany,createManyAndReturn,update,updateMany,updateManyAndReturn,upsert,delete,deleteMany";

/// A schema, which may be spread over the files of a folder.
struct Source {
    folder: String,
    schema: Schema,
    joins: Vec<JoinTable>,
    is_used: Cell<bool>,
    /// Each with the names of its models.
    files: Vec<(FileId, Vec<String>)>,
}

/// The settings of the driver's adapter.
#[derive(Default)]
struct Adapter(Value);

pub fn install(kit: &mut Kit) {
    kit.on("Adapter", |cx, call| {
        cx.state::<RefCell<Adapter>>().borrow_mut().0 = call.arguments().at(0)?.clone();
        None
    });
    kit.at(Phase::Start, |cx| {
        for source in sources(cx).get().into_iter().flatten() {
            source.files.iter().filter(|(file, _)| cx.owns(*file)).for_each(|it| define(cx, source, it));
        }
    });
    kit.at(Phase::Finish, |cx| {
        for source in sources(cx).get().into_iter().flatten().filter(|source| source.is_used.get()) {
            connect(cx, source);
        }
    });
    kit.on(&format!("Delegate.{{{READS}}}()"), |cx, call| query(cx, call, Verb::Reads));
    kit.on(&format!("Delegate.{{{WRITES}}}()"), |cx, call| query(cx, call, Verb::Writes));
}

fn query(cx: &Cx, call: &Rc<Term>, verb: Verb) -> Option<Value> {
    let (key, sources) = (call.receiver()?.name(), sources(cx));
    let is_keyed = |model: &&Model| model.name.get(1..) == key.get(1..) && model.name.eq_ignore_ascii_case(&key);
    let found = sources.get()?.iter().find_map(|source| Some((source, source.schema.models.iter().find(is_keyed)?)));
    let Some((source, model)) = found else {
        if !sources.get()?.iter().flat_map(|it| &it.schema.views).any(|view| is_keyed(&view)) {
            cx.access(verb, &Value::Unknown);
        }
        return Some(Value::Unknown);
    };
    // A schema in a folder without scripts has no evaluation of its own.
    let is_unvisited = |file: FileId| {
        let unit = cx.project().unit_of(file).and_then(|unit| cx.project().units().get(unit));
        unit.is_none_or(|unit| unit.files.iter().all(|file| cx.project().summary(*file).is_none()))
    };
    if !source.is_used.replace(true) {
        source.files.iter().filter(|(file, _)| is_unvisited(*file)).for_each(|it| define(cx, source, it));
    }
    let walk = nested::Walk { cx, source };
    cx.access_table(verb, table(model));
    walk.arguments(model, call.arguments().at(0).unwrap_or(&Value::Null), 0);
    Some(Value::Unknown)
}

fn define(cx: &Cx, source: &Source, (file, models): &(FileId, Vec<String>)) {
    for model in models.iter().filter_map(|name| source.schema.model(name)) {
        let scalars = model.fields.iter().filter(|field| source.schema.model(&field.kind).is_none());
        let columns =
            scalars.map(|it| Column { name: it.map.clone().unwrap_or(it.name.clone()), kind: it.kind.clone() });
        cx.defines_table(
            Table { columns: columns.collect(), ..table(model) },
            Site { file: *file, line: model.line },
            None,
        );
    }
    for join in source.joins.iter().filter(|join| models.contains(&join.models[0])) {
        cx.defines_table(join_table(join), Site { file: *file, line: join.line }, None);
    }
}

/// Since Prisma 7 the address is given to a driver's adapter, and the schema only names the kind of database.
fn connect(cx: &Cx, source: &Source) -> Option<()> {
    let settings = match &source.schema.url {
        Some(Url::Env(name)) => Text::env(name).into(),
        Some(Url::Literal(url)) => Value::text(url),
        None => cx.state::<RefCell<Adapter>>().borrow().0.clone(),
    };
    let (file, _) = source.files.first()?;
    let line = cx.project().read(*file)?.lines().position(|line| line.starts_with("datasource")).unwrap_or(0) + 1;
    let technology = source.schema.provider.as_deref().map(connections::technology);
    cx.connects(Connection { technology, settings, site: Some(Site { file: *file, line: line as u32 }), name: None });
    Some(())
}

fn table(model: &Model) -> Table {
    Table::named(Value::text(model.table())).in_schema(model.schema.as_ref().map(Value::text).as_ref())
}

fn join_table(join: &JoinTable) -> Table {
    Table::named(Value::text(&join.name)).in_schema(join.schema.as_ref().map(Value::text).as_ref())
}

/// The repository's schemas, the unit's own first and then the nearest.
fn sources(cx: &Cx) -> Rc<OnceCell<Vec<Source>>> {
    let sources = cx.state::<OnceCell<Vec<Source>>>();
    sources.get_or_init(|| {
        let project = cx.project();
        let files = project.files_under("").filter(|file| paths::extension(project.path(*file)) == "prisma");
        let mut read: Vec<_> =
            files.map(|file| (file, prisma::read(&project.read(file).unwrap_or_default()))).collect();
        read.sort_by_key(|(_, schema)| schema.provider.is_none());
        let mut sources: Vec<Source> = Vec::new();
        for (file, schema) in read {
            let (folder, names) =
                (paths::parent(project.path(file)), schema.models.iter().map(|it| it.name.clone()).collect());
            let whole = sources
                .iter_mut()
                .filter(|it| schema.provider.is_none() && paths::is_under(project.path(file), &it.folder));
            match whole.max_by_key(|it| it.folder.len()) {
                Some(whole) => {
                    whole.schema.merge(schema);
                    whole.files.push((file, names));
                }
                None => sources.push(Source {
                    folder: folder.into(),
                    schema,
                    joins: Vec::new(),
                    is_used: Cell::new(false),
                    files: vec![(file, names)],
                }),
            }
        }
        sources.iter_mut().for_each(|it| it.joins = it.schema.join_tables());
        let distance = |it: &Source| {
            paths::ancestors(&paths::join(&cx.unit().path, "package.json"))
                .position(|above| paths::is_under(&it.folder, above))
        };
        sources
            .sort_by_key(|it| (!it.files.iter().any(|(file, _)| cx.owns(*file)), distance(it).unwrap_or(usize::MAX)));
        sources
    });
    sources
}
