//! What the operations of migrations do to the columns and tables of models. Django writes them as plain calls, so they
//! are read without running the file.

use cr_syntax::{Argument, Call, Entry, Expr, Item, Stmt};
use rustc_hash::FxHashMap;

use super::{apps, databases};
use cr_rules::prelude::*;

/// The models so far, by their application's label and their name in lower case.
#[derive(Default)]
pub struct State(FxHashMap<String, Model>);

#[derive(Default)]
struct Model {
    table: Option<String>,
    fields: FxHashMap<String, Stored>,
}

#[derive(Clone, PartialEq)]
enum Stored {
    /// In a column that is named after the field, with this ending.
    Derived(&'static str),
    Named(String),
    JoinTable,
    /// In a model of its own.
    Through,
}

impl State {
    /// Call it for the migrations of an application in their order.
    pub fn replay(&mut self, cx: &Cx, file: FileId) {
        let classes = cx.project().summary(file).into_iter().flat_map(|it| &it.body);
        let fields = classes.filter_map(|it| if let Stmt::Class(class) = it { Some(&class.fields) } else { None });
        let operations = fields.flatten().filter(|it| it.name == "operations").filter_map(|it| it.value.as_ref());
        let (path, label) = (cx.project().path(file), apps::label_of(cx, file));
        for operation in operations.flat_map(items).filter_map(call) {
            for change in self.apply(cx, &label, operation).unwrap_or_default() {
                let site = Site { file, line: operation.line };
                cx.migrate_models(&format!("{label} models"), path, || cx.change(change, site));
            }
        }
    }

    fn apply(&mut self, cx: &Cx, label: &str, operation: &Call) -> Option<Vec<Change>> {
        let given = |position, key| argument(operation, position, key);
        let kind = callee(operation)?.as_str();
        if kind == "SeparateDatabaseAndState" {
            let mut apply = |list: Option<&Expr>| -> Vec<_> {
                let operations = list.into_iter().flat_map(items).filter_map(call);
                operations.filter_map(|it| self.apply(cx, label, it)).flatten().collect()
            };
            let changes = apply(given(0, "database_operations"));
            apply(given(1, "state_operations"));
            return Some(changes);
        }
        let name = ["model_name", "old_name", "name"].iter().find_map(|key| text(given(0, key)?))?;
        let key = format!("{label}_{}", name.to_lowercase());
        let table_of = |model: &Model, key: &str| match &model.table {
            Some(name) => Table::named(Value::text(name)),
            None => databases::shortened(cx, key),
        };
        let model = self.0.entry(key.clone()).or_default();
        let table = table_of(model, &key);
        let renamed = |to: Table| {
            Vec::from_iter((!to.name.same(&table.name)).then(|| Change::Rename { from: table.clone(), to }))
        };
        Some(match kind {
            "CreateModel" => {
                let options = given(2, "options");
                *model =
                    Model { table: option(options, "db_table").and_then(text).map(str::to_owned), ..Model::default() };
                let table = table_of(model, &key);
                let mut changes = vec![Change::Create(table.clone())];
                for field in given(1, "fields").into_iter().flat_map(items) {
                    let [name, field] = items(field).collect::<Vec<_>>()[..] else { continue };
                    changes.extend(text(name).and_then(|name| model.put(&table, name, field)));
                }
                changes
            }
            "DeleteModel" => vec![Change::Drop(table)],
            "RenameModel" => {
                let (new_key, model) =
                    (format!("{label}_{}", text(given(1, "new_name")?)?.to_lowercase()), self.0.remove(&key)?);
                let changes = renamed(table_of(&model, &new_key));
                self.0.insert(new_key, model);
                changes
            }
            "AlterModelTable" => {
                model.table = given(1, "table").and_then(text).map(str::to_owned);
                renamed(table_of(model, &key))
            }
            "AddField" | "AlterField" => {
                Vec::from_iter(model.put(&table, text(given(1, "name")?)?, given(2, "field")?))
            }
            "RemoveField" => {
                let name = text(given(1, "name")?)?;
                Vec::from_iter(change(&table, Some((name, &model.take(name))), None))
            }
            "RenameField" => {
                let (from, to) = (text(given(1, "old_name")?)?, text(given(2, "new_name")?)?);
                let stored = model.take(from);
                model.fields.insert(to.to_owned(), stored.clone());
                Vec::from_iter(change(&table, Some((from, &stored)), Some((to, &stored))))
            }
            _ => return None,
        })
    }
}

impl Model {
    fn put(&mut self, table: &Table, name: &str, field: &Expr) -> Option<Change> {
        let stored = Stored::of(call(field)?);
        let before = self.fields.insert(name.to_owned(), stored.clone());
        change(table, before.as_ref().map(|it| (name, it)), Some((name, &stored)))
    }

    fn take(&mut self, name: &str) -> Stored {
        self.fields.remove(name).unwrap_or(Stored::Derived(""))
    }
}

impl Stored {
    fn of(field: &Call) -> Self {
        let (kind, option) = (callee(field).unwrap_or_default(), |key| argument(field, usize::MAX, key));
        match option("db_column").and_then(text) {
            _ if kind.ends_with("ManyToManyField") && option("through").is_some() => Self::Through,
            _ if kind.ends_with("ManyToManyField") => Self::JoinTable,
            Some(name) => Self::Named(name.to_owned()),
            None if kind.ends_with("ForeignKey") || kind.ends_with("OneToOneField") => Self::Derived("_id"),
            None => Self::Derived(""),
        }
    }

    fn column(&self, field: &str) -> Option<String> {
        match self {
            Self::Derived(ending) => Some(format!("{field}{ending}")),
            Self::Named(name) => Some(name.clone()),
            Self::JoinTable | Self::Through => None,
        }
    }
}

/// The column of a model's field, if the class declares it by a call of some kind of field.
pub fn column_of(field: &cr_syntax::Field) -> Option<String> {
    let made = call(field.value.as_ref()?)?;
    let is_field =
        callee(made).is_some_and(|it| it.ends_with("Field") || it.ends_with("ForeignKey") && it != "GenericForeignKey");
    Stored::of(made).column(&field.name).filter(|_| is_field)
}

/// What happens to the table when a field, by its name and how it is stored, becomes another.
fn change(table: &Table, before: Option<(&str, &Stored)>, after: Option<(&str, &Stored)>) -> Option<Change> {
    let join_table = |field: Option<(&str, &Stored)>| {
        let (name, _) = field.filter(|it| *it.1 == Stored::JoinTable)?;
        Some(Table::named(Value::text(format!("{}_{name}", table.name.as_str()?))))
    };
    let [from, to] = [before, after].map(|field| field.and_then(|(name, stored)| stored.column(name)));
    let table = table.clone();
    Some(match (from, to, join_table(before), join_table(after)) {
        (Some(from), Some(to), ..) if from != to => Change::rename_column(table, from, to),
        (_, Some(column), ..) => Change::add_columns(table, [column]),
        (Some(column), ..) => Change::drop_columns(table, [column]),
        (.., Some(from), Some(to)) if !from.name.same(&to.name) => Change::Rename { from, to },
        (.., Some(to)) => Change::Create(to),
        (.., from, None) => Change::Drop(from?),
    })
}

fn call(expression: &Expr) -> Option<&Call> {
    if let Expr::Call(call) = expression { Some(call) } else { None }
}

fn callee(call: &Call) -> Option<Name> {
    if let Expr::Name(name) | Expr::Member { name, .. } = call.callee { Some(name) } else { None }
}

fn text(expression: &Expr) -> Option<&str> {
    if let Expr::Text(text) = expression { Some(text) } else { None }
}

fn items(list: &Expr) -> impl Iterator<Item = &Expr> {
    let items = if let Expr::List(items) = list { &items[..] } else { &[] };
    items.iter().map(|(Item::One(it) | Item::Spread(it))| it)
}

fn argument<'a>(call: &'a Call, position: usize, key: &str) -> Option<&'a Expr> {
    call.arguments.iter().enumerate().find_map(|(at, argument)| match argument {
        Argument::Positional(value) if at == position => Some(value),
        Argument::Named(name, value) if *name == key => Some(value),
        _ => None,
    })
}

fn option<'a>(options: Option<&'a Expr>, key: &str) -> Option<&'a Expr> {
    let Expr::Object(entries) = options? else { return None };
    entries.iter().find_map(|entry| match entry {
        Entry::Named(name, value) if *name == key => Some(value),
        _ => None,
    })
}
