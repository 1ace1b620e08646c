//! MyBatis: the statements in XML that the methods of a mapper stand for.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use cr_formats::sql::mybatis::{self, Mapper, Statement};
use cr_formats::sql::{self, Effect};
use cr_resolve::Part;
use cr_rules::prelude::*;

type ByNamespace = BTreeMap<String, Vec<(FileId, OnceCell<Option<Mapper>>)>>;

/// The mapper files of the whole repository. Each is parsed when it is first needed.
#[derive(Default)]
struct Mappers(OnceCell<ByNamespace>);

pub fn install(kit: &mut Kit) {
    kit.function("mapped", |cx, given| {
        let method = given.first()?.as_function()?;
        let class = method.receiver().and_then(Value::class).or(method.class())?;
        let is_run = |owner: &Rc<Class>| {
            let package = cx.project().package_of(owner.site().file).map(|it| format!("{it}.")).unwrap_or_default();
            run(cx, &(package + owner.short_name()), &method.name().unwrap_or_default(), owner.site().file)
        };
        cx.ancestry(class).iter().any(is_run).then_some(Value::Bool(true))
    });
    kit.function("named", |cx, given| {
        let (namespace, id) = given.first()?.as_str()?.rsplit_once('.')?;
        run(cx, namespace, id, cx.site().file).then_some(Value::Bool(true))
    });
    kit.function("annotated", |_, given| {
        let mapper = given.first()?.as_str().and_then(Mapper::of_annotation);
        Some(as_value(mapper.and_then(|it| it.forms(it.statements.first()?, &|_| None))))
    });
    kit.at(Phase::Loaded, define);
}

impl Mappers {
    fn all(&self, cx: &Cx) -> &ByNamespace {
        self.0.get_or_init(|| {
            let mut all = BTreeMap::<_, Vec<_>>::new();
            for file in
                cx.project().files_with_extension("xml").filter(|it| !cx.project().path(*it).ends_with("pom.xml"))
            {
                if let Some(namespace) = mybatis::namespace(&cx.project().read(file).unwrap_or_default()) {
                    all.entry(namespace.to_owned()).or_default().push((file, OnceCell::new()));
                }
            }
            all
        })
    }

    /// Those of a namespace that lie nearest to a file. Modules that know nothing of each other may share one.
    fn near(&self, cx: &Cx, namespace: &str, near: FileId) -> Vec<(FileId, &Mapper)> {
        let (project, files) = (cx.project(), self.all(cx).get(namespace).map_or(&[][..], Vec::as_slice));
        let closeness = |file: FileId| match project.unit_of(file) == project.unit_of(near) {
            true => usize::MAX,
            false => paths::shared_depth(project.path(file), project.path(near)),
        };
        let best = files.iter().map(|(file, _)| closeness(*file)).max();
        let read = |file: FileId| {
            let malformed =
                |line: &u32| project.note_malformed(file, *line, "its XML is malformed, or nests too deeply");
            Mapper::read(&project.read(file)?).inspect_err(malformed).ok()
        };
        let nearest = files.iter().filter(|(file, _)| Some(closeness(*file)) == best);
        nearest.filter_map(|(file, mapper)| Some((*file, mapper.get_or_init(|| read(*file)).as_ref()?))).collect()
    }

    fn forms(&self, cx: &Cx, (file, mapper): (FileId, &Mapper), statement: &Statement) -> Option<Vec<String>> {
        mapper.forms(statement, &|namespace| self.near(cx, namespace, file).first().map(|it| it.1))
    }
}

/// Whether there is such a statement.
fn run(cx: &Cx, namespace: &str, id: &str, near: FileId) -> bool {
    let (mappers, mut is_found) = (cx.state::<Mappers>(), false);
    for found in mappers.near(cx, namespace, near) {
        for statement in found.1.statements.iter().filter(|it| it.id == id) {
            cx.sql(&as_value(mappers.forms(cx, found, statement)));
            is_found = true;
        }
    }
    is_found
}

/// A mapper is the model of the tables that it writes, also where nothing calls it. What it only reads may be a view.
fn define(cx: &Cx) {
    let is_own_xml =
        |file: &FileId| paths::extension(cx.project().path(*file)) == "xml" && Some(*file) != cx.unit().manifest;
    let mappers = cx.state::<Mappers>();
    for file in cx.unit().files.iter().copied().filter(is_own_xml) {
        let text = cx.project().read(file).unwrap_or_default();
        let near = mybatis::namespace(&text).map(|it| mappers.near(cx, it, file)).unwrap_or_default();
        let Some(found) = near.into_iter().find(|it| it.0 == file) else { continue };
        let mut defined = Vec::new();
        for statement in &found.1.statements {
            let site = Site { file, line: statement.line };
            for script in mappers.forms(cx, found, statement).iter().flatten().map(|it| sql::read(it)) {
                for effect in script.statements.iter().flat_map(|it| &it.effects) {
                    if matches!(effect, Effect::Write(_)) && !defined.contains(effect) {
                        table_of(effect.table()).into_iter().for_each(|it| cx.defines_table(it, site, None));
                        defined.push(effect.clone());
                    }
                }
                for columns in script.columns.chunk_by(|a, b| a.0 == b.0) {
                    let rows = Vec::from_iter(table_of(&columns[0].0).map(|it| Rows::Table(it.into())));
                    cx.uses_columns(&rows, &Vec::from_iter(columns.iter().map(|it| (None, Name::from(&it.1)))), site);
                }
            }
        }
    }
}

fn table_of(name: &sql::TableName) -> Option<Table> {
    let is_known = [&name.name].into_iter().chain(&name.schema).all(|it| !it.contains(sql::HOLE));
    let schema = name.schema.as_deref().map(Text::from);
    is_known.then(|| Table { schema, is_in_sql: true, ..Table::named(Value::text(&name.name)) })
}

fn as_value(forms: Option<Vec<String>>) -> Value {
    let with_holes = |form: String| {
        let parts = form
            .split(sql::HOLE)
            .flat_map(|it| [Part::Unknown { name: "parameter".into(), default: None }, Part::Literal(it.into())]);
        Value::from(Text::from_parts(parts.skip(1)))
    };
    forms.map_or(Value::Unknown, |it| Value::either(it.into_iter().map(with_holes)))
}
