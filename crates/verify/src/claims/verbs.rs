//! The verbs of ordinary prose, and the relation that each states of the thing after it.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::Relation;
use super::mentions::Kind;

/// Each verb's stem, with its irregular participle after a colon.
const VERBS: [(Action, &str); 14] = [
    (Action::Call, "call invoke hit contact"),
    (Action::Query, "query ask poll"),
    (Action::Read, "read:read"),
    (Action::Fetch, "fetch get retrieve load pull select request obtain look"),
    (Action::Write, "write:written"),
    (Action::Store, "insert store save persist update delete record upsert"),
    (Action::Publish, "publish emit:emitted produce enqueue"),
    (Action::Send, "send:sent forward post proxy route dispatch push broadcast make:made put notify delegate fire"),
    (Action::Listen, "listen subscribe consume"),
    (Action::Receive, "receive handle process react accept"),
    (Action::Serve, "serve expose provide offer implement"),
    (Action::Depend, "depend rely use"),
    (Action::Talk, "talk communicate interact integrate connect"),
    (Action::Own, "own"),
];

static FORMS: LazyLock<FxHashMap<String, Verb>> = LazyLock::new(|| {
    let mut forms = FxHashMap::default();
    for (action, entry) in VERBS.iter().flat_map(|(action, all)| all.split(' ').map(|it| (*action, it))) {
        let (stem, irregular) = entry.split_once(':').map_or((entry, None), |(stem, it)| (stem, Some(it)));
        let soft = stem.strip_suffix('y').map(|it| format!("{it}ie"));
        let third =
            if stem.ends_with('h') { format!("{stem}es") } else { format!("{}s", soft.as_deref().unwrap_or(stem)) };
        let head = if stem == "emit" { "emitt" } else { stem.trim_end_matches('e') };
        let participle = irregular.map(str::to_owned).or(soft.map(|it| it + "d")).unwrap_or(format!("{head}ed"));
        let words = [participle, stem.to_owned(), third, format!("{head}ing")];
        for (word, form) in words.into_iter().zip([Form::Participle, Form::Base, Form::Third, Form::Gerund]) {
            forms.insert(word, Verb { action, form, stem });
        }
    }
    forms
});

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Action {
    Call,
    Query,
    Read,
    Fetch,
    Write,
    Store,
    Publish,
    Send,
    Listen,
    Receive,
    Serve,
    Depend,
    Talk,
    Own,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    Base,
    Third,
    Gerund,
    Participle,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Verb {
    pub action: Action,
    pub form: Form,
    pub stem: &'static str,
}

impl Verb {
    /// Also of an edge type, such as `listens_to`.
    pub fn of(word: &str) -> Option<Self> {
        FORMS.get(word.strip_suffix("_to").or(word.strip_suffix("_on")).unwrap_or(word)).copied()
    }

    pub fn may_be_passive(self) -> bool {
        self.form == Form::Participle || self.form == Form::Base && matches!(self.stem, "read" | "put" | "broadcast")
    }
}

impl Action {
    /// The kinds that an object after this preposition may be of, the likeliest first. It is empty for a direct object.
    pub fn kinds(self, preposition: &str) -> &'static [Kind] {
        match (self, preposition) {
            (Self::Send, "to") => &[Kind::Service, Kind::Channel],
            (Self::Publish | Self::Listen | Self::Send | Self::Receive, _) => &[Kind::Channel, Kind::Service],
            (Self::Read | Self::Write | Self::Store | Self::Own, _) => &[Kind::Table, Kind::Channel, Kind::Service],
            _ => &[Kind::Service, Kind::Table, Kind::Channel],
        }
    }

    /// Whether it says so little else that a name without backticks or a word such as "table" can be its object.
    pub fn is_plain(self) -> bool {
        matches!(self, Self::Call | Self::Read | Self::Write | Self::Publish | Self::Listen)
    }

    pub fn relation(self, preposition: &str, kind: Kind) -> Option<Relation> {
        use Action::*;
        let is_place = matches!(preposition, "" | "to" | "into" | "onto" | "on" | "in" | "via" | "through" | "at");
        Some(match (kind, self, preposition) {
            (Kind::Service, Call, "" | "to" | "on" | "in") | (Kind::Service, Query, "") => Relation::Calls,
            (Kind::Service, Read | Fetch | Query, "from") | (Kind::Service, Depend, "" | "on" | "upon") => {
                Relation::DependsOn
            }
            (Kind::Service, Listen, "") => Relation::DependsOn,
            (Kind::Service, Listen, "to" | "from") => Relation::Listens,
            (Kind::Service, Publish, "to") => Relation::Publishes,
            (Kind::Service, Send | Talk, "to") => Relation::Sends,
            // What it receives may be a request, a message or a reply.
            (Kind::Service, Receive, "from") | (Kind::Service, Talk, "with") => Relation::Communicates,
            (Kind::Channel, Publish | Send | Write, _) if is_place => Relation::Publishes,
            (Kind::Channel, Listen | Receive | Read, _) if is_place || matches!(preposition, "from" | "for") => {
                Relation::Listens
            }
            (Kind::Channel, Fetch | Query, "from") => Relation::Listens,
            (Kind::Channel | Kind::Table, Depend | Own, "" | "on") => Relation::Uses,
            (Kind::Table, Read | Query | Fetch, "" | "from" | "in") => Relation::Reads,
            (Kind::Table, Write | Store, "" | "to" | "into" | "in") => Relation::Writes,
            (Kind::Route, Call | Query | Fetch | Send | Depend | Talk | Read, _) => Relation::Calls,
            (Kind::Route, Serve | Receive, _) | (Kind::Route, Listen, "on" | "at") => Relation::Serves,
            (Kind::Store, Depend | Talk | Store | Write | Read | Publish | Listen, _) => Relation::Connects,
            _ => return None,
        })
    }
}
