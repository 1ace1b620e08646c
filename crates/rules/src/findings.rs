//! What extractors state, once every value in it has been settled.

use std::hash::Hash;

use cr_formats::sql::Column;
use cr_graph::claim::{About, Protocol};
use cr_grounding::{Basis, ExtractorId, Fallback, Flag, Grounding, Looseness, ReviewCode};
use cr_resolve::{Line, Site, Symbol};
use rustc_hash::{FxBuildHasher, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::columns::ColumnFact;
use crate::encoding::{as_columns, as_json};
use crate::guards::Guarding;
use crate::placement::Placement;

/// Speaks for the evaluation itself, as of its limits.
pub const RESOLVER: ExtractorId = ExtractorId::new("resolver@v3");

/// What was found in one unit of a project.
pub struct UnitFindings {
    /// An index into the project's units.
    pub unit: usize,
    pub findings: Vec<Finding>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Finding {
    pub kind: Kind,
    pub extractor: ExtractorId,
    pub site: Site,
    /// The library call behind it, which may stand in a wrapper far from `site`.
    pub origin: Site,
    pub certainty: Certainty,
    /// The undecided conditions under which it holds.
    pub conditions: Vec<String>,
    /// For a table: the databases that it is in.
    pub placement: Placement,
    /// For an endpoint: what stands before its handler.
    pub guarding: Option<Box<Guarding>>,
    /// For a gap: the function that acts.
    pub actor: Option<Box<Symbol>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Kind {
    Endpoint {
        method: String,
        path: String,
        handler: Option<Symbol>,
    },
    /// A model, a schema or the migrations define the table.
    Table {
        table: TableName,
        model: Option<Symbol>,
        #[serde(with = "as_columns")]
        columns: Vec<Column>,
    },
    Access {
        verb: Verb,
        table: TableName,
        by: Option<Symbol>,
    },
    /// A gRPC method or a GraphQL field that the service implements.
    Operation {
        protocol: Protocol,
        method: String,
        name: String,
        handler: Option<Symbol>,
    },
    /// Something that linking completes: a call, a message, a connection.
    Claim {
        #[serde(with = "as_json")]
        about: Box<About>,
        by: Option<Symbol>,
        payload: Option<Structure>,
    },
    /// A command that is spawned, or a job that runs on a schedule.
    Process {
        name: String,
        schedule: Option<String>,
        by: Option<Symbol>,
    },
    /// The shape of a table's rows, as its model declares it.
    Row {
        table: TableName,
        structure: Structure,
    },
    /// What one file says about a table's columns, by line: its code, its models, or its migration.
    Columns {
        table: TableName,
        facts: Vec<(Line, ColumnFact)>,
    },
    /// A call of one of the service's own functions. A class stands for the framework that calls its methods.
    Invocation {
        from: Option<Symbol>,
        to: Symbol,
    },
    /// The fields that an endpoint takes and returns.
    Contract(Box<crate::fields::Contract>),
    /// The fields that the call or listener at this site reads and sends.
    Consumption(Box<crate::fields::Consumption>),
    /// Something in the file could not be followed; the certainty's flag says what.
    BlindSpot,
}

/// The shape of a payload or row.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Structure {
    /// The class that declares it. An object literal has none.
    pub class: Option<Symbol>,
    /// Each name with its type, which may be empty.
    pub fields: Vec<(String, String)>,
    /// Where the service reads or assigns each field.
    pub uses: Vec<(String, Site)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Verb {
    Reads,
    Writes,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct TableName {
    pub schema: Option<String>,
    pub name: String,
}

/// How a finding's values were obtained.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Certainty {
    pub basis: Basis,
    pub fallbacks: Vec<Fallback>,
    #[serde(with = "as_json")]
    pub flags: Vec<Flag>,
    /// For a declaration: it answers for code that could not be followed.
    pub completes_code: bool,
    /// `coderadius.yaml` rejects it.
    pub is_rejected: bool,
    /// It raises no review item: a declaration answers it, or no service runs its file.
    pub is_moot: bool,
}

impl Finding {
    pub fn new(kind: Kind, extractor: &ExtractorId, site: Site) -> Self {
        let (certainty, placement) = (Certainty::stated(), Placement::default());
        Self {
            kind,
            extractor: extractor.clone(),
            site,
            origin: site,
            certainty,
            conditions: Vec::new(),
            guarding: None,
            actor: None,
            placement,
        }
    }

    pub fn blind_spot(extractor: &ExtractorId, site: Site, code: ReviewCode, detail: &str) -> Self {
        Self::gap(extractor, site, Flag::new(code, detail))
    }

    pub fn gap(extractor: &ExtractorId, site: Site, flag: Flag) -> Self {
        let mut finding = Self::new(Kind::BlindSpot, extractor, site);
        finding.certainty.flags.push(flag);
        finding
    }

    pub fn grounding(&self) -> Grounding {
        let grounding = Grounding::observed(self.extractor.clone(), self.certainty.basis, &self.certainty.fallbacks);
        if self.certainty.completes_code { grounding.completing_code() } else { grounding }
    }

    /// The environment variables that it leaves open.
    pub fn variables(&self) -> Vec<&str> {
        let Kind::Claim { about, .. } = &self.kind else { return Vec::new() };
        about.templates().into_iter().flat_map(|template| template.variables()).collect()
    }

    pub fn table(&self) -> Option<&TableName> {
        match &self.kind {
            Kind::Table { table, .. } | Kind::Access { table, .. } => Some(table),
            _ => None,
        }
    }
}

/// Keeps the first of those that are equal. A function states the same again for each of its calls.
pub fn drop_repeats<T: Eq + Hash>(findings: &mut Vec<T>) {
    let mut seen = FxHashSet::with_capacity_and_hasher(findings.len(), FxBuildHasher);
    let mut are_first = findings.iter().map(|it| seen.insert(it)).collect::<Vec<_>>().into_iter();
    findings.retain(|_| are_first.next().unwrap_or(true));
}

impl TableName {
    /// Naming a database's default schema and leaving it out name the same table.
    pub fn new(schema: Option<&str>, name: &str) -> Self {
        Self { schema: schema.filter(|it| !Self::is_default_schema(it)).map(str::to_owned), name: name.to_owned() }
    }

    pub fn is_default_schema(schema: &str) -> bool {
        ["", "public", "dbo", "main"].iter().any(|it| schema.eq_ignore_ascii_case(it))
    }

    /// Unquoted names are folded by the database, and code spells them in any case.
    pub fn folded(&self) -> Self {
        Self { schema: self.schema.as_deref().map(str::to_lowercase), name: self.name.to_lowercase() }
    }
}

impl Certainty {
    pub fn stated() -> Self {
        Self {
            basis: Basis::Stated,
            fallbacks: Vec::new(),
            flags: Vec::new(),
            completes_code: false,
            is_rejected: false,
            is_moot: false,
        }
    }

    pub fn fall_back(&mut self, fallback: Fallback) {
        if !self.fallbacks.contains(&fallback) {
            self.fallbacks.push(fallback);
        }
    }

    /// Says that the code does not state this: it only looks as if it did.
    pub fn doubt(&mut self, looseness: Looseness, flag: Option<Flag>) {
        if self.basis != Basis::Naming(Looseness::Loose) {
            self.basis = Basis::Naming(looseness);
        }
        if let Some(flag) = flag.filter(|flag| !self.flags.iter().any(|known| known.code == flag.code)) {
            self.flags.push(flag);
        }
    }
}
