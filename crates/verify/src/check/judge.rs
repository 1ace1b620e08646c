//! Links a claim's names to nodes, and gives the verdict.

use cr_graph::Label;
use cr_grounding::Quality;
use cr_scores::{Poll, Scope};

use super::Verdict;
use super::absence::Absence;
use super::gaps::Gap;
use super::paths::{Path, can_act};
use crate::claims::{Claim, Footing, Relation, SYSTEM};
use crate::index::{Id, Index, State};
use crate::names::View;
use crate::routes::{Fit, Route};

pub(crate) struct Judgement {
    pub verdict: Verdict,
    pub reason: String,
    /// What each of the two names may mean.
    pub subjects: Vec<Id>,
    pub objects: Vec<Id>,
    /// The best one for the claim, or else the one against it.
    pub path: Path,
    /// Every edge that is for the claim.
    pub edges: Vec<Id>,
    pub state: State,
    /// The graph's name that a wrong one is close to.
    pub near: Option<String>,
    /// What could hide the fact.
    pub gap: Option<Gap>,
    /// It is contradicted only in that the graph lacks it.
    pub is_absent: bool,
}

impl Index {
    pub(crate) fn judge(&self, claim: &Claim) -> Judgement {
        let view = View { index: self, home: claim.home.as_deref() };
        let mut judgement = Judgement {
            verdict: Verdict::Unknown,
            reason: String::new(),
            subjects: self.subjects(view, claim),
            objects: view.called(&claim.object, |label| claim.may_be_about(label)),
            path: Path::new(),
            edges: Vec::new(),
            state: State::Standing,
            near: None,
            gap: None,
            is_absent: false,
        };
        let (verdict, reason) = match (self.weigh(view, claim, &mut judgement), claim.is_negated) {
            (found, false) => found,
            ((Verdict::Supported, _), true) => {
                (Verdict::Contradicted, "the graph has what the claim denies".to_owned())
            }
            ((Verdict::Contradicted | Verdict::Outdated, why), true) => {
                let is_denied = !judgement.edges.is_empty() || judgement.is_absent && !judgement.objects.is_empty();
                (if is_denied { Verdict::Supported } else { Verdict::Unknown }, why)
            }
            (found, true) => found,
        };
        (judgement.verdict, judgement.reason) = match (verdict, claim.footing) {
            (Verdict::Contradicted | Verdict::Outdated | Verdict::Unknown, Footing::Hedged(why)) => {
                (judgement.near, judgement.gap) = (None, None);
                (Verdict::Unknown, format!("the graph does not bear it out, but {why}"))
            }
            _ => (verdict, reason),
        };
        judgement
    }

    /// A service is meant before a repository or function of its name, and what stands before what is gone.
    fn subjects(&self, view: View, claim: &Claim) -> Vec<Id> {
        if claim.subject == SYSTEM {
            return Vec::new();
        }
        let mut found = view.called(&claim.subject, |label| can_act(claim.relation, label));
        let rank = |id: &Id| {
            let label = self.node(*id).label;
            (label != Label::Service, label >= Label::Repository, !self.is_standing(*id))
        };
        let best = found.iter().map(rank).min();
        found.retain(|id| Some(rank(id)) == best);
        found
    }

    fn weigh(&self, view: View, claim: &Claim, found: &mut Judgement) -> (Verdict, String) {
        let several = |name: &str, count| (Verdict::Ambiguous, format!("`{name}` names {count} things; give a URN"));
        let subject = match found.subjects[..] {
            [] if claim.subject == SYSTEM => None,
            [] => return self.without_subject(view, claim, found),
            [only] => Some(only),
            _ => return several(&claim.subject, found.subjects.len()),
        };
        let is_service = |id: &&Id| self.node(**id).label == Label::Service && self.is_standing(**id);
        let services = found.objects.iter().filter(is_service).count();
        if services > 1 {
            return several(&claim.object, services);
        }
        // `A depends on orders` is about the service, even where A also has a table of that name.
        if services == 1 && !matches!(claim.relation, Relation::Publishes | Relation::Listens | Relation::Sends) {
            found.objects.retain(|id| self.node(*id).label == Label::Service);
        }
        let (route, mut ways) = (Route::parse(&claim.object), self.ways(view, claim, subject, &found.objects));
        if let Some(route) = route.as_ref().filter(|_| ways.is_empty()) {
            let fits = view.fitting(route, claim.is_example).into_iter().filter(|it| it.0 <= Fit::Sure);
            found.objects = fits.map(|it| it.1.id).collect();
            ways = self.ways(view, claim, subject, &found.objects);
        }
        let Some((state, object, path)) = ways.first().cloned() else {
            return self.without_path(&Absence { view, claim, subject, route: route.as_ref() }, found);
        };
        found.edges = ways.into_iter().filter(|it| it.0 == state).flat_map(|it| it.2).collect();
        (found.objects, found.state, found.path) = (vec![object], state, path);
        let is_in_doubt = |id: &Id| {
            let fact = &self.records[*id].fact;
            fact.verdict.dispute.is_some() && Poll::of(fact, &Scope::default()).agreement() <= 0.5
        };
        match (&found.state, self.tier_of(&found.path)) {
            (State::Rejected, _) => (Verdict::Contradicted, "a declaration rejects it".to_owned()),
            (State::Retracted(Some(commit)), _) => (Verdict::Outdated, format!("it held until commit {commit}")),
            (State::Retracted(None), _) => {
                (Verdict::Outdated, "it held until a later analysis retracted it".to_owned())
            }
            (_, Quality::Speculative) => (Verdict::Unknown, "the graph has it only as a Guess".to_owned()),
            _ if found.path.iter().any(is_in_doubt) => (Verdict::Ambiguous, "its witnesses disagree".to_owned()),
            (_, tier) => (Verdict::Supported, format!("the graph has it at the tier {}", tier.shown())),
        }
    }

    /// The paths to any of the objects, the best first. What is stated of the whole system needs only to be there.
    fn ways(&self, view: View, claim: &Claim, subject: Option<Id>, objects: &[Id]) -> Vec<(State, Id, Path)> {
        let to = |object: Id| match (subject, self.node(object).label) {
            (Some(subject), Label::MessageChannel) => {
                let mut paths = self.paths(subject, claim.relation, claim.via, object);
                paths.retain(|path| self.carries(path[0], object, &claim.object));
                paths
            }
            (Some(subject), _) => self.paths(subject, claim.relation, claim.via, object),
            (None, Label::ApiEndpoint) => Vec::from_iter(view.offers(object).then(|| vec![object])),
            (None, _) => vec![vec![object]],
        };
        let ways = objects.iter().flat_map(|&object| to(object).into_iter().map(move |path| (object, path)));
        let mut ways: Vec<_> = ways.map(|(object, path)| (self.state_of(&path), object, path)).collect();
        ways.sort_by_cached_key(|(state, _, path)| (state.clone(), std::cmp::Reverse(self.tier_of(path)), path.len()));
        ways
    }

    /// A service that is not in the graph may be one that was never analysed.
    fn without_subject(&self, view: View, claim: &Claim, found: &mut Judgement) -> (Verdict, String) {
        let (lack, is_unnamed) =
            (self.why_unlinked(&claim.subject, claim.relation), self.named(&claim.subject, |_| true).is_empty());
        let labels = [Label::Service, Label::MessageChannel, Label::Team].into_iter();
        let mut labels = labels.filter(|it| is_unnamed && can_act(claim.relation, *it));
        found.near = labels.find_map(|label| view.near(&claim.subject, label));
        match &found.near {
            Some(near) => (Verdict::Contradicted, format!("{lack}; did you mean `{near}`?")),
            None => (Verdict::Unknown, lack),
        }
    }

    fn without_path(&self, absence: &Absence, found: &mut Judgement) -> (Verdict, String) {
        let (claim, object) = (absence.claim, found.objects.first().copied());
        if let Some(object) = object.filter(|id| self.records[*id].state == State::Rejected) {
            (found.path, found.state) = (vec![object], State::Rejected);
            return (Verdict::Contradicted, format!("a declaration rejects `{}`", claim.object));
        }
        let Some((subject, object)) = absence.subject.zip(object) else {
            let lack = match absence.route {
                Some(_) => "the graph has no such route".to_owned(),
                None => self.why_unlinked(&claim.object, claim.relation),
            };
            return absence.weigh(lack, found);
        };
        if let (Relation::Arrow, Label::MessageChannel, Label::Service) =
            (claim.relation, self.node(subject).label, self.node(object).label)
        {
            let turned = Claim { relation: Relation::Listens, object: claim.subject.clone(), ..claim.clone() };
            (found.subjects, found.objects) = (vec![object], vec![subject]);
            return self.without_path(&Absence { claim: &turned, subject: Some(object), ..*absence }, found);
        }
        let standing = |paths: Vec<Path>| paths.into_iter().find(|it| self.state_of(it) == State::Standing);
        let opposite = match (claim.relation, self.node(object).label) {
            (_, Label::Service) => standing(self.paths(object, claim.relation, claim.via, subject)),
            (Relation::Listens, _) => standing(self.paths(subject, Relation::Publishes, None, object)),
            (Relation::Publishes, _) => standing(self.paths(subject, Relation::Listens, None, object)),
            _ => None,
        };
        let Some(path) = opposite else {
            let server = self.service_of(&self.node(object).urn).filter(|_| absence.view.offers(object));
            let lack = match server.filter(|_| claim.relation == Relation::Serves) {
                Some(server) => format!("the graph has it only in `{}`", self.node(server).name),
                None => "the graph has both names, with no such edge between them".to_owned(),
            };
            return absence.weigh(lack, found);
        };
        let via = path.first().and_then(|id| self.records[*id].fact.edge()?.variant());
        let is_flow = claim.relation == Relation::Arrow && matches!(via, Some("message" | "data"));
        found.path = path;
        if is_flow {
            (Verdict::Ambiguous, "data flows this way, and the dependency runs the other; label the arrow".to_owned())
        } else {
            absence.weigh("the graph has it only the other way".to_owned(), found)
        }
    }

    fn why_unlinked(&self, name: &str, relation: Relation) -> String {
        match self.named(name, |_| true).first() {
            Some(id) => format!("`{name}` is a {}, which cannot take that side of `{relation}`", self.node(*id).label),
            None => format!("nothing in the graph is named `{name}`"),
        }
    }

    /// An edge goes when one of its ends is rejected, and is then more than outdated.
    fn state_of(&self, path: &[Id]) -> State {
        let state = |id: &Id| {
            let (record, key) = (&self.records[*id], self.records[*id].fact.key());
            let ends = [key.anchor()].into_iter().chain(key.target()).filter_map(|urn| self.id_of(urn));
            let has_rejected_end = || ends.into_iter().any(|end| self.records[end].state == State::Rejected);
            if record.state != State::Standing && has_rejected_end() { State::Rejected } else { record.state.clone() }
        };
        path.iter().map(state).max().unwrap_or(State::Standing)
    }

    pub(crate) fn tier_of(&self, path: &[Id]) -> Quality {
        path.iter().map(|id| self.records[*id].fact.verdict.quality).min().unwrap_or(Quality::Speculative)
    }
}
