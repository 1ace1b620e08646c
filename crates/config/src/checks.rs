//! What the schema cannot say.

use cr_graph::{EdgeType, Label};

use crate::{Config, Entity, Error, WrapperKind};

pub fn check(config: &mut Config) -> Result<(), Error> {
    config.sections.accepted.iter_mut().for_each(|accepted| accepted.id.make_ascii_lowercase());
    let sections = &config.sections;
    let brokers: Vec<_> = sections.message_brokers.iter().map(|it| (it.id.as_str(), it.line)).collect();
    let databases: Vec<_> = sections.databases.iter().map(|it| (it.id.as_str(), it.line)).collect();
    for ids in [&brokers, &databases] {
        let is_repeat = |(position, (id, _)): &(usize, &(&str, u32))| ids[..*position].iter().any(|it| it.0 == *id);
        if let Some((_, (id, line))) = ids.iter().enumerate().find(is_repeat) {
            return Err(config.error_in(*line, &format!("the id `{id}` is taken; give each entry its own")));
        }
    }
    for physical in sections.message_channels.mirrors.iter().flat_map(|mirror| &mirror.physical) {
        if brokers.iter().all(|(id, _)| *id != physical.broker) {
            let ids: String = brokers.iter().map(|(id, _)| format!(" `{id}`")).collect();
            let message = format!("no broker has the id `{}`; add it to messageBrokers, beside{ids}", physical.broker);
            return Err(config.error_in(physical.line, message.trim_end_matches(", beside")));
        }
    }
    for accepted in &sections.accepted {
        accepted.expires.iter().try_for_each(|date| check_date(config, accepted.line, date))?;
    }
    crate::policies::check(config)?;
    for entity in &sections.entities {
        fault_of(entity).map_or(Ok(()), |message| Err(config.error_in(entity.line, &message)))?;
    }
    let is_idle = |kind: WrapperKind| matches!(kind, WrapperKind::HttpRoute | WrapperKind::ScheduledJob);
    for wrapper in sections.decorators.iter().filter(|wrapper| is_idle(wrapper.kind)) {
        let place = format!("{}:{}", config.source.path, wrapper.line);
        config.warnings.push(format!("{place}: this kind of decorator has no effect; describe it under `rules`"));
    }
    Ok(())
}

pub fn check_date(config: &Config, line: u32, date: &str) -> Result<(), Error> {
    let message = format!("`{date}` is no date; write it as year-month-day, such as 2030-01-31");
    if is_date(date) { Ok(()) } else { Err(config.error_in(line, &message)) }
}

/// Whether it is a day, as year-month-day.
pub fn is_date(text: &str) -> bool {
    humantime::parse_rfc3339(&format!("{text}T00:00:00Z")).is_ok()
}

fn fault_of(entity: &Entity) -> Option<String> {
    let edges: &[EdgeType] = match entity.label {
        Label::ApiEndpoint => &[EdgeType::Calls],
        Label::DataContainer => &[EdgeType::Reads, EdgeType::Writes],
        Label::MessageChannel => &[EdgeType::PublishesTo, EdgeType::ListensTo],
        Label::SystemProcess => &[EdgeType::Runs],
        Label::Service => &[EdgeType::DependsOn],
        _ => &[],
    };
    if entity.name.is_empty() {
        return Some("`name` is empty; write the name as cr list shows it".to_owned());
    }
    if entity.function.is_some() && entity.file.is_none() {
        return Some("`function` needs `file`; add the file that holds the function".to_owned());
    }
    if entity.label == Label::ApiEndpoint && !entity.name.contains(' ') {
        return Some(format!("`{}` lacks its method; write an endpoint as GET /users/{{id}}", entity.name));
    }
    let edge = entity.edge.filter(|edge| !edges.contains(edge))?;
    let choices: Vec<_> = edges.iter().map(|edge| format!("`{edge}`")).collect();
    let cure = if choices.is_empty() { "leave it out".to_owned() } else { format!("write {}", choices.join(" or ")) };
    Some(format!("no `{edge}` edge leads to a {}; {cure}", entity.label))
}
