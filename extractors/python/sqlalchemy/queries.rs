//! Statements, queries and sessions. The function that builds a statement is the one that reads or writes.

use super::{models, rows};
use crate::python::lazy_reads;
use crate::python::objects::is_element;
use cr_rules::prelude::*;

pub fn install(kit: &mut Kit) {
    let joins = "Query.{join,outerjoin,join_from,select_from,with_entities,add_columns}()";
    let loaders = "Api.{joinedload,selectinload,subqueryload}()";
    for path in ["Api.select()", "Session.query()", joins, loaders] {
        kit.on_database(path, |cx, call| {
            read_arguments(cx, call, call.id());
            None
        });
    }
    kit.on_database("Api.{insert,update,delete}()", |cx, call| write(cx, call.arguments().get(0, "table")?));
    kit.on_database("Session.{bulk_insert_mappings,bulk_update_mappings}()", |cx, call| {
        write(cx, call.arguments().at(0)?)
    });
    kit.on_database("Table.select()", |cx, call| access(cx, Verb::Reads, &Value::Term(call.clone())));
    kit.on_database("Table.{insert,update,delete}()", |cx, call| access(cx, Verb::Writes, &Value::Term(call.clone())));
    kit.on_database("Query.{update,delete}()", |cx, call| {
        let model = selected(cx, call)?;
        lazy_reads::withdraw(cx, call, &model);
        access(cx, Verb::Writes, &model)
    });
    kit.on_database("Session.{add,add_all,merge,delete,bulk_save_objects}()", |cx, call| {
        let given = call.arguments().at(0)?;
        rows::save(cx, given);
        (call.name() == "delete").then(|| rows::cascade(cx, given));
        None
    });
    for path in ["Session.{get,get_one}()", "Flask.get_or_404()"] {
        kit.on_database(path, get);
    }
    kit.on_database(
        "Session.{execute,exec,scalar,scalars,stream,fetch_all,fetch_one,fetch_val,execute_many}()",
        execute,
    );
    kit.on("Query.from_statement()", execute);
    kit.on("Flask.{first_or_404,one_or_404}()", |cx, call| row(cx, call.arguments().at(0)?.as_term()?));
    kit.on("Query.{first,one,one_or_none,get,get_or_404,first_or_404,scalar,scalar_one,scalar_one_or_none}()", row);
    kit.on("Query.{all,fetchall}()", |cx, call| Some(cx.list_of(row(cx, call)?)));
    kit.on("Query.*", |cx, member| is_element(member).then(|| row(cx, member).unwrap_or_default()));
    kit.on("Maker.configure()", |cx, call| {
        cx.works_through(&Value::Term(call.receiver()?.clone()), call.arguments().keyword("bind")?);
        None
    });
    install_untyped(kit);
}

/// Sessions are handed around without annotations. A model or a statement among the arguments gives them away.
fn install_untyped(kit: &mut Kit) {
    kit.on("untyped.query()", |cx, call| {
        let model = call.arguments().positional.iter().flat_map(|it| subjects(cx, it, 0)).next()?;
        let has_rows = call.arguments().at(0)?.class().is_some() && call.arguments().positional.len() == 1;
        let query = query_of(cx, if has_rows { model } else { cx.wrap(model, cx.type_named("Column")) });
        read_arguments(cx, call, query.id()?);
        Some(query)
    });
    kit.on("untyped.get()", |cx, call| {
        let is_model = matches!(call.arguments().at(0)?, Value::Class(class) if models::is_model(cx, class));
        call.arguments().at(1).filter(|_| is_model).and_then(|_| get(cx, call))
    });
    kit.on("untyped.{add,add_all,merge,delete}()", |cx, call| {
        let given = call.arguments().at(0).filter(|_| call.arguments().values().count() == 1)?;
        // A set has an `add` too, but is seldom given a row that has just been made.
        let is_certain = |it: &Rc<cr_resolve::Object>| call.name() != "add" || !it.is_assumed();
        let is_row = |it: &Value| {
            it.as_object().is_some_and(is_certain) && it.class().is_some_and(|it| models::is_model(cx, it))
        };
        given.flatten().iter().any(is_row).then(|| rows::save(cx, given))?
    });
    kit.on("untyped.{execute,exec,scalar,scalars}()", |cx, call| {
        let statement = call.arguments().at(0)?;
        if cx.typed(statement, "Text").is_some() {
            return execute(cx, call);
        }
        let model = selected(cx, &cx.typed(statement, "Query")?)?;
        if call.name() == "scalar" { row(cx, statement.as_term()?) } else { Some(query_of(cx, model)) }
    });
}

pub fn query_of(cx: &Cx, model: Value) -> Value {
    cx.wrap(model, cx.type_named("Related"))
}

fn read_arguments(cx: &Cx, call: &Rc<Term>, query: u64) {
    if let [Value::Class(class)] = &call.arguments().positional[..]
        && call.name() == "query"
        && models::is_model(cx, class)
    {
        return lazy_reads::start(cx, query, &Value::Class(class.clone()));
    }
    let is_join = call.name().contains("join") && call.name() != "join_from";
    for given in call.arguments().positional.iter().take(if is_join { 1 } else { usize::MAX }) {
        access(cx, Verb::Reads, given);
    }
    if matches!(call.name().as_str(), "select" | "query") && matches!(call.arguments().positional[..], [Value::Unknown])
    {
        cx.access(Verb::Reads, &Value::Unknown);
    }
}

fn write(cx: &Cx, target: &Value) -> Option<Value> {
    if matches!(target, Value::Unknown) {
        cx.access(Verb::Writes, target);
    }
    access(cx, Verb::Writes, target)
}

pub fn access(cx: &Cx, verb: Verb, value: &Value) -> Option<Value> {
    subjects(cx, value, 0).iter().for_each(|subject| cx.access(verb, subject));
    None
}

/// The models and tables in an expression, such as `func.count(Book.id)`.
fn subjects(cx: &Cx, value: &Value, depth: u32) -> Vec<Value> {
    let within = |value: &Value| match value {
        Value::Term(term) if let Some(table) = cx.nearest(term, cx.type_named("Table")) => {
            vec![Value::Term(table.clone())]
        }
        // A subquery was stated where it was built.
        Value::Term(term) if term.chain().any(|it| cx.has_type(it, cx.type_named("Query"))) => Vec::new(),
        Value::Term(term) if let Some(owner) = term.owner() => subjects(cx, owner, depth + 1),
        Value::Term(term) => {
            let given = term.chain().flat_map(|it| &it.arguments().positional);
            given.flat_map(|it| subjects(cx, it, depth + 1)).collect()
        }
        other => {
            other.class().filter(|class| models::is_model(cx, class)).cloned().map(Value::Class).into_iter().collect()
        }
    };
    let is_followed = |it: &&Value| it.as_term().is_none() || !cx.nests_too_deeply(depth);
    value.flatten().iter().filter(is_followed).flat_map(within).collect()
}

/// The first thing that a query, or the statement behind a result, selects.
fn selected(cx: &Cx, query: &Rc<Term>) -> Option<Value> {
    query.chain().find_map(|term| {
        let first = term.arguments().at(0);
        match (term.step(), term.name().as_str()) {
            (Step::Owner(owner), _) => Some(owner.clone()),
            (Step::Call(_), "select" | "query" | "with_entities" | "with_only_columns") => first.cloned(),
            (Step::Call(_), "execute" | "exec" | "scalars" | "scalar" | "stream" | "stream_scalars" | "paginate") => {
                selected(cx, &cx.typed(first?, "Query")?)
            }
            _ => None,
        }
    })
}

fn row(cx: &Cx, query: &Rc<Term>) -> Option<Value> {
    let model = selected(cx, query)?;
    let classes = model.alternatives().iter().filter_map(Value::class).filter(|class| models::is_model(cx, class));
    crate::python::objects::known(Value::either(classes.map(|class| cx.assumed_instance(class))))
}

fn get(cx: &Cx, call: &Rc<Term>) -> Option<Value> {
    let model = call.arguments().get(0, "entity")?;
    access(cx, Verb::Reads, model);
    row(cx, query_of(cx, model.clone()).as_term()?)
}

fn execute(cx: &Cx, call: &Rc<Term>) -> Option<Value> {
    let statement = call.arguments().get(0, "statement").or(call.arguments().keyword("query"))?;
    // What a statement uses was stated where it was built.
    let steps = statement.alternatives().iter().filter_map(Value::as_term).flat_map(|it| it.chain());
    if let Some(session) = call.receiver().filter(|it| cx.has_type(it, cx.type_named("Session"))) {
        let built = steps.filter(|it| it.is_call() && cx.has_type(it, cx.type_named("Query")));
        built.for_each(|it| cx.works_through(&Value::Term(it.clone()), &Value::Term(session.clone())));
    }
    send_text(cx, statement);
    (call.name() == "scalar").then(|| row(cx, call))?
}

/// Sends the SQL of a string or of `text(…)`.
pub fn send_text(cx: &Cx, statement: &Value) {
    let sql_of = |statement: &Value| match cx.typed(statement, "Text") {
        Some(text) => text.chain().filter(|it| it.name() == "text").find_map(|it| it.arguments().at(0).cloned()),
        None => statement.as_text().map(|_| statement.clone()),
    };
    let forms: Vec<Value> = statement.alternatives().iter().filter_map(sql_of).collect();
    if !forms.is_empty() {
        cx.sql(&Value::either(forms));
    }
}
