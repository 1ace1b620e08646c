//! The methods of query builders and relations. A table is read or written where the query is run; one that is joined,
//! or named in a subquery, is read where it is named.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashMap;

use super::connections;
use super::query::{Query, Role, custom_builder};
use super::relations;
use crate::php::callables::{elements, own_class, service_method, strings};
use cr_rules::prelude::*;

#[derive(Clone, Copy)]
pub enum Method {
    ReadRow,
    ReadRows,
    ReadValue,
    ReadChunks,
    ReadOrCreate,
    Create,
    Write,
    WritePivot,
    From,
    Join,
    /// Names relations, and may constrain them.
    Relations,
    /// Its closure builds a subquery.
    Subquery,
    Conditional,
    Instantiate,
    Fluent,
    Other,
}

const METHODS: [(Method, &str); 16] = [
    (Method::ReadRow, "first firstOrFail firstOr firstWhere firstOrNew find findOrFail findOr findOrNew findSole sole"),
    (
        Method::ReadRows,
        "get all findMany paginate simplePaginate cursorPaginate fastPaginate jsonPaginate cursor lazy lazyById \
        lazyByIdDesc getResults findWhere findWhereIn findWhereNotIn findByField",
    ),
    (
        Method::ReadValue,
        "count exists doesntExist existsOr doesntExistOr pluck lists value valueOrFail soleValue rawValue sum avg \
        average min max aggregate implode getCountForPagination allRelatedIds",
    ),
    (Method::ReadChunks, "chunk chunkById chunkByIdDesc each eachById chunkMap"),
    (Method::ReadOrCreate, "firstOrCreate"),
    (
        Method::Create,
        "create forceCreate createQuietly forceCreateQuietly createOrFirst updateOrCreate createMany \
        createManyQuietly save saveQuietly saveMany saveManyQuietly",
    ),
    (
        Method::Write,
        "insert insertGetId insertOrIgnore insertUsing insertOrIgnoreUsing update updateFrom updateOrInsert upsert \
        delete deleteWhere forceDelete destroy forceDestroy restore truncate increment decrement incrementEach decrementEach touch",
    ),
    (Method::WritePivot, "attach detach sync syncWithoutDetaching syncWithPivotValues toggle updateExistingPivot"),
    (Method::From, "from fromSub fromRaw"),
    (Method::Join, "join leftJoin rightJoin crossJoin joinWhere leftJoinWhere rightJoinWhere"),
    (
        Method::Relations,
        "with withOnly withCount withSum withAvg withMin withMax withExists withAggregate has orHas doesntHave \
        orDoesntHave whereHas orWhereHas withWhereHas whereDoesntHave orWhereDoesntHave whereRelation orWhereRelation",
    ),
    (
        Method::Subquery,
        "whereExists orWhereExists whereNotExists orWhereNotExists whereIn orWhereIn whereNotIn orWhereNotIn \
        selectSub joinSub leftJoinSub rightJoinSub crossJoinSub joinLateral leftJoinLateral union unionAll",
    ),
    (Method::Conditional, "when unless tap"),
    (Method::Instantiate, "make getModel getRelated newModelInstance"),
    (
        Method::Fluent,
        "query newQuery newModelQuery newQueryWithoutScopes newQueryWithoutRelationships on onWriteConnection select \
        selectRaw addSelect distinct orderBy orderByDesc orderByRaw latest oldest inRandomOrder groupBy having limit take skip \
        offset withTrashed onlyTrashed withoutTrashed withoutGlobalScope withoutGlobalScopes without lockForUpdate sharedLock scopes",
    ),
    (
        Method::Other,
        "toSql toRawSql getBindings getRawBindings qualifyColumn getTable associate dissociate is isNot \
        getForeignKeyName getQualifiedForeignKeyName getMorphType getMorphClass getGrammar",
    ),
];

pub fn install(kit: &mut Kit) {
    kit.on("Query.*()", |cx, call| {
        let query = Query::of(cx, &Value::Term(call.receiver()?.clone()))?;
        Some(apply(cx, &query, call))
    });
    kit.on("Connection.{table,collection}()", |cx, call| {
        let given = call.arguments().get(2, "connection").cloned();
        let query = Query { connection: given.or_else(|| connections::of_chain(cx, call)), ..Query::default() };
        Some(from(cx, &query, call.arguments().get(0, "table").unwrap_or(&Value::Unknown)))
    });
    kit.on("Connection.getTablePrefix()", |cx, call| {
        Some(connections::prefix(cx, connections::of_chain(cx, call).as_ref()).into())
    });
    kit.on("Connection.query()", |cx, call| {
        Some(Query { connection: connections::of_chain(cx, call), ..Query::blank(Role::Statement) }.value(cx))
    });
    kit.on("Connection.transaction()", |cx, call| {
        Some(cx.call(call.arguments().at(0)?, Arguments::of([Value::Term(call.receiver()?.clone())])))
    });
    kit.on(r"Spatie\QueryBuilder\QueryBuilder.for()", |cx, call| {
        Some(Query::of(cx, &cx.as_named_class(call.arguments().at(0)?))?.value(cx))
    });
    kit.on("Repository.model", |cx, member| Some(of_repository(cx, member)?.row(cx)));
    kit.on("Repository.*()", |cx, call| Some(apply(cx, &of_repository(cx, call)?, call)));
}

pub fn method_named(name: &str) -> Option<Method> {
    static BY_NAME: LazyLock<FxHashMap<&str, Method>> = LazyLock::new(|| {
        METHODS.iter().flat_map(|(method, names)| names.split_ascii_whitespace().map(|name| (name, *method))).collect()
    });
    let is_clause = name.starts_with("where") || name.starts_with("orWhere");
    BY_NAME.get(name).copied().or(is_clause.then_some(Method::Fluent))
}

pub fn scope(cx: &Cx, model: &Rc<Class>, name: &str) -> Option<Value> {
    let (first, rest) = name.split_at_checked(1)?;
    service_method(cx, model, &format!("scope{}{rest}", first.to_uppercase()))
}

/// The result of a builder's method.
pub fn apply(cx: &Cx, query: &Query, call: &Rc<Term>) -> Value {
    let (name, given) = (call.name(), call.arguments());
    if let Some(result) = query.model.as_ref().and_then(|model| own_method(cx, query, model, call)) {
        return result;
    }
    let method = method_named(&name).unwrap_or(Method::Fluent);
    query.uses_columns_in(cx, call, method);
    let first = given.keyword("table").or(given.values().next()).cloned().unwrap_or_default();
    let pass = |value: Value| {
        let closures = given.values().filter(|it| it.as_function().is_some());
        closures.for_each(|closure| drop(cx.call(closure, Arguments::of([value.clone()]).and_unknown())));
    };
    match method {
        Method::ReadRow | Method::ReadRows | Method::ReadValue | Method::ReadChunks | Method::ReadOrCreate => {
            query.read(cx)
        }
        _ => {}
    }
    match method {
        Method::ReadRow if name.starts_with("find") && first.is_list() => return query.rows(cx),
        Method::ReadRow | Method::Instantiate => return query.row(cx),
        Method::ReadRows => return query.rows(cx),
        Method::ReadValue | Method::Other => return Value::Unknown,
        Method::ReadChunks => {
            pass(if name.starts_with("each") || name == "chunkMap" { query.row(cx) } else { query.rows(cx) });
            return Value::Unknown;
        }
        Method::Create | Method::ReadOrCreate => {
            query.write(cx);
            query.write_pivot(cx);
            return query.row(cx);
        }
        Method::Write => {
            query.write(cx);
            given.values().filter(|_| name.ends_with("Using")).for_each(|source| read_subquery(cx, query, source));
            return Value::Unknown;
        }
        Method::WritePivot => {
            query.write_pivot(cx);
            return Value::Unknown;
        }
        Method::From => return from(cx, query, &first),
        Method::Join => {
            query.access(cx, Verb::Reads, &table_in(cx, query, &first));
            pass(query.part(cx, Role::Subquery).value(cx));
        }
        Method::Relations => relations::read_named(cx, query, call),
        Method::Subquery => given.values().for_each(|part| read_subquery(cx, query, part)),
        Method::Conditional => {
            // The first argument of `when` is its test.
            let closures = given.values().skip(usize::from(name != "tap")).filter(|it| it.as_function().is_some());
            closures.for_each(|closure| drop(cx.call(closure, Arguments::of([query.value(cx), first.clone()]))));
        }
        Method::Fluent => match (name.as_str(), &query.role) {
            ("using", Role::Pivot(table)) => relations::use_pivot_model(cx, &first, table),
            ("newPivotStatement" | "newPivotQuery", Role::Pivot(table)) => {
                return from(cx, &query.part(cx, Role::Statement), table);
            }
            ("getConnection", _) => return connection_of(cx, query),
            ("on", _) if query.model.is_some() && given.values().count() == 1 => {
                return Query { connection: Some(first), ..query.clone() }.value(cx);
            }
            ("scopes", _) => apply_scopes(cx, query, &first),
            _ if first.as_function().is_some() && given.positional.len() == 1 => pass(query.value(cx)),
            _ => given.values().flat_map(elements).for_each(|(_, part)| read_subquery(cx, query, &part)),
        },
    }
    query.value(cx)
}

pub fn connection_of(cx: &Cx, query: &Query) -> Value {
    connections::object(cx, query.chosen_connection(cx).and_then(|it| connections::named(cx, &it)))
}

/// Calls a scope, or a method of the model's own builder.
fn own_method(cx: &Cx, query: &Query, model: &Rc<Class>, call: &Rc<Term>) -> Option<Value> {
    let mut given = call.arguments().clone();
    let is_marked = |method: &Rc<Function>| {
        cx.function_decorators(method)
            .iter()
            .filter_map(Value::as_term)
            .any(|it| it.name().ends_with(r"Attributes\Scope"))
    };
    let marked =
        || cx.find_method(model, &call.name()).filter(is_marked).map(|it| Value::Function(it.bound_to(query.row(cx))));
    if let Some(scope) = scope(cx, model, &call.name()).or_else(marked) {
        given.positional.insert(0, query.value(cx));
        let result = cx.call(&scope, given);
        let is_other = result.class().is_some() || cx.typed(&result, "laravel::Collection").is_some();
        return Some(if is_other { result } else { query.value(cx) });
    }
    // The builder's own call of a method that it overrides is Eloquent's.
    let builder = custom_builder(cx, model)
        .filter(|it| call.owner().and_then(Value::class).is_none_or(|own| own.id() != it.id()))?;
    let result = cx.call(&service_method(cx, &builder, &call.name())?, given);
    Some(if cx.typed(&result, "Query").is_some() { query.value(cx) } else { result })
}

fn apply_scopes(cx: &Cx, query: &Query, names: &Value) {
    for name in strings(names) {
        if let Some(scope) = query.model.as_ref().and_then(|model| scope(cx, model, &name)) {
            cx.call(&scope, Arguments::of([query.value(cx)]).and_unknown());
        }
    }
}

fn from(cx: &Cx, query: &Query, source: &Value) -> Value {
    let query = Query { table: Some(table_in(cx, query, source)), ..query.clone() };
    if matches!(query.role, Role::Subquery) {
        query.read(cx);
    }
    query.value(cx)
}

/// The table that `from` or `join` is given. Null for a subquery, which is read on the way.
fn table_in(cx: &Cx, query: &Query, source: &Value) -> Value {
    cx.note_alias(source);
    source.map(|source| {
        let is_sql = source.as_text().is_some_and(|text| text.literal().contains('('));
        if is_sql || source.as_function().is_some() || cx.typed(source, "Query").is_some() {
            read_subquery(cx, query, source);
            return Value::Null;
        }
        source.clone()
    })
}

fn read_subquery(cx: &Cx, query: &Query, part: &Value) {
    static SELECT: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r"(?is)(^|\()\s*select\s.*\sfrom\s").ok());
    for part in part.alternatives() {
        match part {
            Value::Function(_) => drop(cx.call(part, Arguments::of([query.part(cx, Role::Subquery).value(cx)]))),
            Value::Text(sql) if SELECT.as_ref().is_some_and(|select| select.is_match(&sql.to_string())) => {
                let is_whole = sql.literal().trim_start().to_lowercase().starts_with("select");
                let whole = Text::concat([&Text::from(if is_whole { "" } else { "SELECT " }), sql]);
                cx.through(&connection_of(cx, query), || cx.sql(&whole.into()));
            }
            Value::Term(_) => drop(Query::of(cx, part).inspect(|subquery| subquery.read(cx))),
            _ => {}
        }
    }
}

fn of_repository(cx: &Cx, term: &Rc<Term>) -> Option<Query> {
    let model = cx.call(&service_method(cx, term.owner()?.class()?, "model")?, Arguments::default());
    Some(Query::of_model(&own_class(cx, &model)?))
}
