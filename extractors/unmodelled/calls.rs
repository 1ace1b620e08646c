//! Tells from a call's arguments that it could give a fact: it is handed SQL, a path, an address or a channel's name.

use std::rc::Rc;

use cr_formats::sql;
use cr_graph::secrets::words_in;
use cr_grounding::FactKind;
use cr_resolve::{Arguments, Part, Term, Text, UnmodelledCall, Value};

pub const VERBS: [&str; 7] = ["get", "post", "put", "patch", "delete", "head", "options"];
const SENDERS: [&str; 6] = ["del", "request", "fetch", "ajax", "urlopen", "getjson"];
/// Parts of a URL or a request whose `get` only looks up a key.
const MAPS: [&str; 4] = ["searchParams", "params", "headers", "cookies"];
/// Words in the name of a call that shows text to people, records it, or only rearranges it.
const PRESENTERS: [&str; 24] = [
    "LABELS",
    "INC",
    "INCREMENT",
    "GAUGE",
    "OBSERVE",
    "PARSER",
    "T",
    "TC",
    "TRANS",
    "TRANSLATE",
    "GETTEXT",
    "LOG",
    "DEBUG",
    "INFO",
    "WARN",
    "WARNING",
    "ERROR",
    "EXCEPTION",
    "FORMAT",
    "DEDENT",
    "ECHO",
    "PRINT",
    "LINE",
    "SPAN",
];
const DATABASES: [&str; 22] = [
    "POSTGRES",
    "POSTGRESQL",
    "PG",
    "MYSQL",
    "MARIADB",
    "MONGO",
    "MONGODB",
    "SQLITE",
    "MSSQL",
    "SQLSERVER",
    "ORACLE",
    "CASSANDRA",
    "CLICKHOUSE",
    "COUCHDB",
    "COUCHBASE",
    "NEO4J",
    "BOLT",
    "LIBSQL",
    "JDBC",
    "SUPABASE",
    "DATABASE",
    "DB",
];
const BROKERS: [&str; 13] =
    ["AMQP", "AMQPS", "RABBIT", "RABBITMQ", "KAFKA", "NATS", "MQTT", "MQTTS", "STOMP", "PULSAR", "SB", "BUS", "BROKER"];
/// The last word of a variable or an option that holds an address.
const ADDRESSES: [&str; 13] = [
    "URL",
    "URI",
    "DSN",
    "HOST",
    "HOSTS",
    "ADDR",
    "ADDRESS",
    "ENDPOINT",
    "CONNECTION",
    "STRING",
    "BROKERS",
    "SERVERS",
    "NODE",
];
const CLIENTS: [&str; 8] = ["CLIENT", "CONNECT", "CONNECTION", "SESSION", "POOL", "API", "SEARCH", "MEILISEARCH"];
const MESSAGING: [&str; 11] = [
    "PUBLISH",
    "SUBSCRIBE",
    "CONSUME",
    "PRODUCE",
    "PRODUCER",
    "CONSUMER",
    "SENDER",
    "RECEIVER",
    "ENQUEUE",
    "QUEUE",
    "TOPIC",
];

pub struct Sign {
    pub hides: FactKind,
    /// It would mean the same on any receiver.
    pub needs_no_library: bool,
}

/// Unless the callee `may_lack_rule`, only a sign that needs no library is looked for.
pub fn sign_in(call: &UnmodelledCall, may_lack_rule: impl FnOnce() -> bool) -> Option<Sign> {
    let given = call.arguments;
    let is_bare =
        |it: &Value| matches!(it, Value::Unknown | Value::Term(_) | Value::Null | Value::Bool(_) | Value::Number(_));
    let name = call
        .name
        .bytes()
        .rposition(|it| matches!(it, b'\\' | b'/'))
        .map_or(call.name.as_str(), |at| &call.name[at + 1..]);
    let plain_name = name.strip_prefix('$').unwrap_or(name);
    let is_among = |names: &[&str]| is_among(plain_name, names);
    let is_verb = is_among(&VERBS);
    if !is_verb && given.values().all(is_bare) {
        return None;
    }
    let sign = |hides, needs_no_library| Some(Sign { hides, needs_no_library });
    // A connection may come before the statement.
    let statement = given.values().take(2).find(|it| any_text(it, |_| true));
    if statement.is_some_and(|it| any_text(it, is_sql)) && !has_word(name, &PRESENTERS) {
        return sign(FactKind::Tables, true);
    }
    // All else rests on a library, and on a string that it, or what it is called on, is handed.
    let mut handed = given.values().chain(call.callee.and_then(|it| it.arguments().at(0)));
    if !is_verb && (!may_lack_rule() || !is_among(&SENDERS) && !handed.any(|it| holds_text(it, 2))) {
        return None;
    }
    if registers_route(call) {
        return sign(FactKind::Endpoints, is_verb);
    }
    let is_target =
        |value: &Value| any_text(&value.get("url").unwrap_or_else(|| value.clone()), |it| is_path(it) || is_url(it));
    let has_target = given.get(0, "url").is_some_and(is_target);
    // The URL may have been given earlier, as in `client(url).post(body)`.
    let chain = call.callee.into_iter().flat_map(|it| it.chain());
    let mut earlier = chain.take_while(|it| !MAPS.contains(&it.name().as_str())).filter_map(|it| it.arguments().at(0));
    let is_described = has_target && given.at(0).is_some_and(|it| it.get("method").is_some());
    if is_described || (is_verb || is_among(&SENDERS)) && (has_target || earlier.any(is_target)) {
        return sign(FactKind::Calls, is_verb && has_target);
    }
    if has_word(name, &PRESENTERS) {
        return None;
    }
    let settings = settings_in(given);
    let names = |keys: &[&str]| {
        settings.iter().any(|(key, value)| keys.iter().any(|it| is_spelling_of(key, it)) && is_name(value))
    };
    let is_lookup = is_among(&["table", "for_table", "collection"]) && given.at(0).is_some_and(is_name);
    let is_connection = names(&["host", "hostname", "server"]) && names(&["database", "dbname", "keyspace"])
        || names(&["connectionString"]);
    if is_lookup || is_connection || names(&["tableName", "table"]) && !name.starts_with("use") {
        return sign(FactKind::Tables, false);
    }
    let is_destination = |(_, value): &(&str, Value)| {
        value.as_str().is_some_and(|it| it.starts_with("/queue/") || it.starts_with("/topic/"))
    };
    if names(&["queue", "queueName", "qname", "routingKey"]) || settings.iter().any(is_destination) {
        return sign(FactKind::Channels, false);
    }
    if let Some(hides) = settings.iter().find_map(|(key, value)| address_kind(name, key, value.as_text()?)) {
        return sign(hides, false);
    }
    let names_channel = |(key, value): &(&str, Value)| is_name(value) && (key.is_empty() || has_word(key, &MESSAGING));
    let is_on_client = call
        .callee
        .is_some_and(|callee| callee.chain().any(|it| it.is_call() || matches!(it.step(), cr_resolve::Step::Typed)));
    if is_on_client && settings.iter().any(names_channel) && has_word(name, &MESSAGING) {
        return sign(FactKind::Channels, false);
    }
    None
}

/// In any case, and with any underscores.
fn is_spelling_of(key: &str, name: &str) -> bool {
    let letters = key.bytes().filter(|it| *it != b'_').map(|it| it.to_ascii_lowercase());
    key.len() >= name.len() && letters.eq(name.bytes().map(|it| it.to_ascii_lowercase()))
}

/// `get("/a", handler)`, `route("/a")(handler)`, `route({path, handler})`, or a list of such pairs or options.
fn registers_route(call: &UnmodelledCall) -> bool {
    let is_pair = |values: &[Value]| {
        let path = values.iter().take(2).position(|it| any_text(it, is_path));
        path.is_some_and(|at| values[at + 1..].iter().any(is_handler))
    };
    let is_described = |value: &Value| match value.as_object() {
        Some(list) if list.is_list() => is_pair(&list.items()),
        _ => {
            value.get("handler").is_some()
                && ["path", "url"].iter().any(|key| value.get(key).is_some_and(|it| any_text(&it, is_path)))
        }
    };
    let given = call.arguments;
    let decorates = |callee: &Rc<Term>| {
        (callee.arguments().at(0).is_some_and(|it| any_text(it, is_path))
            || callee.is_call() && VERBS.contains(&call.name.as_str()))
            && given.at(0).is_some_and(is_handler)
    };
    let first_items = || given.at(0).and_then(Value::as_object).map(|it| it.items()).unwrap_or_default();
    is_pair(&given.positional)
        || call.callee.is_some_and(decorates)
        || given.at(0).is_some_and(is_described)
        || first_items().first().is_some_and(is_described)
}

fn is_handler(value: &Value) -> bool {
    match value {
        Value::Function(_) | Value::Class(_) => true,
        // PHP's `[Controller::class, 'show']`, and a resource with a method for each verb.
        Value::Object(object) => match object.class() {
            Some(class) => class
                .own_methods()
                .iter()
                .filter_map(|it| it.name())
                .any(|it| VERBS.contains(&it.trim_start_matches("on_"))),
            None => object.is_list() && object.items().first().is_some_and(|it| it.class().is_some()),
        },
        _ => value.as_str().is_some_and(|it| it.contains("->") || it.contains("Controller") && it.contains(['@', ':'])),
    }
}

/// The first argument under the empty key, then the keys of the first two, and the keyword arguments. Only strings count.
fn settings_in(given: &Arguments) -> Vec<(&'static str, Value)> {
    let first = given.at(0).cloned().unwrap_or_default();
    let options = given.positional.iter().take(2).filter_map(Value::as_object).filter(|it| it.class().is_none());
    let keyed = options
        .flat_map(|it| it.entries())
        .chain(given.named.iter().cloned())
        .map(|(key, value)| (key.as_str(), value));
    let only_item = |value: Value| {
        value.as_object().filter(|it| it.is_list()).and_then(|it| it.items().into_iter().next()).unwrap_or(value)
    };
    let all = [("", first)].into_iter().chain(keyed).map(|(key, value)| (key, only_item(value)));
    all.filter(|(_, value)| any_text(value, |_| true)).collect()
}

/// What lies behind an address: its scheme or its variable's name says so. Any other is a call's, if a client is made for it.
fn address_kind(callee: &str, key: &str, text: &Text) -> Option<FactKind> {
    let ends_as_address = |name: &str| words_in(name).last().is_some_and(|word| is_among(word, &ADDRESSES));
    let telling = match text.parts().next()? {
        Part::Literal(start) if start.contains(':') => start
            .split_once("://")
            .or(start.split_once(":host="))
            .filter(|(scheme, _)| !scheme.contains(' '))?
            .0
            .to_owned(),
        Part::Env { name, .. } if ends_as_address(&name) => name.to_string(),
        _ => return None,
    };
    match () {
        () if !(key.is_empty() || ends_as_address(key)) || has_word(callee, &["PARSE", "DEFAULT"]) => None,
        () if has_word(&telling, &DATABASES) => Some(FactKind::Tables),
        () if has_word(&telling, &BROKERS) => Some(FactKind::Channels),
        () => ((has_word(callee, &CLIENTS) || has_word(key, &["BASE"]) && callee.starts_with(char::is_uppercase))
            && !has_word(&telling, &["REDIS", "REDISS", "SMTP", "MAIL", "LDAP", "STATSD"]))
        .then_some(FactKind::Calls),
    }
}

fn holds_text(value: &Value, depth: u32) -> bool {
    value.alternatives().iter().any(|it| match it {
        Value::Object(object) => depth > 0 && object.any_value(|it| holds_text(it, depth - 1)),
        other => other.as_text().is_some(),
    })
}

fn any_text(value: &Value, is: fn(&Text) -> bool) -> bool {
    value.alternatives().iter().filter_map(Value::as_text).any(is)
}

/// A statement that names a table. A sentence that parses as one starts with a capital and goes on without.
fn is_sql(text: &Text) -> bool {
    const KEYWORDS: [(&str, &str); 6] = [
        ("select", "from"),
        ("insert", "into"),
        ("update", "set"),
        ("delete", "from"),
        ("with", "select"),
        ("create", "table"),
    ];
    let mut words = text.literals().flat_map(str::split_ascii_whitespace);
    let first = words.next().unwrap_or_default();
    let is_first =
        |keyword: &str| first == keyword || first.eq_ignore_ascii_case(keyword) && !first.contains(char::is_lowercase);
    KEYWORDS.iter().any(|(start, later)| is_first(start) && words.any(|word| word.eq_ignore_ascii_case(later)))
        && sql::read(&text.render(|_| sql::HOLE.to_owned())).statements.iter().any(|it| !it.effects.is_empty())
}

/// Each part of it is stated or configured.
fn is_name(value: &Value) -> bool {
    any_text(value, |text| !text.parts().any(|part| matches!(part, Part::Unknown { .. })))
}

fn is_path(text: &Text) -> bool {
    matches!(text.parts().next(), Some(Part::Literal(start)) if is_route_pattern(&start))
}

/// Neither a regular expression nor a file.
pub fn is_route_pattern(text: &str) -> bool {
    let after = |verb: &&str| {
        text.split_at_checked(verb.len()).filter(|(it, _)| it.eq_ignore_ascii_case(verb))?.1.strip_prefix(" /")
    };
    let path = VERBS.iter().find_map(after);
    path.or(text.strip_prefix('/')).is_some_and(|rest| {
        !["repository", "tmp/", "var/", "etc/", "usr/", "opt/"].iter().any(|folder| rest.starts_with(folder))
            && rest.chars().next().is_none_or(|it| it.is_ascii_alphanumeric() || ":{<_".contains(it))
    })
}

fn is_url(text: &Text) -> bool {
    let mut parts = text.parts();
    match (parts.next(), parts.next()) {
        (Some(Part::Literal(start)), _) => start.starts_with("http://") || start.starts_with("https://"),
        (Some(Part::Env { .. }), Some(Part::Literal(path))) => is_route_pattern(&path),
        _ => false,
    }
}

pub fn has_word(name: &str, words: &[&str]) -> bool {
    words_in(name).any(|word| is_among(word, words))
}

fn is_among(word: &str, words: &[&str]) -> bool {
    words.iter().any(|it| it.eq_ignore_ascii_case(word))
}
