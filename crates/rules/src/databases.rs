//! Which connection a query goes through, and what that connection makes of a table's name.
//!
//! Packs note what they learn of a library value: that it opens a connection, works through another value, or selects
//! a database or schema. The notes are read when the whole program has been evaluated, so their order does not matter.

use std::cell::RefCell;
use std::rc::Rc;

use cr_graph::Template;
use cr_grounding::ExtractorId;
use cr_resolve::{Name, Part, Site, Term, Text, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::kit::{Cx, Kit};
use crate::placement::{Home, Placement, Through, UNKNOWN};
use crate::search_path;
use crate::table::Table;

/// The keys under which a library is handed the connection that it shall work through.
const CONNECTION_KEYS: [&str; 10] =
    ["bind", "binds", "client", "pool", "dialect", "adapter", "con", "connection", "database", "engine"];
/// The databases with tables or collections, each with parts of the names that code and URL schemes give it.
const DATABASES: [(&str, &[&str]); 7] = [
    ("postgres", &["postg", "pgsql"]),
    ("mysql", &["mysql", "maria"]),
    ("sqlite", &["sqlite"]),
    ("mssql", &["mssql", "sqlsrv"]),
    ("oracle", &["oracle"]),
    ("clickhouse", &["clickhouse"]),
    ("mongodb", &["mongo"]),
];
/// PostgreSQL cuts off what is longer, with no more than a notice.
const POSTGRES_NAME_BYTES: usize = 63;

#[derive(Default)]
pub struct Connection {
    /// `postgres`, `mysql`, `sqlite`, `mongodb`, `redis`, `rabbitmq`, `kafka`, …; the pack's if this is nothing. Empty
    /// leaves it to the scheme of the address.
    pub technology: Option<String>,
    /// The code's own name for it, where there are several.
    pub name: Option<String>,
    /// Anything that [`Cx::address`] reads.
    pub settings: Value,
    /// For what a configuration file states. Otherwise it is the current call.
    pub site: Option<Site>,
}

#[derive(Default)]
struct Databases {
    /// The library value whose hook is running.
    current: RefCell<Option<(&'static ExtractorId, Value)>>,
    notes: RefCell<FxHashMap<u64, Notes>>,
    opened: RefCell<Vec<Rc<Opened>>>,
    default_name: RefCell<Option<String>>,
    /// A statement sets the search path of a connection.
    path_is_set_later: RefCell<bool>,
}

#[derive(Clone, Default)]
struct Notes {
    opened: Vec<Rc<Opened>>,
    works_through: Vec<Value>,
    database: Option<Value>,
    schema: Option<Value>,
}

struct Opened {
    name: Option<String>,
    addresses: Vec<Template>,
    /// An entry of [`DATABASES`].
    technology: Option<&'static str>,
    search_path: Option<Value>,
    /// The package whose call opens it.
    library: Option<Name>,
}

/// What the notes say of one value.
#[derive(Default)]
struct Traced {
    opened: Vec<Rc<Opened>>,
    /// Nothing stands for a name that could not be followed.
    names: Vec<Option<String>>,
    /// It is one of several, and nothing tells which.
    is_open: bool,
    /// The package that it comes from, where no connection is found on the way.
    library: Option<Name>,
    database: Option<Value>,
    schema: Option<Value>,
    seen: FxHashSet<u64>,
}

impl Kit<'_> {
    /// As [`Kit::on`], for a call that opens a connection or uses tables through one.
    pub fn on_database(&mut self, path: &str, hook: impl Fn(&Cx, &Rc<Term>) -> Option<Value> + 'static) {
        self.on(path, move |cx, call| cx.through(&Value::Term(call.clone()), || hook(cx, call)));
    }
}

impl Cx<'_, '_> {
    /// Runs `work`. A connection that it states is `handle`'s, and the tables that it uses are reached through `handle`.
    pub fn through<T>(&self, handle: &Value, work: impl FnOnce() -> T) -> T {
        let state = self.state::<Databases>();
        let outer = state.current.replace(Some((self.extractor(), handle.clone())));
        let result = work();
        state.current.replace(outer);
        result
    }

    /// Says that `handle`, and what is reached from it, works through a connection: a value, or a connection's name.
    pub fn works_through(&self, handle: &Value, connection: &Value) {
        self.note(handle, |notes| {
            if !notes.works_through.iter().any(|known| known.same(connection)) {
                notes.works_through.push(connection.clone());
            }
        });
    }

    /// Says that `handle` is for another database on the server of its connection.
    pub fn selects_database(&self, handle: &Value, database: &Value) {
        self.note(handle, |notes| notes.database = Some(database.clone()));
    }

    /// Says that the tables used through `handle` are in this schema, unless they name one. Null selects none.
    pub fn selects_schema(&self, handle: &Value, schema: &Value) {
        self.note(handle, |notes| notes.schema = Some(schema.clone()));
    }

    /// Says which of the named connections is the default one.
    pub fn names_default_connection(&self, name: &str) {
        self.state::<Databases>().default_name.replace(Some(name.to_owned()));
    }

    pub(crate) fn current_handle(&self) -> Option<Value> {
        let current = self.state::<Databases>().current.borrow().clone();
        current.filter(|(extractor, _)| *extractor == self.extractor()).map(|(_, handle)| handle)
    }

    pub(crate) fn note_search_path_statement(&self) {
        self.state::<Databases>().path_is_set_later.replace(true);
    }

    pub(crate) fn note_opened(&self, connection: &Connection, technology: &str, addresses: Vec<Template>) {
        let handle = self.current_handle();
        let address = self.address(&connection.settings).unwrap_or_default();
        let deployed = |text: &Text| self.as_set(text).unwrap_or_else(|| text.by_default().literal());
        let urls: Vec<String> = address.alternatives().iter().filter_map(Value::as_text).map(deployed).collect();
        let scheme = urls.first().and_then(|url| url.split_once(':')).map_or("", |(scheme, _)| scheme);
        let kind = if technology.is_empty() { scheme } else { technology };
        if !is_database(kind) && (!kind.is_empty() || handle.is_none() && connection.site.is_none()) {
            return;
        }
        let technology = database_named(kind);
        let of_call =
            handle.as_ref().and_then(Value::as_term).map(|call| self.dictionary(call.arguments().named.clone()));
        let mut settings = [&connection.settings, &address].into_iter().chain(&of_call);
        let search_path = settings
            .find_map(|it| search_path::within(self, it))
            .filter(|_| technology.is_none_or(|it| it == "postgres"));
        let (name, library) = (connection.name.clone(), handle.as_ref().and_then(|it| self.library_of(it)));
        let opened = Rc::new(Opened { name, addresses, technology, search_path, library });
        let is_same = |it: &Rc<Opened>| {
            it.search_path.is_none()
                && opened.search_path.is_none()
                && (&it.name, &it.addresses, it.technology, it.library)
                    == (&opened.name, &opened.addresses, opened.technology, opened.library)
        };
        let add = |all: &mut Vec<Rc<Opened>>| all.extend((!all.iter().any(is_same)).then(|| opened.clone()));
        handle.inspect(|handle| self.note(handle, |notes| add(&mut notes.opened)));
        // A factory is also evaluated with arguments that nobody passes.
        if !opened.addresses.is_empty() || opened.search_path.is_some() || opened.technology.is_some() {
            add(&mut self.state::<Databases>().opened.borrow_mut());
        }
    }

    /// The text with its variables as the repository sets them, or else by default, if that leaves no hole.
    pub fn as_set(&self, text: &Text) -> Option<String> {
        let part = |part: Part| match &part {
            Part::Literal(text) => Some(text.to_string()),
            Part::Env { name, .. } if let Some(set) = self.setting(name).filter(|set| !set.is_empty()) => Some(set),
            hole => self.as_set(hole.default()?),
        };
        text.parts().map(part).collect()
    }

    /// Finds where a table is that is used through `handle`, and completes its name by what is set there.
    pub(crate) fn place(&self, table: &mut Table, handle: Option<&Value>) -> Placement {
        let mut traced = Traced::default();
        handle.inspect(|handle| self.trace(handle, &mut traced));
        if let Some(own) = table.connection.as_ref().filter(|_| traced.is_empty()) {
            self.trace(own, &mut traced);
            traced.settle_on_one();
        }
        if table.schema.is_none() && !table.is_in_sql {
            *table = table.clone().in_schema(traced.schema.as_ref());
        }
        let (mut opened, own) = (self.candidates(&traced), self.own_technology());
        // A client that is known only by its type is one that its library has opened, or one of its driver's kind.
        if traced.is_empty() {
            let library = traced.library;
            let is_of_library = |it: &Rc<Opened>| library.is_some() && it.library == library;
            let has_library = opened.iter().any(is_of_library);
            opened.retain(|it| !has_library || is_of_library(it));
            if has_library || own.is_some() && opened.iter().all(|it| it.technology == own) {
                traced.opened.clone_from(&opened);
                traced.settle_on_one();
            }
        }
        let mut homes = self.homes(&traced);
        homes.sort();
        homes.dedup();
        let may_be_postgres = |technology: Option<&str>| technology.is_none_or(|it| it == "postgres");
        if !may_be_postgres(own) || !opened.is_empty() && !opened.iter().any(|it| may_be_postgres(it.technology)) {
            return Placement { homes, is_on_search_path: false };
        }
        let is_postgres = !opened.is_empty() && opened.iter().all(|it| it.technology == Some("postgres"));
        shorten(table, own.is_some() || is_postgres);
        let is_on_search_path = table.schema.is_none() && self.follow_search_path(table, &opened);
        Placement { homes, is_on_search_path }
    }

    fn own_technology(&self) -> Option<&'static str> {
        database_named(self.pack.technology.as_deref()?)
    }

    /// The package that a value comes from.
    fn library_of(&self, handle: &Value) -> Option<Name> {
        self.as_library(handle)?.chain().find_map(|step| step.imported())
    }

    fn note(&self, handle: &Value, change: impl FnOnce(&mut Notes)) {
        let Some(id) = handle.id() else { return };
        change(self.state::<Databases>().notes.borrow_mut().entry(id).or_default());
    }

    fn trace(&self, value: &Value, traced: &mut Traced) {
        for value in value.alternatives() {
            match value {
                Value::Null => {}
                Value::Text(name) => traced.names.push(self.as_set(name)),
                Value::Unknown => traced.names.push(None),
                _ if value.id().is_some_and(|id| traced.seen.insert(id)) => self.trace_handle(value, traced),
                _ => {}
            }
        }
    }

    fn trace_handle(&self, handle: &Value, traced: &mut Traced) {
        let (state, term) = (self.state::<Databases>(), self.as_library(handle));
        let classes = handle.class().map(|class| self.ancestry(class)).unwrap_or_default();
        let steps = term.iter().flat_map(|term| term.chain()).map(|step| step.id());
        for id in classes.iter().map(|class| class.id()).chain(steps) {
            let Some(notes) = state.notes.borrow().get(&id).cloned() else { continue };
            traced.database = traced.database.take().or(notes.database);
            traced.schema = traced.schema.take().or(notes.schema);
            if !notes.works_through.is_empty() {
                return notes.works_through.iter().for_each(|other| self.trace(other, traced));
            }
            if !notes.opened.is_empty() {
                return traced.opened.extend(notes.opened);
            }
        }
        traced.library = traced.library.or(self.library_of(handle));
        // `drizzle(pool)`, `sessionmaker(bind=engine)`, `pg_query($link, …)`
        let Some(made) = term.as_ref().and_then(|term| term.chain().filter(|step| step.is_call()).last()) else {
            return;
        };
        let given = made.arguments();
        let options = given.positional.iter().filter_map(Value::as_object).filter(|it| it.class().is_none());
        let entries = options.flat_map(|it| it.entries()).chain(given.named.iter().cloned());
        let keyed = entries.filter(|(key, _)| CONNECTION_KEYS.contains(&key.as_str())).flat_map(|(_, value)| {
            value.as_object().filter(|it| it.class().is_none()).map_or(vec![value.clone()], |it| it.values())
        });
        let mut inner = Traced { seen: std::mem::take(&mut traced.seen), ..Traced::default() };
        for value in given.positional.iter().cloned().chain(keyed) {
            value.alternatives().iter().filter(|it| it.as_term().is_some()).for_each(|it| self.trace(it, &mut inner));
        }
        inner.settle_on_one();
        traced.opened.extend(inner.opened);
        traced.names.extend(inner.names);
        traced.is_open |= inner.is_open;
        (traced.database, traced.seen) = (traced.database.take().or(inner.database), inner.seen);
    }

    fn homes(&self, traced: &Traced) -> Vec<Home> {
        let mut seen = FxHashSet::default();
        let distinct = traced.opened.iter().filter(|it| seen.insert((&it.name, &it.addresses, it.technology)));
        let of_opened = distinct.flat_map(|opened| match &opened.name {
            Some(name) => vec![self.named(name)],
            None if opened.addresses.is_empty() => vec![Through::Any(opened.technology.unwrap_or_default().into())],
            None => opened.addresses.iter().cloned().map(Through::Address).collect(),
        });
        let of_names = traced.names.iter().map(|name| name.as_ref().map_or(Through::Unknown, |name| self.named(name)));
        let mut connections: Vec<Through> = of_opened.chain(of_names).collect();
        let selected = |database: &Value| {
            let name = database.as_text().and_then(|name| self.as_set(name));
            // What is more than a name may be an address, with its credentials.
            name.filter(|it| it.chars().all(|it| it.is_alphanumeric() || "_-".contains(it)))
                .unwrap_or(UNKNOWN.to_owned())
        };
        let database = traced.database.as_ref().map(selected);
        if traced.is_open || connections.is_empty() && database.is_some() {
            connections.push(Through::Any(self.own_technology().unwrap_or_default().into()));
        }
        connections.into_iter().map(|connection| Home { connection, database: database.clone() }).collect()
    }

    fn named(&self, name: &str) -> Through {
        let state = self.state::<Databases>();
        let is_default = state.default_name.borrow().as_deref().unwrap_or("default") == name;
        if is_default { Through::Default(name.to_owned()) } else { Through::Named(name.to_owned()) }
    }

    /// The connections that a use may go through.
    fn candidates(&self, traced: &Traced) -> Vec<Rc<Opened>> {
        let state = self.state::<Databases>();
        let is_meant = |opened: &&Rc<Opened>| {
            let own = opened.name.as_deref().unwrap_or("default");
            let is_named = traced.names.iter().any(|name| name.as_ref().is_none_or(|name| name == own));
            let is_of_kind = match self.own_technology() {
                Some(wanted) => opened.technology.is_none_or(|it| it == wanted),
                None => opened.technology != Some("mongodb"),
            };
            is_named || (traced.is_empty() || traced.is_open) && is_of_kind
        };
        state.opened.borrow().iter().filter(is_meant).chain(&traced.opened).cloned().collect()
    }

    /// Whether it has given the table a schema.
    fn follow_search_path(&self, table: &mut Table, opened: &[Rc<Opened>]) -> bool {
        let schemas = |opened: &Rc<Opened>| opened.search_path.as_ref().map(search_path::schemas).unwrap_or_default();
        let paths: Vec<Vec<Text>> = opened.iter().map(schemas).collect();
        let path = paths.first().cloned().unwrap_or_default();
        let doubt = match &path[..] {
            _ if *self.state::<Databases>().path_is_set_later.borrow() => Some("a statement that sets `search_path`"),
            _ if paths.iter().any(|other| *other != path) => {
                *table = table.clone().doubted("connections with different search paths");
                return false;
            }
            [_, _, ..] => Some("a search path of several schemas"),
            _ => None,
        };
        table.schema = path.into_iter().next();
        table.doubt = table.doubt.take().or(doubt.map(str::to_owned));
        table.schema.is_some()
    }
}

impl Traced {
    fn is_empty(&self) -> bool {
        self.opened.is_empty() && self.names.is_empty() && !self.is_open
    }

    /// Of several connections that are on offer only one is used, and nothing tells which.
    fn settle_on_one(&mut self) {
        self.names.dedup();
        let differ = |pair: &[Rc<Opened>]| (&pair[0].name, &pair[0].addresses) != (&pair[1].name, &pair[1].addresses);
        let has_several = self.opened.windows(2).any(differ);
        self.opened.truncate(1);
        if has_several || self.names.len() + self.opened.len() > 1 {
            self.names.retain(Option::is_none);
            (self.opened, self.is_open) = (Vec::new(), self.names.is_empty());
        }
    }
}

/// `is_certain` if the database is known to be PostgreSQL.
fn shorten(table: &mut Table, is_certain: bool) {
    let Some(name) = table.name.as_str().filter(|name| name.len() > POSTGRES_NAME_BYTES) else { return };
    if is_certain {
        table.name = Value::text(&name[..name.floor_char_boundary(POSTGRES_NAME_BYTES)]);
    } else {
        *table = table.clone().doubted("a name of more than 63 characters, which PostgreSQL would cut");
    }
}

pub fn is_database(technology: &str) -> bool {
    database_named(technology).is_some()
}

fn database_named(written: &str) -> Option<&'static str> {
    DATABASES.iter().find(|(_, parts)| parts.iter().any(|part| written.contains(part))).map(|(name, _)| *name)
}
