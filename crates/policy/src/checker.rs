//! Judges one policy after another on one graph.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::rc::Rc;
use std::time::SystemTime;

use cr_insight::Filter;
use cr_queries::policies::{self as shipped, FORBIDDABLE};
use cr_query::{Rows, Statement, Views};
use cr_store::Store;

use crate::{Error, Found, Level, Options, Outcome, Verdict, Violation};
use crate::{doubts, exceptions::take_excepted, forbid::Selector, rows::Reader, rule::Rule};

/// The views in which a row stands for an edge or a path, whose tier is not that of the node in its `urn`.
const OF_EDGES: [&str; 7] = ["edges", "uses", "reaches", "dependencies", "cycles", "databases", "fields"];

pub struct Checker<'a> {
    views: Views<'a>,
    reader: Reader,
    options: &'a Options,
    filter: Filter,
    today: String,
    /// It leaves facts out, as a misspelt selector does.
    unknown_environment: Option<String>,
    /// Many repositories use one policy.
    answers: HashMap<String, Rc<Rows>>,
    violations: HashMap<[String; 2], Rc<[Violation]>>,
}

/// What a rule finds in the whole graph.
struct Findings {
    all: Vec<Violation>,
    /// A sentence for each selector that matches nothing.
    unmatched: Vec<String>,
    /// False if a shipped policy has nothing to check.
    has_subject: bool,
}

impl<'a> Checker<'a> {
    pub fn new(store: &'a dyn Store, options: &'a Options, now: SystemTime) -> Result<Self, Error> {
        let filter = options.filter.resolved(store)?;
        let of_facts = Filter { repo: None, labels: Vec::new(), quality_at_least: None, ..filter.clone() };
        let views = Views::of(store, &of_facts, now)?;
        let today = cr_insight::day_of(now);
        let (reader, (answers, violations)) = (Reader::new(views.graph()), Default::default());
        let unknown_environment = views.unknown_environment()?.map(in_the_graph);
        Ok(Self { views, reader, options, filter, today, unknown_environment, answers, violations })
    }

    /// Nothing for another repository's policy that has nothing to say of the one that was asked about.
    pub fn outcome(&mut self, found: &Found) -> Result<Option<Outcome>, Error> {
        let policy = &found.policy;
        let because = policy.shipped.as_deref().and_then(shipped::named).map(|it| it.because().to_owned());
        let mut outcome = Outcome {
            id: policy.name().to_owned(),
            level: policy.level,
            because: policy.because.clone().or(because),
            written_at: found.place(),
            repo: found.repo.clone(),
            verdict: Verdict::Unknown,
            passed: true,
            violations: Vec::new(),
            unknown: Vec::new(),
            excepted: Vec::new(),
            notes: Vec::new(),
        };
        let is_foreign = found.repo.is_some() && self.filter.repo.is_some() && found.repo != self.filter.repo;
        match self.findings(found) {
            Ok(findings) => self.judge(found, findings, &mut outcome),
            // Whoever runs this cannot mend it, so it does not stop their gate.
            Err(Error::Query(cause)) if found.is_stored || is_foreign => {
                let cause = cause.to_string();
                outcome.notes.push(format!("It cannot be checked: {}.", cause.lines().next().unwrap_or_default()));
                outcome.passed = is_foreign || policy.level == Level::Warning || !self.options.fails_on_unknown;
                return Ok(Some(outcome));
            }
            Err(Error::Query(cause)) => {
                let place = found.place().unwrap_or_else(|| "the command line".to_owned());
                return Err(Error::Broken { id: outcome.id, place, cause: cause.into() });
            }
            Err(other) => return Err(other),
        }
        Ok((!is_foreign || !outcome.violations.is_empty() || !outcome.unknown.is_empty()).then_some(outcome))
    }

    fn findings(&mut self, found: &Found) -> Result<Findings, Error> {
        let id = found.policy.name();
        match Rule::of(&found.policy)? {
            Rule::Shipped(shipped) => {
                let subjects = self.read(id, shipped.subjects())?;
                let has_subject =
                    subjects.iter().any(|it| found.repo.iter().chain(&self.filter.repo).all(|repo| it.involves(repo)));
                Ok(Findings { all: self.read(id, shipped.query)?.to_vec(), unmatched: Vec::new(), has_subject })
            }
            Rule::Forbid(forbid) => {
                let (uses, gaps, mut selector) =
                    (self.rows(FORBIDDABLE)?, self.rows(doubts::GAPS)?, Selector::new(forbid));
                let (graph, unmatched) = (self.views.graph(), selector.narrow_to(self.views.graph()));
                let gaps = gaps.iter().filter(|gap| selector.could_be_hidden_by(gap));
                let rows = uses.iter().filter(|row| selector.selects(graph, row)).chain(gaps);
                Ok(Findings { all: self.reader.violations(graph, id, rows, false)?, unmatched, has_subject: true })
            }
            Rule::Query(statement) => {
                let (rows, gaps) = (self.views.run(&statement, self.options.limits)?, self.rows(doubts::GAPS)?);
                let (graph, are_nodes) = (self.views.graph(), !OF_EDGES.iter().any(|view| statement.reads(view)));
                let mut all = self.reader.violations(graph, id, rows.iter(), are_nodes)?;
                // A query that selects `unknown` judges the gaps itself.
                if !rows.columns.iter().any(|it| it.eq_ignore_ascii_case("unknown")) {
                    let gaps = gaps.iter().filter(doubts::bears_on(&statement));
                    all.extend(self.reader.violations(graph, id, gaps, false)?);
                }
                let unmatched = self.views.unknown_names(&statement)?.into_iter();
                Ok(Findings { all, unmatched: unmatched.map(in_the_graph).collect(), has_subject: true })
            }
        }
    }

    fn judge(&self, found: &Found, findings: Findings, outcome: &mut Outcome) {
        let Findings { mut all, mut unmatched, has_subject } = findings;
        unmatched.extend(self.unknown_environment.clone());
        let Options { baseline, fails_on_unknown, .. } = self.options;
        let names_actors = found.policy.forbid.as_ref().is_some_and(|it| !it.service.is_empty() || !it.repo.is_empty());
        if let Some(repo) = found.repo.as_ref().filter(|_| !names_actors) {
            let elsewhere = all.extract_if(.., |it| !it.involves(repo)).filter(|it| !it.is_unknown).count();
            if elsewhere > 0 && self.filter.repo.is_none() {
                outcome.notes.push(format!(
                    "It holds where {repo} has a part. With --policies it would hold everywhere, and find {elsewhere} more."
                ));
            }
        }
        outcome.excepted = take_excepted(&mut all, &found.policy.except, &self.today, &mut outcome.notes);
        for violation in all.iter_mut().filter(|it| it.tier.is_some() && it.tier < self.filter.quality_at_least) {
            violation.is_unknown = true;
        }
        baseline.iter().for_each(|baseline| baseline.mark(&outcome.id, &mut all));

        let is_caused = |it: &Violation| it.is_new && baseline.as_ref().is_some_and(|it| it.is_of_same_graph);
        let is_in_repo = |it: &Violation| self.filter.repo.as_ref().is_none_or(|repo| it.involves(repo));
        // A gap's own label says nothing of what it hides.
        let has_label = |it: &Violation| {
            let (labels, is_gap) = (&self.filter.labels, it.is_unknown && it.tier.is_none());
            labels.is_empty() || is_gap || it.label.is_none_or(|label| labels.contains(&label))
        };
        all.retain(|it| (is_in_repo(it) || is_caused(it)) && has_label(it));
        outcome.excepted.retain(is_in_repo);
        all.sort_by_cached_key(|it| {
            (!it.is_new, Reverse(it.tier), it.repo.clone(), it.file.clone(), it.line, it.message.clone())
        });
        (outcome.unknown, outcome.violations) = all.into_iter().partition(|it| it.is_unknown);

        outcome.verdict = match () {
            () if !outcome.violations.is_empty() => Verdict::Fail,
            () if !outcome.unknown.is_empty() => Verdict::Unknown,
            () if !unmatched.is_empty() || !has_subject => Verdict::MatchesNothing,
            () => Verdict::Pass,
        };
        let has_new = |all: &[Violation]| all.iter().any(|it| it.is_new);
        let is_new_note = |note: &String| !baseline.as_ref().is_some_and(|it| it.has_note(&outcome.id, note));
        let is_in_doubt = has_new(&outcome.unknown) || unmatched.iter().any(is_new_note);
        outcome.passed =
            outcome.level == Level::Warning || !(has_new(&outcome.violations) || *fails_on_unknown && is_in_doubt);
        if !has_subject && outcome.verdict == Verdict::MatchesNothing {
            unmatched.push("The graph has nothing here that it could check.".to_owned());
        }
        outcome.notes.splice(..0, unmatched);
    }

    fn read(&mut self, id: &str, sql: &str) -> Result<Rc<[Violation]>, Error> {
        let key = [id, sql].map(str::to_owned);
        if !self.violations.contains_key(&key) {
            let rows = self.rows(sql)?;
            self.violations
                .insert(key.clone(), self.reader.violations(self.views.graph(), id, rows.iter(), false)?.into());
        }
        Ok(self.violations[&key].clone())
    }

    /// Of one of our own statements. Their rows are no more than the graph has, so only the time is limited.
    fn rows(&mut self, sql: &str) -> Result<Rc<Rows>, Error> {
        if !self.answers.contains_key(sql) {
            let limits = cr_query::Limits { rows: usize::MAX, ..self.options.limits };
            self.answers.insert(sql.to_owned(), self.views.run(&Statement::new(sql)?, limits)?.into());
        }
        Ok(self.answers[sql].clone())
    }
}

fn in_the_graph(sentence: String) -> String {
    format!("In the graph, {sentence}")
}
