//! The policies that `cr` ships. Each is a query over the views of `cr query`, whose rows are violations.
//!
//! A file starts with three comments: what it `checks`, `because` of what, and the query for its `subjects`.

#[derive(Clone, Copy, Debug)]
pub struct Shipped {
    pub name: &'static str,
    pub query: &'static str,
}

macro_rules! shipped {
    ($($name:literal),*) => {
        &[$(Shipped { name: $name, query: include_str!(concat!("../policies/", $name, ".sql")) }),*]
    };
}

pub const ALL: &[Shipped] = shipped![
    "one-writer-per-table",
    "no-shared-database",
    "no-dependency-cycles",
    "endpoints-need-auth",
    "every-service-owned",
    "every-channel-heard",
    "contract-matches-code"
];

/// All that `forbid` can select from.
pub const FORBIDDABLE: &str = include_str!("../policies/forbid.sql");

pub fn names() -> Vec<&'static str> {
    ALL.iter().map(|policy| policy.name).collect()
}

pub fn named(name: &str) -> Option<Shipped> {
    ALL.iter().copied().find(|policy| policy.name == name)
}

impl Shipped {
    /// What must hold, in a sentence.
    pub fn checks(self) -> &'static str {
        self.comment("checks")
    }

    pub fn because(self) -> &'static str {
        self.comment("because")
    }

    /// A query for the things that it judges. Without any, it has not passed.
    pub fn subjects(self) -> &'static str {
        self.comment("subjects")
    }

    fn comment(self, key: &str) -> &'static str {
        let start = format!("-- {key}: ");
        self.query.lines().find_map(|line| line.strip_prefix(&start)).unwrap_or_default()
    }
}
