//! The entries that the linker and the review queue need, as claims.

use cr_config::{Entity, Package, Sections};
use cr_graph::claim::{About, ChannelKind, Claim, Declaration, DeclaredFact};
use cr_graph::secrets::{is_secret_name, without_credentials};
use cr_graph::{Label, Observation, Origin, Urn};
use cr_grounding::{Basis, Grounding};
use cr_project::Project;

use super::{ID, entities, hosts};

/// `seen` is what the code states. An entry of `entities` is applied to that here, and to the rest by the linker.
pub fn observations(project: &Project, origin: &Origin, seen: &[Observation]) -> Vec<Observation> {
    let sections = &project.config().sections;
    let claim = |declaration: Declaration, line: u32, grounding: Grounding| {
        let claim = Claim { holder: Urn::repository(&origin.repo), actor: None, about: About::Declared(declaration) };
        origin.claim(claim, grounding).at(project.config().path(), line)
    };
    let declared = || Grounding::observed(ID, Basis::Declared, &[]);
    let mut observations = Vec::new();
    for (declaration, line, env) in declarations(sections) {
        let env = env.map(|env| cr_config::environment(env).to_owned());
        observations.push(Observation { env, ..claim(declaration, line, declared()) });
    }
    for entity in &sections.entities {
        let Some(mut fact) = declared_fact(project, entity) else { continue };
        let grounding = if entities::completes_code(entity) { declared().completing_code() } else { declared() };
        let applied = fact.apply(&claim(Declaration::Fact(fact.clone()), entity.line, grounding.clone()), seen);
        fact.is_applied = !applied.is_empty();
        observations.extend(applied);
        observations.push(claim(Declaration::Fact(fact), entity.line, grounding));
    }
    observations
}

/// Each with its line and environment.
fn declarations(sections: &Sections) -> Vec<(Declaration, u32, Option<&str>)> {
    let mut all = Vec::new();
    for it in &sections.databases {
        let (id, technology, tables) = (it.id.clone(), it.technology.clone(), it.tables.clone());
        all.push((Declaration::Database { id, technology, is_shared: it.shared, tables }, it.line, None));
    }
    for it in &sections.message_brokers {
        let (host, vhost) = (it.host.as_deref().map(without_credentials), it.vhost.clone());
        let details = [
            ("port", it.port.map(|port| port.to_string())),
            ("region", it.region.clone()),
            ("cluster", it.cluster.clone()),
        ];
        let details = details.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?))).collect();
        let broker = Declaration::Broker { id: it.id.clone(), technology: it.provider.clone(), host, vhost, details };
        all.push((broker, it.line, it.env.as_deref()));
    }
    for it in &sections.message_channels.aliases {
        let (from, name, technology, topic) =
            (it.from.clone(), it.name.clone(), it.technology.clone(), it.topic.clone());
        all.push((
            Declaration::Alias { from, name, kind: it.channel_kind.map(channel_kind), technology, topic },
            it.line,
            None,
        ));
    }
    for it in &sections.message_channels.mirrors {
        let physical = it.physical.iter().map(|it| (it.broker.clone(), it.channel.clone())).collect();
        all.push((Declaration::Mirror { logical: it.logical.clone(), physical }, it.line, None));
    }
    for package in &sections.packages.analyze {
        if let Package::Typed(client) = package
            && let (Some(label), Some(url)) = (&client.label, &client.base_url)
        {
            all.push((Declaration::ApiName { url: without_credentials(url), name: label.clone() }, client.line, None));
        }
    }
    for it in &sections.policies {
        all.extend(serde_json::to_string(it).map(|entry| (Declaration::Policy { entry }, it.line, None)));
    }
    for it in &sections.accepted {
        let (id, reason, expires) = (it.id.clone(), it.reason.clone(), it.expires.clone());
        all.push((Declaration::Accepted { id, reason, expires, hides_nothing: it.hides_nothing }, it.line, None));
    }
    all
}

/// Nothing for a declared edge or host that has become a finding.
fn declared_fact(project: &Project, entity: &Entity) -> Option<DeclaredFact> {
    let unit = entities::unit_of(project, entity).map(|unit| &project.units()[unit].path);
    let is_finding = entity.edge.is_some() && !entity.reject && entity.label != Label::Service
        || hosts::completed_by(entity).is_some();
    let properties = entity.properties.iter().filter(|(key, _)| !is_secret_name(key));
    (!is_finding && (unit.is_some() || entity.service.is_none())).then(|| DeclaredFact {
        label: entity.label,
        name: entity.name.clone(),
        service: unit.map(|path| if path.is_empty() { ".".to_owned() } else { path.clone() }),
        edge: entity.edge,
        is_rejected: entity.reject,
        properties: properties.map(|(key, value)| (key.clone(), without_credentials(value))).collect(),
        is_applied: false,
    })
}

fn channel_kind(kind: cr_config::ChannelKind) -> ChannelKind {
    use cr_config::ChannelKind as Given;
    match kind {
        Given::Queue | Given::Subscription => ChannelKind::Queue,
        Given::Topic => ChannelKind::Topic,
        Given::Exchange => ChannelKind::Exchange,
        Given::Subject => ChannelKind::Subject,
        Given::Stream => ChannelKind::Stream,
    }
}
