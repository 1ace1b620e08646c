//! The marks of what an endpoint takes and returns, and of what a consumer does with fields.

use cr_rules::fields::{Consumption, Contract};

/// A field that is required has a `!`.
pub fn describe_contract(contract: &Contract) -> String {
    let marked = |field: &String| if contract.requires.contains(field) { format!("{field}!") } else { field.clone() };
    let takes: Vec<_> = contract.takes.iter().map(marked).collect();
    format!("body{}{}", part("takes", &takes), part("returns", &contract.returns))
}

pub fn describe_consumption(consumption: &Consumption) -> String {
    let mut reads: Vec<_> = consumption.reads.iter().flatten().map(|(path, _)| path.clone()).collect();
    reads.dedup();
    let reads = match &consumption.reads {
        None => "unknown".to_owned(),
        Some(none) if none.is_empty() => "nothing".to_owned(),
        Some(_) => reads.join(","),
    };
    let sends: String = consumption.sends.iter().filter(|it| *it != &["*"]).map(|it| part("sends", it)).collect();
    format!("consumes {reads}{sends}{}{}", part("expects", &consumption.expects), part("returns", &consumption.returns))
}

fn part(word: &str, fields: &[String]) -> String {
    if fields.is_empty() { String::new() } else { format!(" {word} {}", fields.join(",")) }
}
