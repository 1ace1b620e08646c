//! A gate's findings as marks on lines of code: SARIF 2.1.0, and GitHub's workflow commands.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::text::{Places, escape, page};

/// GitHub keeps no more of one run.
const MAX_RESULTS: usize = 5000;

pub struct Marks {
    gates: Vec<Gate>,
    /// The most serious first.
    marks: Vec<Mark>,
    /// A sentence on those beyond the limit.
    left_out: Option<String>,
    places: Places,
}

pub struct Gate {
    pub title: String,
    pub level: Level,
    pub message: String,
}

pub struct Mark {
    pub level: Level,
    pub rule: String,
    /// The same in a later run, also when lines move.
    pub id: String,
    pub message: String,
    pub cure: Option<String>,
    pub repo: String,
    pub file: Option<String>,
    pub line: Option<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Error,
    Warning,
    Note,
}

impl Marks {
    pub fn new(gates: Vec<Gate>, mut marks: Vec<Mark>, places: Places) -> Self {
        marks.sort_by_key(|mark| mark.level);
        let left_out = marks.len().saturating_sub(MAX_RESULTS);
        marks.truncate(MAX_RESULTS);
        let left_out =
            (left_out > 0).then(|| format!("{left_out} more findings are left out; --format json has them all"));
        Self { gates, marks, left_out, places }
    }

    pub fn sarif(&self) -> Value {
        let name = |level: Level| ["error", "warning", "note"][level as usize];
        let codes: BTreeSet<_> = self.marks.iter().map(|mark| &mark.rule).collect();
        let rule = |code: &&String| json!({ "id": code, "shortDescription": { "text": code.replace('-', " ") } });
        let result = |mark: &Mark| {
            // GitHub refuses a result with no file, so one about a whole repository points at its configuration.
            let file = mark.file.as_deref().unwrap_or("coderadius.yaml");
            let file = match self.places {
                Places::AcrossRepositories if !mark.repo.is_empty() => format!("{}/{file}", mark.repo),
                _ => file.to_owned(),
            };
            let region = json!({ "startLine": mark.line.unwrap_or(1).max(1) });
            json!({
                "ruleId": mark.rule,
                "level": name(mark.level),
                "message": { "text": self.text(mark) },
                "locations": [{ "physicalLocation": { "artifactLocation": { "uri": as_uri(&file) }, "region": region } }],
                "partialFingerprints": { "crId/v1": mark.id },
            })
        };
        let notice = |level, text: &str| json!({ "level": name(level), "message": { "text": text } });
        let gates = self.gates.iter().map(|gate| notice(gate.level, &gate.message));
        let notices = Vec::from_iter(gates.chain(self.left_out.iter().map(|text| notice(Level::Warning, text))));
        let rules = Vec::from_iter(codes.iter().map(rule));
        json!({
            "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
            "version": "2.1.0",
            "runs": [{
                "tool": { "driver": { "name": "cr", "version": env!("CARGO_PKG_VERSION"), "rules": rules } },
                "invocations": [{ "executionSuccessful": true, "toolExecutionNotifications": notices }],
                "results": Vec::from_iter(self.marks.iter().map(result)),
            }],
        })
    }

    /// The gates come first, as GitHub shows only the first few annotations of a step.
    pub fn github(&self) -> String {
        let command = |level: Level| ["error", "warning", "notice"][level as usize];
        let data = |text: &str| escape(text).replace('%', "%25");
        let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
        let mut lines = Vec::new();
        for gate in &self.gates {
            lines.push(format!("::{} title={}::{}", command(gate.level), property(&gate.title), data(&gate.message)));
        }
        for mark in &self.marks {
            let mut properties = Vec::new();
            if let Some(file) = mark.file.as_ref().filter(|_| matches!(self.places, Places::InOneRepository)) {
                properties.push(format!("file={}", property(file)));
                properties.extend(mark.line.map(|line| format!("line={line}")));
            }
            properties.push(format!("title={}", property(&mark.rule)));
            lines.push(format!("::{} {}::{}", command(mark.level), properties.join(","), data(&self.text(mark))));
        }
        lines.extend(self.left_out.iter().map(|text| format!("::warning::{text}")));
        page(lines)
    }

    fn text(&self, mark: &Mark) -> String {
        let message = match self.places {
            Places::AcrossRepositories if !mark.repo.is_empty() => format!("{}: {}", mark.repo, mark.message),
            _ => mark.message.clone(),
        };
        mark.cure.as_ref().map_or(message.clone(), |cure| format!("{}. {cure}", message.trim_end_matches('.')))
    }
}

fn as_uri(path: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte);
    path.bytes()
        .map(|byte| if is_plain(byte) { char::from(byte).to_string() } else { format!("%{byte:02X}") })
        .collect()
}
