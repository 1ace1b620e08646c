//! A finding as the mark that expects it.

use cr_graph::claim::{About, Broker};
use cr_resolve::Line;
use cr_rules::columns::ColumnFact;
use cr_rules::findings::{Finding, Kind, TableName, Verb};

/// Each with its line, in full and without its function, which is optional.
pub fn describe(finding: &Finding) -> Vec<(Line, [String; 2])> {
    let Kind::Columns { table: name, facts } = &finding.kind else {
        return vec![(finding.site.line, [true, false].map(|with_symbol| describe_one(finding, with_symbol)))];
    };
    facts.iter().map(|(line, fact)| (*line, [(); 2].map(|()| describe_column(&table(name), fact)))).collect()
}

fn table(name: &TableName) -> String {
    name.schema.iter().chain([&name.name]).cloned().collect::<Vec<_>>().join(".")
}

fn describe_one(finding: &Finding, with_symbol: bool) -> String {
    let codes: Vec<&str> = finding.certainty.flags.iter().map(|flag| flag.code.as_str()).collect();
    let (fact, link, symbol) = match &finding.kind {
        Kind::Endpoint { method, path, handler } => (format!("endpoint {method} {path}"), "->", handler),
        Kind::Table { table: name, model, .. } => (format!("table {}", table(name)), "by", model),
        Kind::Access { verb: Verb::Reads, table: name, by } => (format!("reads {}", table(name)), "by", by),
        Kind::Access { verb: Verb::Writes, table: name, by } => (format!("writes {}", table(name)), "by", by),
        Kind::Operation { method, name, handler, .. } => (format!("serves {method} {name}"), "->", handler),
        Kind::Process { name, schedule: None, by } => (format!("runs {name}"), "by", by),
        Kind::Process { name, schedule: Some(schedule), by } => (format!("runs {name} at {schedule}"), "by", by),
        Kind::Invocation { from, to } => (format!("invokes {to}"), "by", from),
        Kind::Row { table: name, structure } => {
            let fields: Vec<_> = structure.fields.iter().map(|(name, _)| name.as_str()).collect();
            return format!("row {} ({})", table(name), fields.join(", "));
        }
        Kind::Columns { table: name, .. } => return format!("columns of {}", table(name)),
        // Linking gives a claim its tier.
        Kind::Claim { about, by, payload } => {
            let (fact, details) = describe_claim(about);
            let by = by.iter().map(|by| format!(" by {by}"));
            let payload = payload
                .iter()
                .map(|it| format!(" with {}", it.fields.iter().map(|it| it.0.as_str()).collect::<Vec<_>>().join(",")));
            return if with_symbol { [fact, details].into_iter().chain(by).chain(payload).collect() } else { fact };
        }
        Kind::Contract(contract) => return super::bodies::describe_contract(contract),
        Kind::Consumption(consumption) => return super::bodies::describe_consumption(consumption),
        Kind::BlindSpot => return format!("review {}", codes.join(", ")),
    };
    let symbol = symbol.as_ref().filter(|_| with_symbol).map(|symbol| format!(" {link} {symbol}")).unwrap_or_default();
    let quality = finding.grounding().quality().to_string();
    format!("{fact}{symbol}: {}", [vec![quality.as_str()], codes].concat().join(", "))
}

fn describe_column(table: &str, fact: &ColumnFact) -> String {
    match fact {
        ColumnFact::Used { name, .. } => format!("uses {table}.{name}"),
        ColumnFact::Mapped { field, column } => format!("maps {field} to {table}.{column}"),
        ColumnFact::Migrated(history) => {
            let retired = history.retired.iter();
            let retired = retired.map(|(name, to)| to.as_ref().map_or(name.clone(), |to| format!("{name} as {to}")));
            match &Vec::from_iter(retired)[..] {
                _ if history.is_gone => format!("retires {table}"),
                [] => format!("migrates {table}"),
                retired => format!("retires {table} ({})", retired.join(", ")),
            }
        }
    }
}

/// The marks for what stands before an endpoint, each with its first word.
pub fn describe_auth(finding: &Finding) -> Vec<(&'static str, String)> {
    let marks = finding
        .guarding
        .iter()
        .flat_map(|it| [("auth ", it.auth.as_str().to_owned()), ("through ", it.middleware.join(", "))]);
    marks.map(|(start, rest)| (start, format!("{start}{rest}"))).collect()
}

/// What a mark must say, and the details that it may add.
fn describe_claim(about: &About) -> (String, String) {
    let after =
        |word: &str, it: &Option<cr_graph::Template>| it.as_ref().map(|it| format!(" {word} {it}")).unwrap_or_default();
    let on = |broker: &Broker| format!(" on {}{}", broker.technology, after("at", &broker.address));
    match about {
        About::Message(it) => {
            let role = format!("{:?}", it.role).to_lowercase();
            (
                format!(
                    "{role} {} {}{}",
                    it.kind.as_str(),
                    it.name.to_string().split(' ').next().unwrap_or_default(),
                    after("in", &it.within)
                ),
                on(&it.broker),
            )
        }
        About::Binding(it) => (
            format!(
                "binds {} to {}{}",
                it.queue.to_string().split(' ').next().unwrap_or_default(),
                it.exchange,
                after("with", &it.key)
            ),
            on(&it.broker),
        ),
        About::Call(it) => match &it.operation {
            Some(operation) => (format!("calls {} {operation}", it.method), format!(" at {}", it.url)),
            None => (format!("calls {} {}", it.method, it.url), String::new()),
        },
        About::Proxy(it) => (format!("forwards {} to {}", it.prefix, it.target), String::new()),
        About::Connection(it) => (format!("connects {}{}", it.technology, after("at", &it.address)), String::new()),
        About::Bucket { name, access: Some(access), .. } => {
            (format!("{} bucket {name}", format!("{access:?}").to_lowercase()), String::new())
        }
        other => (format!("{other:?}"), String::new()),
    }
}
