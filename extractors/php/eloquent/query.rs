//! What a builder or a relation is about. Builders that are about the same are one value, so that a function which is
//! handed one is evaluated once for each table.

use rustc_hash::FxHashMap;

use super::builder::Method;
use super::connections;
use super::naming::{access, is_model};
use crate::php::callables::{attribute_value, is_among, own_class};
use crate::php::laravel::collections::collection;
use cr_rules::prelude::*;

/// The field in which a row keeps what `setConnection` was given.
pub const CHOSEN_CONNECTION: &str = "(connection)";

/// What may follow `where` in the name of a method, and is no column.
const CLAUSES: &str = "In NotIn Not Null NotNull Between NotBetween Like NotLike Date Year Month Day Time Raw Column Key KeyNot \
    Exists NotExists Pivot PivotIn BelongsTo MorphedTo HasMorph JsonContains FullText Any All IntegerInRaw";

#[derive(Clone, Default)]
pub struct Query {
    pub model: Option<Rc<Class>>,
    /// Where it is not the model's. Null if the rows come from a subquery, or no table has been named yet.
    pub table: Option<Value>,
    pub role: Role,
    /// As the code names it, where it is not the model's.
    pub connection: Option<Value>,
}

#[derive(Clone, Default)]
pub enum Role {
    #[default]
    Statement,
    /// Part of another statement, so naming its table is reading it.
    Subquery,
    ToOne,
    ToMany,
    /// A relation by way of this model.
    Through(Value),
    /// A relation by way of this table.
    Pivot(Value),
}

#[derive(Default)]
struct Queries {
    by_term: RefCell<FxHashMap<u64, Query>>,
    by_key: RefCell<FxHashMap<String, Value>>,
}

impl Query {
    pub fn of_model(model: &Rc<Class>) -> Self {
        Self { model: Some(model.clone()), ..Self::default() }
    }

    pub fn blank(role: Role) -> Self {
        Self { model: None, table: Some(Value::Null), role, connection: None }
    }

    /// A query for a part of this one, which runs where this one does.
    pub fn part(&self, cx: &Cx, role: Role) -> Self {
        Self { connection: self.chosen_connection(cx), ..Self::blank(role) }
    }

    pub fn chosen_connection(&self, cx: &Cx) -> Option<Value> {
        self.connection.clone().or_else(|| connections::stated_by_model(cx, self.model.as_ref()?))
    }

    /// The query that a builder, a relation or a model stands for.
    pub fn of(cx: &Cx, value: &Value) -> Option<Self> {
        if let Some(model) = value.class().filter(|class| is_model(cx, class)) {
            let own_table = value.as_object().filter(|it| !it.is_assumed()).and_then(|_| value.get("table"));
            let connection = value.as_object().filter(|it| !it.is_assumed()).and_then(|_| value.get(CHOSEN_CONNECTION));
            return Some(Self { table: own_table, connection, ..Self::of_model(model) });
        }
        let term = cx.typed(value, "Query")?;
        let known = cx.state::<Queries>().by_term.borrow().get(&term.id()).cloned();
        known.or_else(|| {
            let annotated = term.type_arguments().first().and_then(|model| own_class(cx, model));
            let model = annotated.or_else(|| model_of_builder(cx, term.owner()?.class()?));
            Some(Self { model: model.filter(|class| is_model(cx, class)), ..Self::default() })
        })
    }

    pub fn value(&self, cx: &Cx) -> Value {
        let role = match &self.role {
            Role::Through(by) | Role::Pivot(by) => format!("{by:?}"),
            other => format!("{:?}", std::mem::discriminant(other)),
        };
        let key = format!("{:?} {:?} {role} {:?}", self.model.as_ref().map(|it| it.id()), self.table, self.connection);
        let queries = cx.state::<Queries>();
        let mut by_key = queries.by_key.borrow_mut();
        let made = by_key.entry(key).or_insert_with(|| {
            let value = cx.wrap(Value::Null, cx.type_named("Query"));
            queries.by_term.borrow_mut().extend(value.id().map(|id| (id, self.clone())));
            value
        });
        made.clone()
    }

    pub fn read(&self, cx: &Cx) {
        self.access(cx, Verb::Reads, &self.subject());
        if let Role::Through(by) | Role::Pivot(by) = &self.role {
            self.access(cx, Verb::Reads, by);
        }
    }

    pub fn write(&self, cx: &Cx) {
        self.access(cx, Verb::Writes, &self.subject());
    }

    pub fn write_pivot(&self, cx: &Cx) {
        if let Role::Pivot(table) = &self.role {
            self.access(cx, Verb::Writes, table);
        }
    }

    /// Reads or writes a model or a table in this query.
    pub fn access(&self, cx: &Cx, verb: Verb, subject: &Value) {
        let is_own_model = subject.class().zip(self.model.as_ref()).is_some_and(|(a, b)| a.id() == b.id());
        let connection = if is_own_model { self.connection.clone() } else { self.chosen_connection(cx) };
        access(cx, verb, subject, connection.as_ref());
    }

    /// States the columns that a call of one of its methods names.
    pub fn uses_columns_in(&self, cx: &Cx, call: &Term, method: Method) {
        let name = call.name().as_str();
        let mut names = match method {
            Method::Relations | Method::From | Method::Conditional => return,
            Method::ReadRow | Method::ReadRows
                if call.arguments().at(0).is_some_and(Value::is_list) && !name.starts_with("find") =>
            {
                cr_rules::column_names::in_arguments("select", call.arguments())
            }
            _ => cr_rules::column_names::in_call(call),
        };
        // `whereSlug($slug)` compares the column `slug`.
        let dynamic =
            name.strip_prefix("where").filter(|it| names.is_empty() && !it.is_empty() && !is_among(CLAUSES, it));
        names.extend(dynamic.map(|it| (None, Name::from(&heck::AsSnakeCase(it).to_string()))));
        let subject = match (&self.role, method) {
            (Role::Pivot(table), Method::WritePivot) => table.clone(),
            _ => self.subject(),
        };
        if !names.is_empty() {
            let named = |it: Value| match it {
                Value::Text(_) => {
                    Rows::Table(connections::table_on(cx, &it, self.chosen_connection(cx).as_ref()).into())
                }
                model => Rows::Model(model),
            };
            cx.uses_columns(&Vec::from_iter(subject.flatten().into_iter().map(named)), &names, call.site());
        }
    }

    /// One of its results.
    pub fn row(&self, cx: &Cx) -> Value {
        self.model.as_ref().map(|model| cx.assumed_instance(model)).unwrap_or_default()
    }

    pub fn rows(&self, cx: &Cx) -> Value {
        let Some(model) = &self.model else { return Value::Unknown };
        let queries = cx.state::<Queries>();
        let row = self.row(cx);
        let mut by_key = queries.by_key.borrow_mut();
        by_key.entry(format!("rows {}", model.id())).or_insert_with(|| collection(cx, cx.list_of(row))).clone()
    }

    fn subject(&self) -> Value {
        self.table.clone().or(self.model.clone().map(Value::Class)).unwrap_or_default()
    }
}

/// The builder class that a model has in place of Eloquent's.
pub fn custom_builder(cx: &Cx, model: &Rc<Class>) -> Option<Rc<Class>> {
    let Some(factory) = cx.find_method(model, "newEloquentBuilder") else {
        let named =
            attribute_value(cx, model, "eloquent::BuilderAttribute").or_else(|| cx.declared_value(model, "builder"));
        return own_class(cx, &named?);
    };
    cx.call(&Value::Function(factory), Arguments::unknown()).class().cloned()
}

fn model_of_builder(cx: &Cx, builder: &Rc<Class>) -> Option<Rc<Class>> {
    #[derive(Default)]
    struct Users(std::cell::OnceCell<Vec<(u64, Rc<Class>)>>);
    let users = cx.state::<Users>();
    if users.0.get().is_none() {
        let models = cx.classes().into_iter().filter(|class| class.is_concrete() && is_model(cx, class));
        let found = models.filter_map(|model| Some((custom_builder(cx, &model)?.id(), model))).collect();
        users.0.set(found).ok();
    }
    let mut models = users.0.get()?.iter().filter(|(used, _)| *used == builder.id());
    models.next().filter(|_| models.next().is_none()).map(|(_, model)| model.clone())
}
