//! Builds linked observations, each at the place of the claim behind it.

use cr_graph::claim::Claim;
use cr_graph::{EdgeType, Label, Observation, Origin, Scope, Subject, Urn};
use cr_grounding::{Basis, Derivation, ExtractorId, Footing, Grounding, Quality, RegistryKind};
use rustc_hash::FxHashSet;

const LINKER: ExtractorId = ExtractorId::new("linker@v3");

/// A claim with its place and grounding.
#[derive(Clone, Copy)]
pub struct Stated<'a> {
    pub claim: &'a Claim,
    pub at: &'a Observation,
}

impl Stated<'_> {
    pub fn node(&self, urn: &Urn, label: Label, name: &str, grounding: &Grounding) -> Observation {
        // A model's name displaces only that of the thing itself, and not its edges, its broker or its host.
        let is_named = matches!(label, Label::MessageChannel | Label::ApiEndpoint);
        let grounding = if is_named { grounding.clone() } else { grounding.clone().without_displaced() };
        self.placed(self.origin().node(urn.clone(), label, name, grounding))
    }

    pub fn edge(&self, kind: EdgeType, from: &Urn, to: &Urn, grounding: &Grounding) -> Observation {
        self.placed(self.origin().edge(kind, from.clone(), to.clone(), grounding.clone().without_displaced()))
    }

    /// The function or file that acts, or else the holder.
    pub fn actor(&self) -> &Urn {
        self.claim.actor.as_ref().unwrap_or(&self.claim.holder)
    }

    /// Welds `urn` to whatever else has this name at this resolved place. Welds compete only within one `setting`.
    pub fn weld(
        &self,
        urn: &Urn,
        label: Label,
        (place, name): (&str, &str),
        reason: &str,
        setting: &str,
    ) -> Observation {
        let meeting_point = Urn::new(label, Scope { repo: "", service: "" }, Some(place), name);
        let grounding = Grounding::observed(LINKER, Basis::Registry(RegistryKind::Manifest), &[]);
        self.placed(self.origin().weld(urn.clone(), meeting_point, reason, grounding)).in_env(setting)
    }

    /// The holder's dependency on another service.
    pub fn depends_on(&self, other: &Urn, via: &str, grounding: &Grounding) -> Observation {
        self.edge(EdgeType::DependsOn, &self.claim.holder, other, grounding).with("via", via)
    }

    fn origin(&self) -> Origin {
        Origin { repo: self.at.repo.clone(), commit: self.at.commit.clone() }
    }

    fn placed(&self, observation: Observation) -> Observation {
        Observation { file: self.at.file.clone(), line: self.at.line, is_moot: self.at.is_moot, ..observation }
    }
}

/// The grounding of what follows from facts of these tiers.
pub fn derived(first: Quality, second: Quality, footing: Footing) -> Grounding {
    let basis = Derivation::best_of([([first, second], footing)]).map_or(Basis::Untagged, Basis::Derived);
    Grounding::observed(LINKER, basis, &[])
}

#[derive(Default)]
pub struct Output {
    /// Boxed, so that a larger table and sorting move little.
    observations: FxHashSet<Box<Observation>>,
    said: FxHashSet<(Subject, Quality, Option<String>)>,
}

impl Output {
    pub fn add(&mut self, observation: Observation, env: Option<&str>) {
        self.observations.insert(in_env(observation, env).into());
    }

    /// For what many places imply, such as a broker: the first one at each tier is its witness.
    pub fn add_once(&mut self, observation: Observation, env: Option<&str>) {
        let observation = in_env(observation, env);
        if self.said.insert((observation.subject.clone(), observation.grounding.quality(), observation.env.clone())) {
            self.observations.insert(observation.into());
        }
    }

    /// What holds outside any environment is not repeated for each.
    pub fn finish(self) -> Vec<Observation> {
        let (mut particular, mut general) = (Vec::new(), self.observations);
        particular.extend(general.extract_if(|it| it.env.is_some()));
        particular.retain_mut(|it| {
            let env = it.env.take();
            let is_repeat = general.contains(it);
            it.env = env;
            !is_repeat
        });
        let mut all: Vec<_> = general.into_iter().chain(particular).collect();
        all.sort_unstable();
        all.into_iter().map(|it| *it).collect()
    }
}

fn in_env(observation: Observation, env: Option<&str>) -> Observation {
    Observation { env: observation.env.or_else(|| env.map(str::to_owned)), ..observation }
}
