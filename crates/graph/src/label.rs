//! The kinds of node and edge.

use std::{fmt, str::FromStr};

use cr_grounding::UnknownChoice;
use serde::{Deserialize, Serialize};

/// Defines an enum together with the one spelling of each variant that every output uses.
macro_rules! vocabulary {
    ($(#[$doc:meta])* $name:ident, $what:literal { $($(#[$variant_doc:meta])* $variant:ident = $text:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub enum $name {
            $($(#[$variant_doc])* #[serde(rename = $text)] $variant,)*
        }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            pub const fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)*
                }
            }
        }

        impl FromStr for $name {
            type Err = UnknownChoice;

            fn from_str(text: &str) -> Result<Self, UnknownChoice> {
                let found = Self::ALL.iter().find(|choice| choice.as_str().eq_ignore_ascii_case(text));
                found.copied().ok_or_else(|| UnknownChoice {
                    what: $what,
                    given: text.to_owned(),
                    choices: vec![$($text),*],
                })
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.pad(self.as_str())
            }
        }
    };
}

vocabulary! {
    /// The kind of a node, in the order of listings.
    Label, "label" {
        MessageChannel = "MessageChannel",
        /// A table, collection or bucket.
        DataContainer = "DataContainer",
        /// The connection that a service configures. It leads to a database or a cache.
        Datastore = "Datastore",
        /// A group of endpoints: a service's own API, a contract, or an outside host.
        ApiInterface = "APIInterface",
        ApiEndpoint = "APIEndpoint",
        /// The shape of a payload or row.
        DataStructure = "DataStructure",
        Cache = "Cache",
        Database = "Database",
        /// A spawned command or scheduled job.
        SystemProcess = "SystemProcess",
        MessageBroker = "MessageBroker",
        /// An unconfirmed broker that exists only to be reviewed.
        BrokerCandidate = "BrokerCandidate",
        Repository = "Repository",
        Service = "Service",
        SourceFile = "SourceFile",
        Function = "Function",
        Class = "Class",
        Package = "Package",
        Release = "Release",
        ProjectDirectory = "ProjectDirectory",
        StructuralFile = "StructuralFile",
        Team = "Team",
        TeamAlias = "TeamAlias",
        Library = "Library",
        System = "System",
        Domain = "Domain",
        Link = "Link",
        CiComponent = "CIComponent",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    /// Always shown with a tier, and with one summary row each.
    Inferred,
    /// Always shown with a tier.
    Broker,
    /// Shown with a tier only when flagged or below exact.
    Structural,
}

impl Label {
    pub const fn family(self) -> Family {
        match self {
            Self::MessageChannel
            | Self::DataContainer
            | Self::Datastore
            | Self::ApiInterface
            | Self::ApiEndpoint
            | Self::DataStructure
            | Self::Cache
            | Self::Database
            | Self::SystemProcess => Family::Inferred,
            Self::MessageBroker | Self::BrokerCandidate => Family::Broker,
            _ => Family::Structural,
        }
    }

    /// The nine inferred labels.
    pub fn inferred() -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(|label| label.family() == Family::Inferred)
    }

    /// The `<kind>` of its URNs. Stored graphs depend on these spellings.
    pub const fn urn_kind(self) -> &'static str {
        match self {
            Self::MessageChannel => "channel",
            Self::DataContainer => "table",
            Self::Datastore => "datastore",
            Self::ApiInterface => "interface",
            Self::ApiEndpoint => "endpoint",
            Self::DataStructure => "structure",
            Self::Cache => "cache",
            Self::Database => "database",
            Self::SystemProcess => "process",
            Self::MessageBroker => "broker",
            Self::BrokerCandidate => "broker-candidate",
            Self::Repository => "repository",
            Self::Service => "service",
            Self::SourceFile => "file",
            Self::Function => "function",
            Self::Class => "class",
            Self::Package => "package",
            Self::Release => "release",
            Self::ProjectDirectory => "directory",
            Self::StructuralFile => "structural-file",
            Self::Team => "team",
            Self::TeamAlias => "team-alias",
            Self::Library => "library",
            Self::System => "system",
            Self::Domain => "domain",
            Self::Link => "link",
            Self::CiComponent => "ci-component",
        }
    }
}

vocabulary! {
    /// The kind of an edge. A behavioural edge runs from the function, or else the file, that acts.
    EdgeType, "edge type" {
        Contains = "CONTAINS",
        HasEndpoint = "HAS_ENDPOINT",
        PartOf = "PART_OF",
        Owns = "OWNS",
        OwnsRepository = "OWNS_REPOSITORY",
        Defines = "DEFINES",
        HasLink = "HAS_LINK",
        IncludesComponent = "INCLUDES_COMPONENT",
        /// From a service to its own API.
        Exposes = "EXPOSES",
        /// From an endpoint to its function, class or file.
        HandledBy = "HANDLED_BY",
        /// From an endpoint to middleware of the program's that acts on something.
        PassesThrough = "PASSES_THROUGH",
        Calls = "CALLS",
        Reads = "READS",
        Writes = "WRITES",
        PublishesTo = "PUBLISHES_TO",
        ListensTo = "LISTENS_TO",
        /// From a service to a datastore or broker, and from a datastore to its database or cache.
        ConnectsTo = "CONNECTS_TO",
        /// From a table to its datastore, and from a channel to its broker.
        HostedOn = "HOSTED_ON",
        /// From an exchange, routing key or topic to a queue that is bound to it.
        RoutesTo = "ROUTES_TO",
        /// From a channel or table to the DataStructure of its payloads or rows.
        HasShape = "HAS_SHAPE",
        /// From a file to a table whose columns it names or maps.
        UsesColumns = "USES_COLUMNS",
        /// From the last of a series of migrations to a table, with what they have made of its columns.
        Migrates = "MIGRATES",
        /// From a function to the command that it starts, and from a scheduled job to its function.
        Runs = "RUNS",
        /// From a service or library to a package.
        Uses = "USES",
        /// Derived, between services, with one edge for each `via`.
        DependsOn = "DEPENDS_ON",
    }
}

impl EdgeType {
    /// A structural edge is shown without a tier.
    pub const fn is_structural(self) -> bool {
        matches!(
            self,
            Self::Contains
                | Self::HasEndpoint
                | Self::PartOf
                | Self::Owns
                | Self::OwnsRepository
                | Self::Defines
                | Self::HasLink
                | Self::IncludesComponent
                | Self::Uses
                | Self::UsesColumns
                | Self::Migrates
        )
    }
}
