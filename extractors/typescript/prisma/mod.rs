//! Prisma: tables come from the schema files, and a client has a member for each model.

mod nested;

use std::cell::{Cell, OnceCell};

use cr_formats::prisma::{self, JoinTable, Model, Schema, Url};
use cr_formats::sql::Column;

use cr_rules::prelude::*;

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
    /// Stands for the connection that its datasource describes.
    handle: Value,
    /// Each with the names of its models.
    files: Vec<(FileId, Vec<String>)>,
}

/// The calls that are given an address: those of drivers' adapters, and of clients that override the datasource's.
#[derive(Default)]
struct Addressed(Vec<(Rc<Term>, Value)>);

pub fn install(kit: &mut Kit) {
    kit.on("Adapter", |cx, call| {
        // One that cannot be followed is mostly taken from the address, where it is looked for next.
        let schema = call.arguments().at(1).and_then(|options| options.get("schema")).filter(|it| !it.is_vague());
        let settings = [("connection".into(), call.arguments().at(0)?.clone())].into_iter();
        let settings = cx.dictionary(settings.chain(schema.map(|schema| ("searchPath".into(), schema))));
        cx.state::<RefCell<Addressed>>().borrow_mut().0.push((call.clone(), settings));
        None
    });
    kit.on("Made", |cx, call| {
        let options = call.arguments().at(0)?;
        let of_datasources = || super::entries(&options.get("datasources")?).first()?.1.get("url");
        let url = options.get("datasourceUrl").or_else(of_datasources)?;
        cx.state::<RefCell<Addressed>>().borrow_mut().0.push((call.clone(), url));
        None
    });
    kit.at(Phase::Start, |cx| {
        for source in sources(cx).get().into_iter().flatten() {
            source.files.iter().filter(|(file, _)| cx.owns(*file)).for_each(|it| define(cx, source, it));
        }
    });
    kit.at(Phase::Finish, |cx| {
        let sources = sources(cx);
        let used: Vec<_> = sources.get().into_iter().flatten().filter(|source| source.is_used.get()).collect();
        for source in &used {
            connect(cx, source);
        }
        // SQL text names no model, so only the client tells its schema.
        if let ([only], 0 | 1) = (&used[..], cx.state::<RefCell<Addressed>>().borrow().0.len()) {
            for package in ["@prisma/client", "nestjs-prisma", "unread"] {
                cx.works_through(&Value::Term(cx.import(package.into())), &only.handle);
            }
        }
    });
    kit.on_database(&format!("Delegate.{{{READS}}}()"), |cx, call| query(cx, call, Verb::Reads));
    kit.on_database(&format!("Delegate.{{{WRITES}}}()"), |cx, call| query(cx, call, Verb::Writes));
}

fn query(cx: &Cx, call: &Rc<Term>, verb: Verb) -> Option<Value> {
    let (key, sources) = (call.receiver()?.name(), sources(cx));
    let is_keyed = |model: &&Model| model.name.get(1..) == key.get(1..) && model.name.eq_ignore_ascii_case(&key);
    let having = sources.get()?.iter().filter_map(|source| Some((source, source.schema.models.iter().find(is_keyed)?)));
    let mut found: Vec<_> = having.collect();
    let is_own = |source: &Source| source.files.iter().any(|(file, _)| cx.owns(*file));
    for is_preferred in [&is_own as &dyn Fn(&Source) -> bool, &|source| generates(cx, source, call)] {
        if found.len() > 1 && found.iter().any(|(source, _)| is_preferred(source)) {
            found.retain(|(source, _)| is_preferred(source));
        }
    }
    let Some(&(source, model)) = found.first() else {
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
    let rivals = || found.iter().skip(1).filter(|(source, _)| is_own(source));
    let differs = rivals().any(|(_, other)| (other.table(), &other.schema) != (model.table(), &model.schema));
    let table =
        source.table(model).doubted_by(differs.then_some("which of several schemas the client is generated from"));
    let is_open = rivals().any(|(other, _)| other.schema.url != source.schema.url);
    cx.access_table(verb, table.on(is_open.then_some(Value::Unknown)));
    if call.name().starts_with("delete") {
        walk.cascade(model);
    }
    walk.arguments(model, call.arguments().at(0).unwrap_or(&Value::Null), 0);
    Some(Value::Unknown)
}

fn define(cx: &Cx, source: &Source, (file, models): &(FileId, Vec<String>)) {
    for model in models.iter().filter_map(|name| source.schema.model(name)) {
        let scalars = model.fields.iter().filter(|field| source.schema.model(&field.kind).is_none());
        let columns =
            scalars.map(|it| Column { name: it.map.clone().unwrap_or(it.name.clone()), kind: it.kind.clone() });
        for field in model.fields.iter().filter(|field| source.schema.model(&field.kind).is_none()) {
            let (rows, column) = (Rows::Table(source.table(model).into()), field.map.as_ref().unwrap_or(&field.name));
            cx.maps_column(rows, Name::from(&field.name), Name::from(column), Site { file: *file, line: field.line });
        }
        cx.defines_table(
            Table { columns: columns.collect(), ..source.table(model) },
            Site { file: *file, line: model.line },
            None,
        );
    }
    for join in source.joins.iter().filter(|join| models.contains(&join.models[0])) {
        cx.defines_table(source.join_table(join), Site { file: *file, line: join.line }, None);
    }
}

/// Whether the file that makes the client imports what a generator of this schema writes.
fn generates(cx: &Cx, source: &Source, call: &Rc<Term>) -> bool {
    let made = cx.nearest(call, cx.type_named("Made")).and_then(|made| cx.project().summary(made.site().file));
    let is_output = |imported: &Name| match &source.schema.outputs[..] {
        [] => imported.starts_with("@prisma/client"),
        outputs => outputs.iter().any(|output| imported.split('/').any(|part| part == paths::file_name(output))),
    };
    made.is_some_and(|summary| summary.dependencies.iter().any(is_output))
}

/// Since Prisma 7 the address is given to a driver's adapter, and the schema only names the kind of database.
fn connect(cx: &Cx, source: &Source) -> Option<()> {
    let (file, _) = source.files.first()?;
    let line = cx.project().read(*file)?.lines().position(|line| line.starts_with("datasource")).unwrap_or(0) + 1;
    let open = |handle: &Value, settings: Value, site: Site| {
        let technology = source.schema.provider.as_deref().and_then(|provider| {
            Some(cx.apply("connections::technology", [Value::text(provider)])?.as_str()?.to_owned())
        });
        cx.through(handle, || cx.connects(Connection { technology, settings, site: Some(site), name: None }));
    };
    let (addressed, site) =
        (cx.state::<RefCell<Addressed>>().borrow().0.clone(), Site { file: *file, line: line as u32 });
    match &source.schema.url {
        Some(Url::Env(name)) => open(&source.handle, Text::env(name).into(), site),
        Some(Url::Literal(url)) => open(&source.handle, Value::text(url), site),
        None if addressed.is_empty() => open(&source.handle, Value::Unknown, site),
        None => {}
    }
    let is_only = source.schema.url.is_none() && addressed.iter().all(|(call, _)| call.site() == addressed[0].0.site());
    // An address that cannot be followed is mostly the datasource's own, with some parameters added.
    let is_known =
        |settings: &Value| cx.address(settings).is_some_and(|it| it.as_text().is_none_or(|it| !it.is_unknown()));
    for (call, settings) in addressed.iter().filter(|(_, settings)| source.schema.url.is_none() || is_known(settings)) {
        let handle = Value::Term(call.clone());
        open(&handle, settings.clone(), if is_only { site } else { call.site() });
        cx.works_through(&source.handle, if is_only { &handle } else { &Value::Unknown });
    }
    Some(())
}

impl Source {
    fn table(&self, model: &Model) -> Table {
        self.named(model.table(), model.schema.as_deref())
    }

    fn join_table(&self, join: &JoinTable) -> Table {
        self.named(&join.name, join.schema.as_deref())
    }

    fn named(&self, name: &str, schema: Option<&str>) -> Table {
        Table::named(Value::text(name)).in_schema(schema.map(Value::text).as_ref()).on(Some(self.handle.clone()))
    }
}

/// The repository's schemas, the unit's own first and then the nearest.
fn sources(cx: &Cx) -> Rc<OnceCell<Vec<Source>>> {
    let sources = cx.state::<OnceCell<Vec<Source>>>();
    sources.get_or_init(|| {
        let project = cx.project();
        let files = project.files_with_extension("prisma");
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
                    handle: cx.wrap(Value::Null, Default::default()),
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
