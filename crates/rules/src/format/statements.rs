//! Rules: what they select, and what they state.

use std::collections::BTreeMap;

use cr_formats::route::Syntax;
use cr_graph::claim::BindingKind;
use cr_grounding::FactKind;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Expression, Several};
use crate::routes::Order;

/// A part of a pack that may hold expressions.
pub trait Expressions {
    /// Visits each with the keys that lead to it.
    fn visit<'a>(&'a self, _place: &mut Vec<String>, _visitor: &mut dyn FnMut(&[String], &'a Expression)) {}
}

impl Expressions for Expression {
    fn visit<'a>(&'a self, place: &mut Vec<String>, visitor: &mut dyn FnMut(&[String], &'a Expression)) {
        visitor(place, self);
    }
}

impl<T: Expressions> Expressions for Option<T> {
    fn visit<'a>(&'a self, place: &mut Vec<String>, visitor: &mut dyn FnMut(&[String], &'a Expression)) {
        self.iter().for_each(|it| it.visit(place, visitor));
    }
}

impl<T: Expressions> Expressions for Box<T> {
    fn visit<'a>(&'a self, place: &mut Vec<String>, visitor: &mut dyn FnMut(&[String], &'a Expression)) {
        T::visit(self, place, visitor);
    }
}

macro_rules! without_expressions {
    ($($name:ty),*) => { $(impl Expressions for $name {})* };
}
without_expressions!(bool, String, Vec<String>, Several<String>, Syntax, FactKind, BindingKind, Joining, Phase, Target);
// These have variables of their own, so whoever visits them does it apart.
without_expressions!(Bindings, Several<Rule>);

impl Expressions for Order {}

macro_rules! parts {
    ($($(#[$about:meta])* pub struct $name:ident { $($(#[$note:meta])* $key:ident: $kind:ty,)* })*) => {$(
        $(#[$about])*
        #[derive(Deserialize, JsonSchema)]
        #[serde(deny_unknown_fields)]
        pub struct $name { $($(#[$note])* pub $key: $kind,)* }

        impl Expressions for $name {
            fn visit<'a>(&'a self, place: &mut Vec<String>, visitor: &mut dyn FnMut(&[String], &'a Expression)) {
                $(
                    place.push(stringify!($key).trim_start_matches("r#").to_owned());
                    self.$key.visit(place, visitor);
                    place.pop();
                )*
            }
        }
    )*};
}

/// A plain word is the technology itself. Anything else is an expression.
#[derive(Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(with = "String")]
pub struct Technology(pub Expression);

impl TryFrom<String> for Technology {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let is_word = !text.contains(['(', '$', '|']);
        Expression::try_from(serde_json::Value::from(if is_word { format!("={text}") } else { text })).map(Self)
    }
}

impl Expressions for Technology {
    fn visit<'a>(&'a self, place: &mut Vec<String>, visitor: &mut dyn FnMut(&[String], &'a Expression)) {
        visitor(place, &self.0);
    }
}

pub type Bindings = BTreeMap<String, Expression>;

/// A point in the evaluation of a service.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Phase {
    /// None of the program has been evaluated, even by a pack. The time to stand in for generated classes.
    Declare,
    /// The time to give a framework what it must have when it boots.
    Prepare,
    /// Before any top level has run. PHP's classes exist. The time to boot a framework and to exclude files.
    Start,
    /// Every file's top level has run, and every class exists with its decorators.
    Loaded,
    /// Every function has been evaluated.
    Finish,
}

/// What a decorator stands on.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Target {
    Class,
    Method,
    Field,
    /// One that is no method.
    Function,
}

/// How a client puts its base URL and a relative one together. An absolute URL ignores the base.
#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Joining {
    /// One after the other, with one slash between.
    #[default]
    Append,
    /// As a browser does: a leading slash drops the base's path.
    Resolve,
}

parts! {
    /// A step is a rule that selects nothing.
    pub struct Rule {
        /// The path of what is called.
        call: Option<String>,
        /// The path of a member that is read.
        member: Option<String>,
        /// The path of a decorator, attribute or annotation.
        decorator: Option<String>,
        /// What the decorator must stand on.
        on: Option<Target>,
        /// The path of a class that the program's classes extend, use or implement.
        subclass: Option<String>,
        /// The path of the decorator, type or default of a parameter that a framework fills.
        parameter: Option<String>,
        /// Globs, from the service's folder.
        file: Option<Several<String>>,
        /// Names that such a file exports; `*` for all.
        export: Option<Several<String>>,
        phase: Option<Phase>,

        /// A variable, and the list whose items it takes in turn.
        each: Option<Bindings>,
        r#let: Option<Bindings>,
        /// The rule applies only if this is given, and is not `false`. Of a list, all must be.
        when: Option<Expression>,
        unless: Option<Expression>,
        /// Where its facts stand.
        at: Option<Expression>,
        /// If this text is given, it names something that was not understood, and the rule's facts are only Probable.
        doubted: Option<Expression>,
        /// Evaluated for its effects.
        run: Option<Expression>,
        then: Option<Several<Rule>>,
        r#else: Option<Several<Rule>>,
        returns: Option<Expression>,

        router: Option<Box<RouterRule>>,
        route: Option<Box<RouteRule>>,
        mount: Option<Box<MountRule>>,
        middleware: Option<Box<MiddlewareRule>>,
        resolves: Option<Box<ResolverRule>>,
        defines: Option<Box<TableRule>>,
        reads: Option<Box<TableRule>>,
        writes: Option<Box<TableRule>>,
        columns: Option<Box<ColumnRule>>,
        migrates: Option<Box<MigrationRule>>,
        /// Text that is sent to a database.
        sql: Option<Expression>,
        selects: Option<Box<SelectRule>>,
        declares: Option<Box<MessageRule>>,
        publishes: Option<Box<MessageRule>>,
        listens: Option<Box<MessageRule>>,
        requests: Option<Box<MessageRule>>,
        replies: Option<Box<MessageRule>>,
        binds: Option<Box<BindRule>>,
        calls: Option<Box<CallRule>>,
        queries: Option<Box<QueryRule>>,
        connects: Option<Box<ConnectRule>>,
        spawns: Option<Expression>,
        schedules: Option<Box<ScheduleRule>>,
        options: Option<Box<OptionsRule>>,
        doubts: Option<Box<DoubtRule>>,
        misses: Option<Box<DoubtRule>>,
    }

    /// Says which table a library value or a model stands for.
    pub struct Naming {
        /// A type of library value.
        r#type: Option<String>,
        /// The path of a model's base class.
        subclass: Option<String>,
        /// The path of a decorator on a model's class.
        decorator: Option<String>,
        r#let: Option<Bindings>,
        when: Option<Expression>,
        unless: Option<Expression>,
        name: Expression,
        schema: Option<Expression>,
        /// The connection's name, or a value that works through it.
        connection: Option<Expression>,
        /// Names, or dictionaries with `name` and `type`.
        columns: Option<Expression>,
        doubted: Option<Expression>,
    }

    /// The call makes a router, or gives `of` a new prefix.
    pub struct RouterRule {
        of: Option<Expression>,
        prefix: Option<Expression>,
        /// It serves its routes without being mounted.
        #[serde(default)]
        application: bool,
    }

    pub struct RouteRule {
        /// The pack's one application, if it is left out.
        router: Option<Expression>,
        /// Without one, the handler is a class that serves the verbs it has methods for.
        method: Option<Expression>,
        path: Expression,
        handler: Option<Expression>,
        /// Its own middleware.
        through: Option<Expression>,
        /// The pack's, if it is left out.
        #[schemars(with = "Option<String>")]
        syntax: Option<Syntax>,
        /// The names of parameters that have a default.
        defaults: Option<Expression>,
    }

    pub struct MountRule {
        on: Expression,
        /// Anything in it that is no router is passed over.
        router: Expression,
        prefix: Option<Expression>,
        /// A prefix that is given takes the place of the router's own.
        #[serde(default)]
        replaces: bool,
        /// Only the routes that the router has at that moment are served.
        #[serde(default)]
        copies: bool,
    }

    pub struct MiddlewareRule {
        /// The pack's one application, if it is left out.
        on: Option<Expression>,
        r#use: Option<Expression>,
        /// What is taken out of the chains of the router's routes.
        without: Option<Expression>,
        /// The pack's own word for how it is run.
        kind: Option<Expression>,
        /// The start of the paths that it stands before.
        path: Option<Expression>,
        /// `path` is the whole path.
        #[serde(default)]
        exact: bool,
        #[serde(default)]
        order: Order,
    }

    /// A field of a GraphQL schema's root, or all those of a schema.
    pub struct ResolverRule {
        root: Option<Expression>,
        field: Option<Expression>,
        handler: Option<Expression>,
        /// In SDL.
        schema: Option<Expression>,
    }

    pub struct TableRule {
        /// A model, or a name as in `schema.table as alias`.
        table: Option<Expression>,
        /// A name that is taken as it is, dots and all.
        name: Option<Expression>,
        /// Those of `name`.
        schema: Option<Expression>,
        connection: Option<Expression>,
        /// Of the object store that the pack names as its technology, or else of S3.
        bucket: Option<Expression>,
        /// For `writes`: the rows of the pack's models that the code has changed since it loaded them.
        changed: Option<Expression>,
    }

    /// The columns of a table or model.
    pub struct ColumnRule {
        of: Expression,
        /// The names that the code gives here: texts, or the keys of a dictionary.
        uses: Option<Expression>,
        /// A field of the model.
        maps: Option<Expression>,
        /// That field's column, if it has another name.
        to: Option<Expression>,
    }

    /// A change to the schema. Each name is as in `schema.table`.
    pub struct MigrationRule {
        /// A table, to which `columns` are added. `drops`, `renames` and `to` then name its columns.
        alters: Option<Expression>,
        creates: Option<Expression>,
        drops: Option<Expression>,
        renames: Option<Expression>,
        to: Option<Expression>,
        schema: Option<Expression>,
        connection: Option<Expression>,
        columns: Option<Expression>,
    }

    /// What a library's options make of each name that the pack gives outside SQL text. That name is `table`.
    pub struct Renaming {
        r#let: Option<Bindings>,
        name: Expression,
        /// For a table that has none.
        schema: Option<Expression>,
        doubted: Option<Expression>,
    }

    /// The value stands for another database or schema on the server of its connection.
    pub struct SelectRule {
        of: Option<Expression>,
        database: Option<Expression>,
        schema: Option<Expression>,
        /// A value whose connection it works through.
        through: Option<Expression>,
    }

    /// The key that holds the name says what kind of channel it is. `key` is a routing key within `exchange`.
    pub struct MessageRule {
        queue: Option<Expression>,
        topic: Option<Expression>,
        subject: Option<Expression>,
        stream: Option<Expression>,
        exchange: Option<Expression>,
        key: Option<Expression>,
        /// The type of an exchange that is declared.
        routing: Option<Expression>,
        /// It is declared as an exclusive queue or an internal exchange.
        private: Option<Expression>,
        /// A listener's name is a regular expression, matched from the first character.
        regex: Option<Expression>,
        /// A listener's name is no pattern, though the broker has patterns too.
        literal: Option<Expression>,
        /// What the keys of a queue in Redis start with.
        prefix: Option<Expression>,
        /// The pack's, if these are left out.
        broker: Option<Expression>,
        technology: Option<Technology>,
        handler: Option<Expression>,
        payload: Option<Expression>,
        /// On a queue that many kinds of job share: the name of this one.
        job: Option<Expression>,
        /// Those of a message that is sent to an exchange.
        headers: Option<Expression>,
    }

    pub struct BindRule {
        queue: Expression,
        exchange: Expression,
        key: Option<Expression>,
        /// `exchange`, where that is what `queue` names; `queue-as-key`, where a key that is left out is the queue's name.
        #[serde(default)]
        #[schemars(with = "Option<String>")]
        kind: BindingKind,
        /// If this is given, only some messages pass.
        filter: Option<Expression>,
        /// What a headers exchange compares a message's headers with.
        arguments: Option<Expression>,
        broker: Option<Expression>,
        technology: Option<Technology>,
    }

    pub struct CallRule {
        method: Expression,
        url: Expression,
        base: Option<Expression>,
        /// If it holds a GraphQL document, that is what is called.
        body: Option<Expression>,
        #[serde(default)]
        joining: Joining,
    }

    /// The call sends a GraphQL document.
    pub struct QueryRule {
        document: Expression,
        url: Option<Expression>,
    }

    pub struct ConnectRule {
        /// A URL, options, or a library value made from them: `this` reads the call's own arguments.
        address: Expression,
        /// Where the address is only a host.
        port: Option<Expression>,
        database: Option<Expression>,
        technology: Option<Technology>,
        /// The code's own name for the connection, where there are several.
        name: Option<Expression>,
    }

    pub struct ScheduleRule {
        job: Expression,
        schedule: Expression,
    }

    /// The call's options may hold only the `known` keys.
    pub struct OptionsRule {
        /// The keyword arguments, if it is left out.
        of: Option<Expression>,
        known: Vec<String>,
        #[schemars(with = "String")]
        facts: FactKind,
    }

    /// Something that the pack does not model, and the kind of fact that it bears on.
    pub struct DoubtRule {
        #[schemars(with = "String")]
        facts: FactKind,
        because: String,
    }
}

impl Rule {
    /// How many things it selects.
    pub fn selectors(&self) -> usize {
        let paths = [&self.call, &self.member, &self.decorator, &self.subclass, &self.parameter];
        paths.into_iter().flatten().count() + usize::from(self.file.is_some())
    }

    pub fn steps(&self) -> impl Iterator<Item = &Rule> {
        self.then.iter().chain(&self.r#else).flat_map(|steps| &steps.0)
    }
}
