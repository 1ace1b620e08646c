//! The methods by which schema builders change tables. All libraries call them the same.

use cr_rules::prelude::*;

/// Applies a call such as `createTable('plants')`. A schema may have been chosen earlier in the chain.
pub fn by_builder(cx: &Cx, call: &Rc<Term>) -> Option<Value> {
    let schema = call.chain().find(|it| it.is_call() && it.name() == "withSchema").and_then(|it| it.arguments().at(0));
    // Sequelize takes it among the last options, after the columns, of which one may be called so too.
    let among_options = call.arguments().positional.last().and_then(|options| options.get("schema"));
    let is_sequelize = cx.nearest(call, cx.type_named("sequelize::Interface")).is_some();
    let has_options = call.arguments().positional.len() > 1 + usize::from(call.name() != "dropTable");
    let schema = schema.or(among_options.as_ref().filter(|_| is_sequelize && has_options));
    let table = |position: usize| Some(table_of(call.arguments().at(position)?).in_schema(schema));
    let given = call.arguments();
    let column =
        |position: usize| cx.column_names(given.at(position).iter().flat_map(|it| it.flatten()).map(|it| name_of(&it)));
    let change = match call.name().as_str() {
        "createTable" | "createTableIfNotExists" | "createTableLike" => Change::Create(table(0)?),
        "dropTable" | "dropTableIfExists" => Change::Drop(table(0)?),
        "renameTable" => Change::Rename { from: table(0)?, to: table(1)? },
        "addColumn" | "addColumns" => Change::add_columns(table(0)?, given.at(1).into_iter().flat_map(columns_in)),
        "dropColumn" | "dropColumns" | "removeColumn" => Change::drop_columns(table(0)?, column(1)),
        "renameColumn" => Change::rename_column(table(0)?, column(1).pop()?, column(2).pop()?),
        "changeColumn" if !is_sequelize => {
            let (from, to) = (column(1).pop()?, column(2).pop()?);
            Some(Change::rename_column(table(0)?, from.clone(), to.clone())).filter(|_| from != to)?
        }
        _ => return None,
    };
    cx.change(change, call.site());
    if call.name() == "createTable" {
        let keys = given.at(1).filter(|_| is_sequelize).map(super::entries).unwrap_or_default();
        let names = keys.iter().map(|(key, it)| it.get("field").and_then(|it| it.to_key()).unwrap_or(*key).to_string());
        let listed = described(given.at(0)?).get("columns").as_ref().map(columns_in).unwrap_or_default();
        cx.change(Change::add_columns(table(0)?, names.chain(listed)), call.site());
    }
    None
}

/// A name, or an object that describes a table, as in `{tableName, schema}` and `new Table({name})`.
pub fn table_of(given: &Value) -> Table {
    let described = described(given);
    let name = described.get("name").or_else(|| described.get("tableName")).unwrap_or(given.clone());
    let table = name.as_text().map_or(Table::named(name.clone()), Table::written);
    table.in_schema(described.get("schema").as_ref())
}

fn described(given: &Value) -> &Value {
    given.as_term().and_then(|it| it.arguments().at(0)).unwrap_or(given)
}

/// A name, or that in `new TableColumn({name})`.
fn name_of(column: &Value) -> Value {
    described(column).get("name").unwrap_or(column.clone())
}

fn columns_in(given: &Value) -> Vec<String> {
    given.flatten().iter().filter_map(|it| Some(name_of(it).as_str()?.to_owned())).collect()
}
