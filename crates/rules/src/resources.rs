//! What a service uses beside tables and channels: connections, buckets and processes.

use cr_graph::claim::{self, About, Access};
use cr_graph::secrets;
use cr_grounding::{Flag, Looseness, ReviewCode};
use cr_resolve::{Site, Value};

use crate::claims::templates;
use crate::databases::Connection;
use crate::findings::{Finding, Kind, Verb};
use crate::kit::Cx;
use crate::routes::handler_of;

impl Cx<'_, '_> {
    /// States that the service opens a connection to a database, a cache or a broker.
    pub fn connects(&self, connection: Connection) {
        let technology = connection.technology.clone().or(self.pack.technology.clone()).unwrap_or_default();
        let actor = self.acting(&Value::Unknown, connection.site, None);
        let addresses = templates(self.address(&connection.settings).as_ref(), "address");
        let addresses: Vec<_> = addresses.into_iter().map(|address| address.filter(|it| !it.is_blank())).collect();
        self.note_opened(&connection, &technology, addresses.iter().flatten().cloned().collect());
        for address in addresses {
            let (technology, name) = (technology.clone(), connection.name.clone());
            self.claim(About::Connection(claim::Connection { technology, name, address }), &actor);
        }
    }

    /// States that the current call reads or writes a bucket of an object store.
    pub fn bucket(&self, verb: Verb, technology: &str, name: &Value) {
        let actor = self.actor(name);
        let access = Some(if verb == Verb::Reads { Access::Reads } else { Access::Writes });
        for name in templates(Some(name), "bucket").into_iter().flatten() {
            match name.is_blank() {
                true => {
                    let mut flag = Flag::new(ReviewCode::UNRESOLVED_TABLE, "the bucket");
                    flag.context.object_store = Some(technology.to_owned());
                    // A storage class or module has a function for each operation, and one bucket.
                    let storage = Site { line: 1, ..self.wrapper().unwrap_or(actor.site) };
                    self.state_finding(self.gap_caused_at(storage, &actor, flag, Some(verb.edge().as_str())));
                }
                false => self.claim(About::Bucket { technology: technology.to_owned(), name, access }, &actor),
            }
        }
    }

    /// States that the current call starts a program. `command` is a command line, or a list that starts with the
    /// program. Only the program's name is kept, as arguments may hold credentials.
    pub fn spawns(&self, command: &Value) {
        for command in command.alternatives() {
            let first = command.flatten().into_iter().next().unwrap_or_default();
            let line = first.to_text("command").by_default().to_string();
            let program = program_in(&line);
            let path = program.trim_matches(['"', '\'']).split(" -").next().unwrap_or_default();
            let name = path.rsplit('/').next().and_then(|it| it.split_whitespace().next()).unwrap_or_default();
            let actor = self.actor(&first);
            if name.is_empty() || name.contains('{') {
                self.state_finding(self.gap_of(&actor, Flag::new(ReviewCode::UNRESOLVED_COMMAND, ""), None));
            } else {
                self.state_kind(Kind::Process { name: name.to_owned(), schedule: None, by: actor.symbol }, actor.site);
            }
        }
    }

    /// States that a job runs on a schedule. `job` is a function, a class or a name; `schedule` as the code writes it.
    pub fn schedules(&self, job: &Value, schedule: &Value, site: Site) {
        let constant = schedule.as_term().map(|term| term.name().to_string());
        let schedule = constant.unwrap_or_else(|| schedule.to_text("schedule").by_default().to_string());
        let by = handler_of(job, &format!("every {schedule}"));
        let written = job.as_text().map(|name| name.by_default().to_string());
        let written = written.map(|name| secrets::without_credentials(program_in(&name)));
        let name = written.or(by.as_ref().map(ToString::to_string));
        let is_named = name.is_some();
        let kind =
            Kind::Process { name: name.unwrap_or_else(|| format!("every {schedule}")), schedule: Some(schedule), by };
        let mut finding = Finding::new(kind, self.extractor(), site);
        (!is_named).then(|| finding.certainty.doubt(Looseness::Tight, None));
        self.state_finding(finding);
    }
}

/// The first word of a command line that sets no variable. A variable's value may hold spaces, and a secret.
fn program_in(line: &str) -> &str {
    let (mut quote, mut is_escaped) = (None, false);
    let ends_word = |letter: char| {
        let is_plain = !std::mem::take(&mut is_escaped);
        match letter {
            '\\' if is_plain => is_escaped = true,
            '"' | '\'' if is_plain && quote.is_none_or(|it| it == letter) => quote = quote.xor(Some(letter)),
            _ => {}
        }
        is_plain && quote.is_none() && letter.is_whitespace()
    };
    line.split(ends_word).find(|word| !word.is_empty() && !word.contains('=')).unwrap_or_default()
}
