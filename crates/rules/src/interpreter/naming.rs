//! A pack's `tables`: which table a library value or a model stands for.

use cr_formats::sql::Column;
use cr_resolve::{Type, Value};

use super::expressions::items_of;
use super::scope::{Run, Scope};
use super::selectors::called_or_not;
use super::steps::UNDECIDED;
use crate::format::{Expression, Naming};
use crate::kit::{Cx, Kit};
use crate::table::Table;

pub fn install(kit: &mut Kit, naming: &'static Naming) {
    let wanted = match (&naming.r#type, &naming.subclass, &naming.decorator) {
        (Some(name), ..) => kit.session.find_type(kit.pack, name),
        (_, Some(path), _) => kit.path(path),
        (.., path) => path.as_ref().map(|path| called_or_not(kit, path)),
    };
    kit.names_tables(move |cx, value| name(cx, naming, &scope_of(cx, naming, wanted, value)?));
}

fn scope_of(cx: &Cx, naming: &Naming, wanted: Option<Type>, value: &Value) -> Option<Scope> {
    if naming.r#type.is_some() {
        let term = cx.nearest(value.as_term()?, wanted?)?;
        return Some(Scope::new(cx, Value::Term(term.clone()), term.site()));
    }
    let class = value.class()?;
    let this = match (&naming.subclass, &naming.decorator) {
        (Some(_), _) => cx.inherits(class, wanted?).then(|| Value::Class(class.clone()))?,
        (_, Some(_)) => Value::Term(cx.of_type(&cx.class_decorators(class), wanted?).into_iter().next()?),
        _ => super::functions::models::is_model(cx, class).then(|| Value::Class(class.clone()))?,
    };
    Some(Scope::new(cx, this, class.site()).with("class", Some(Value::Class(class.clone()))))
}

fn name(cx: &Cx, naming: &'static Naming, scope: &Scope) -> Option<Table> {
    let (run, scope) = (Run::new(cx), &naming.r#let.as_ref().map_or(scope.clone(), |lets| scope.with_lets(lets)));
    let applies = run.applies(&naming.when, &naming.unless, scope);
    if applies == Some(false) {
        return None;
    }
    let name = run.get_naming(Some(&naming.name), scope).unwrap_or_default();
    let table = match name {
        // A model may take the table of another, as a subclass does.
        Value::Class(_) | Value::Object(_) => cx.table_of_other(&name, &scope.this)?,
        Value::Bool(false) => Table::named(Value::Null),
        _ => Table::named(name),
    };
    let table = table.in_schema(run.get_naming(naming.schema.as_ref(), scope).as_ref());
    let columns = run.get(&naming.columns, scope).iter().flat_map(items_of).filter_map(column).collect();
    applies.is_none().then(|| run.undecided());
    let table = Table { columns, ..table }.on(run.get(&naming.connection, scope));
    Some(table.doubted_by(doubt(&run, &naming.doubted, scope)))
}

pub fn rename(cx: &Cx, table: Table) -> Table {
    let Some(renaming) = &cx.pack.renaming else { return table };
    let scope = Scope::new(cx, Value::Null, cx.site()).with("table", Some(table.name.clone()));
    let (run, scope) = (Run::new(cx), &renaming.r#let.as_ref().map_or(scope.clone(), |lets| scope.with_lets(lets)));
    let name = run.get_naming(Some(&renaming.name), scope).filter(|_| !table.name.is_null()).unwrap_or(table.name);
    let schema = run.get_naming(renaming.schema.as_ref(), scope).filter(|_| table.schema.is_none());
    Table { name, ..table }.in_schema(schema.as_ref()).doubted_by(doubt(&run, &renaming.doubted, scope))
}

/// Ask it last, as it tells of the tests that were undecided.
fn doubt(run: &Run, doubted: &'static Option<Expression>, scope: &Scope) -> Option<String> {
    let doubt = run.get(doubted, scope).filter(|it| it.as_bool() != Some(false));
    let doubt = doubt.map(|it| it.as_str().unwrap_or(UNDECIDED).to_owned());
    doubt.or(run.is_undecided.get().then(|| UNDECIDED.to_owned()))
}

pub fn column(given: Value) -> Option<Column> {
    let name = given.get("name").unwrap_or(given.clone()).as_str()?.to_owned();
    Some(Column { name, kind: given.get("type").and_then(|it| Some(it.as_str()?.to_lowercase())).unwrap_or_default() })
}

/// The models whose table is being looked up.
#[derive(Default)]
struct Asking(std::cell::RefCell<Vec<Option<u64>>>);

impl Cx<'_, '_> {
    /// Nothing if that leads back to the model that asks.
    pub(super) fn table_of_other(&self, model: &Value, asking: &Value) -> Option<Table> {
        let state = self.state::<Asking>();
        if state.0.borrow().contains(&model.id()) {
            return None;
        }
        state.0.borrow_mut().push(model.id());
        let table = (!model.same(asking)).then(|| self.table_of(model)).flatten();
        state.0.borrow_mut().pop();
        table
    }
}
