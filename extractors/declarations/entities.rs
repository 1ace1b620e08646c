//! Completes the code's findings with `mounts`, `class_routes` and `entities`, and adds those that are only declared.

use cr_config::{ClassRoute, Entity, Mount};
use cr_graph::claim::{self, About, Access, Broker, ChannelKind, Protocol, Role};
use cr_graph::{EdgeType, Label, Template, canonical_name};
use cr_grounding::{Basis, GapContext, RegistryKind, ReviewCode};
use cr_project::{FileId, Project};
use cr_resolve::{Site, Symbol};

use super::{ID, gaps, hosts, site, unit_named};
use cr_rules::findings::UnitFindings;
use cr_rules::findings::{Finding, Kind, TableName, Verb};

/// Returns a warning for each entry that names nothing.
pub fn apply(project: &Project, units: &mut [UnitFindings]) -> Vec<String> {
    let (sections, mut warnings) = (&project.config().sections, Vec::new());
    let mut warn = |line: u32, message: String| warnings.push(format!("{}:{line}: {message}", project.config().path()));
    for mount in &sections.mounts {
        let file = project.file(&project.declared_path(&mount.file));
        let findings = units.iter_mut().flat_map(|unit| &mut unit.findings).filter(|it| Some(it.site.file) == file);
        if findings.filter_map(|finding| apply_mount(mount, finding)).count() == 0 {
            warn(mount.line, format!("`{}` has no route that lacks a mount; remove the entry", mount.file));
        }
    }
    for route in &sections.message_channels.class_routes {
        units.iter_mut().flat_map(|unit| &mut unit.findings).for_each(|finding| apply_route(route, finding));
    }
    for entity in &sections.entities {
        if let Some(service) = entity.service.as_ref().filter(|name| unit_named(project, name).is_none()) {
            warn(entity.line, format!("no service is named `{service}`; `cr list --label Service` shows the names"));
        } else if entity.reject {
            withdraw_rejected(project, entity, units);
        } else if let Some(host) = hosts::completed_by(entity) {
            if hosts::fill(host, &entity.name, unit_of(project, entity), units) == 0 {
                warn(entity.line, format!("no call goes to `{host}`; remove the entry"));
            }
        } else if let Err(fault) = declare(project, entity, units) {
            warn(entity.line, fault);
        }
    }
    warnings
}

/// The unit that an entry is about, if it says.
pub fn unit_of(project: &Project, entity: &Entity) -> Option<usize> {
    let by_name = entity.service.as_ref().and_then(|name| unit_named(project, name));
    by_name.or_else(|| project.unit_of(file_of(project, entity)?))
}

/// Whether the entry answers for code that the analysis could not follow.
pub fn completes_code(entity: &Entity) -> bool {
    entity.completes.is_some()
}

fn file_of(project: &Project, entity: &Entity) -> Option<FileId> {
    project.file(&project.declared_path(entity.file.as_ref()?))
}

fn apply_mount(mount: &Mount, finding: &mut Finding) -> Option<()> {
    let (Kind::Endpoint { path, .. }, certainty) = (&mut finding.kind, &mut finding.certainty) else { return None };
    let flag = certainty.flags.iter().position(|flag| flag.code == ReviewCode::UNMOUNTED_ROUTER)?;
    certainty.flags.remove(flag);
    if certainty.flags.is_empty() {
        certainty.basis = Basis::Registry(RegistryKind::Declaration);
    }
    let segments: Vec<_> = mount.prefix.split('/').chain(path.split('/')).filter(|it| !it.is_empty()).collect();
    *path = format!("/{}", segments.join("/"));
    Some(())
}

fn apply_route(route: &ClassRoute, finding: &mut Finding) {
    let Kind::Claim { about, payload, .. } = &mut finding.kind else { return };
    let About::Message(message) = &mut **about else { return };
    let class = route.class.rsplit('\\').next().unwrap_or_default();
    let carried = payload.as_ref().and_then(|it| it.class.as_ref()?.class);
    let name = Template::text(&route.routing_key);
    if message.name != name && (carried.is_some_and(|it| it == class) || message.name == Template::text(class)) {
        message.name = name;
        finding.certainty.basis = Basis::Registry(RegistryKind::Declaration);
        finding.certainty.fallbacks.clear();
    }
}

/// What is rejected is still observed, to be shown as disputed, and takes no part in linking.
fn withdraw_rejected(project: &Project, entity: &Entity, units: &mut [UnitFindings]) {
    let unit = unit_of(project, entity);
    for finding in units.iter_mut().filter(|it| unit.is_none_or(|unit| unit == it.unit)).flat_map(|it| &mut it.findings)
    {
        let edge = match finding.kind {
            Kind::Access { verb: Verb::Reads, .. } => Some(EdgeType::Reads),
            Kind::Access { verb: Verb::Writes, .. } => Some(EdgeType::Writes),
            _ => None,
        };
        let is_meant = is_named(finding, entity.label, &entity.name) && entity.edge.is_none_or(|it| Some(it) == edge);
        finding.certainty.is_rejected |= is_meant;
    }
}

fn declare(project: &Project, entity: &Entity, units: &mut [UnitFindings]) -> Result<(), String> {
    let Some(site) = site(project, entity.line) else { return Ok(()) };
    let (unit, file) = (unit_of(project, entity), file_of(project, entity));
    let mut is_found = false;
    for found in units.iter_mut().filter(|it| unit.is_none_or(|unit| unit == it.unit)) {
        for finding in &mut found.findings {
            if entity.completes.as_ref().is_some_and(|partial| is_named(finding, entity.label, partial)) {
                rename(finding, &entity.name);
            }
            is_found |= is_named(finding, entity.label, &entity.name);
        }
    }
    let declared = |kind: Kind| {
        let mut declared = Finding::new(kind, &ID, site);
        declared.origin = file.map_or(site, |file| Site { file, line: 1 });
        declared.certainty.basis = Basis::Declared;
        declared.certainty.completes_code = completes_code(entity);
        declared
    };

    // A shared package's gap is that of each service which uses it.
    let mut has_answered = false;
    for found in units.iter_mut().filter(|it| entity.service.is_none() || Some(it.unit) == unit) {
        let Some(kind) = kind_of(entity, &found.findings) else { continue };
        for gap in gaps::answer(entity, file, &mut found.findings) {
            let kind = done_by(kind.clone(), gap.actor.as_deref().filter(|_| entity.function.is_some()));
            found.findings.extend((entity.edge.is_some() || !is_found).then(|| declared(kind.clone())));
            found.findings.push(gaps::as_witness(gap, kind));
            has_answered = true;
        }
    }
    let unit = unit.or(project.unit_of(site.file)).unwrap_or(0);
    let Some(found) = units.iter_mut().find(|it| it.unit == unit && !has_answered) else { return Ok(()) };
    let name = entity.function.as_deref().filter(|it| *it != GapContext::TOP_LEVEL);
    let function = file.zip(name).and_then(|(file, name)| gaps::function_called(project, file, name, &found.findings));
    if let Some(kind) = kind_of(entity, &found.findings).filter(|_| entity.edge.is_some() || !is_found) {
        found.findings.push(declared(done_by(kind, function.as_ref())));
    }
    match name.zip(entity.file.as_ref()).filter(|_| function.is_none()) {
        Some((name, file)) => Err(format!("`{file}` has no function `{name}`; correct the name, or remove the entry")),
        None => Ok(()),
    }
}

fn done_by(mut kind: Kind, function: Option<&Symbol>) -> Kind {
    if let Kind::Access { by, .. }
    | Kind::Claim { by, .. }
    | Kind::Process { by, .. }
    | Kind::Endpoint { handler: by, .. } = &mut kind
    {
        *by = function.cloned();
    }
    kind
}

/// Nothing for a label that needs no more than a node.
fn kind_of(entity: &Entity, found: &[Finding]) -> Option<Kind> {
    let claim = |about: About| Kind::Claim { about: Box::new(about), by: None, payload: None };
    let access = |verb: Verb| Kind::Access { verb, table: table_named(&entity.name), by: None };
    let (method, path) = endpoint_named(&entity.name);
    Some(match (entity.label, entity.edge) {
        (Label::ApiEndpoint, None) if path.starts_with('/') => Kind::Endpoint { method, path, handler: None },
        (Label::ApiEndpoint, Some(_)) => claim(About::Call(claim::Call {
            protocol: Protocol::Http,
            method,
            url: Template::text(&path),
            operation: None,
        })),
        (Label::DataContainer, edge) if entity.properties.get("kind").is_some_and(|it| it == "bucket") => {
            claim(About::Bucket {
                technology: entity.properties.get("technology").cloned().unwrap_or("s3".to_owned()),
                name: Template::text(&entity.name),
                access: edge.map(|it| if it == EdgeType::Reads { Access::Reads } else { Access::Writes }),
            })
        }
        (Label::DataContainer, None) => {
            Kind::Table { table: table_named(&entity.name), model: None, columns: Vec::new() }
        }
        (Label::DataContainer, Some(EdgeType::Reads)) => access(Verb::Reads),
        (Label::DataContainer, Some(_)) => access(Verb::Writes),
        (Label::MessageChannel, Some(EdgeType::PublishesTo)) => claim(message(entity, Role::Publishes, found)),
        (Label::MessageChannel, Some(_)) => claim(message(entity, Role::Listens, found)),
        (Label::SystemProcess, Some(_)) => Kind::Process { name: entity.name.clone(), schedule: None, by: None },
        _ => return None,
    })
}

/// It is the channel of this name that the service's code uses, if there is one.
fn message(entity: &Entity, role: Role, found: &[Finding]) -> About {
    let name = Template::text(&entity.name);
    let known = found.iter().find_map(|finding| match &finding.kind {
        Kind::Claim { about, .. } if let About::Message(it) = &**about => Some(it).filter(|it| it.name == name),
        _ => None,
    });
    let technology = entity.properties.get("technology").cloned().unwrap_or_default();
    let kind = entity.properties.get("kind").and_then(|kind| serde_json::from_value(kind.as_str().into()).ok());
    About::Message(claim::Message {
        role,
        broker: known.map_or(Broker { technology, address: None }, |it| it.broker.clone()),
        kind: kind.or(known.map(|it| it.kind)).unwrap_or(ChannelKind::Queue),
        within: known
            .and_then(|it| it.within.clone())
            .or(entity.properties.get("exchange").map(|it| Template::text(it))),
        name,
        routing: None,
        payload: None,
        jobs: Vec::new(),
    })
}

fn is_named(finding: &Finding, label: Label, name: &str) -> bool {
    match (&finding.kind, label) {
        (Kind::Endpoint { method, path, .. }, Label::ApiEndpoint) => {
            canonical_name(&format!("{method} {path}")) == canonical_name(name)
        }
        (_, Label::DataContainer) => finding.table().is_some_and(|table| table.folded() == table_named(name).folded()),
        _ => false,
    }
}

fn rename(finding: &mut Finding, name: &str) {
    match &mut finding.kind {
        Kind::Endpoint { method, path, .. } => (*method, *path) = endpoint_named(name),
        Kind::Table { table, .. } | Kind::Access { table, .. } => *table = table_named(name),
        _ => {}
    }
    finding.certainty.flags.clear();
    finding.certainty.basis = Basis::Registry(RegistryKind::Declaration);
}

fn endpoint_named(name: &str) -> (String, String) {
    let (method, path) = name.split_once(' ').unwrap_or_default();
    let parameter = |segment: &str| segment.strip_prefix(':').map_or(segment.to_owned(), |name| format!("{{{name}}}"));
    (method.to_uppercase(), path.trim().split('/').map(parameter).collect::<Vec<_>>().join("/"))
}

fn table_named(name: &str) -> TableName {
    name.split_once('.').map_or(TableName::new(None, name), |(schema, name)| TableName::new(Some(schema), name))
}
