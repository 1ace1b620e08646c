//! What extractors state, once every value in it has been settled.

use cr_formats::sql::Column;
use cr_graph::claim::{About, Protocol};
use cr_grounding::{Basis, ExtractorId, Fallback, Flag, Grounding, Looseness, ReviewCode};
use cr_resolve::{Site, Symbol, Text};

#[derive(Clone, Debug)]
pub struct Finding {
    pub kind: Kind,
    pub extractor: ExtractorId,
    pub site: Site,
    /// The library call behind it, which may stand in a wrapper far from `site`.
    pub origin: Site,
    pub certainty: Certainty,
    /// The undecided conditions under which it holds.
    pub conditions: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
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
    /// Something in the file could not be followed; the certainty's flag says what.
    BlindSpot,
}

/// The shape of a payload or row.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Structure {
    /// The class that declares it. An object literal has none.
    pub class: Option<Symbol>,
    /// Each name with its type, which may be empty.
    pub fields: Vec<(String, String)>,
    /// Where the service reads or assigns each field.
    pub uses: Vec<(String, Site)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Verb {
    Reads,
    Writes,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TableName {
    pub schema: Option<String>,
    pub name: String,
}

/// How a finding's values were obtained.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Certainty {
    pub basis: Basis,
    pub fallbacks: Vec<Fallback>,
    pub flags: Vec<Flag>,
}

impl Finding {
    pub fn new(kind: Kind, extractor: &ExtractorId, site: Site) -> Self {
        let certainty = Certainty::stated();
        Self { kind, extractor: extractor.clone(), site, origin: site, certainty, conditions: Vec::new() }
    }

    pub fn blind_spot(extractor: &ExtractorId, site: Site, code: ReviewCode, detail: &str) -> Self {
        let mut finding = Self::new(Kind::BlindSpot, extractor, site);
        finding.certainty.flags.push(Flag::new(code, detail));
        finding
    }

    pub fn grounding(&self) -> Grounding {
        Grounding::observed(self.extractor.clone(), self.certainty.basis, &self.certainty.fallbacks)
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

impl TableName {
    /// Naming a database's default schema and leaving it out name the same table.
    pub fn new(schema: Option<&str>, name: &str) -> Self {
        let is_default = |schema: &&str| ["", "public", "dbo", "main"].iter().any(|it| schema.eq_ignore_ascii_case(it));
        Self { schema: schema.filter(|it| !is_default(it)).map(str::to_owned), name: name.to_owned() }
    }

    /// Unquoted names are folded by the database, and code spells them in any case.
    pub fn folded(&self) -> Self {
        Self { schema: self.schema.as_deref().map(str::to_lowercase), name: self.name.to_lowercase() }
    }
}

impl Certainty {
    pub fn stated() -> Self {
        Self { basis: Basis::Stated, fallbacks: Vec::new(), flags: Vec::new() }
    }

    /// The text as it is by default. Taking a default is a fallback, and a hole that remains sends the finding to
    /// review with `code`.
    pub fn read(&mut self, text: &Text, code: ReviewCode) -> String {
        let settled = text.by_default();
        if settled != *text {
            self.fall_back(Fallback::ENV_DEFAULT);
        }
        let written = settled.to_string();
        if settled.as_str().is_none() {
            self.doubt(Looseness::Loose, Some(Flag::new(code, format!("`{written}`"))));
        }
        written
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
