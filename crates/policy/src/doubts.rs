//! Which gaps could hide a row of a user's query.

use cr_graph::{EdgeType, Label};
use cr_grounding::FactKind::{self, Calls, Channels, Endpoints, Fields, Owners, Tables};
use cr_query::{Row, Statement};

/// Each gap, in the columns of a violation that is unknown.
pub const GAPS: &str = "SELECT urn, name, reason, service, service_urn, team, repo, file, line, id AS key, 1 AS unknown, \
    hides, pattern, code FROM gaps";

const OF_DEPENDENCIES: &[FactKind] = &[Calls, Tables, Channels];
/// No gap names these among what it hides, and code that was not read has them all the same.
const OF_CODE: [Label; 4] = [Label::SourceFile, Label::Function, Label::Class, Label::Package];
const OF_UNREAD_CODE: [&str; 2] = ["unread-service", "unread-file"];

/// It goes by the views that the query reads, and by the labels and edge types that it asks for.
pub fn bears_on(statement: &Statement) -> impl Fn(&Row) -> bool {
    let wanted = |column: &'static str| {
        let comparisons = statement.comparisons().iter().filter(move |it| it.column == column && !it.is_negated);
        comparisons.map(|it| it.value.as_str()).collect::<Vec<_>>()
    };
    let (labels, edges) = (wanted("label"), wanted("type"));
    let mut kinds: Vec<FactKind> = Vec::new();
    kinds.extend(edges.iter().filter_map(|it| it.parse().ok()).flat_map(hiding_edge));
    kinds.extend(labels.iter().filter_map(|it| it.parse().ok()).flat_map(hiding_node));
    let asks_for_code = labels.iter().filter_map(|it| it.parse().ok()).any(|label| OF_CODE.contains(&label));
    let is_narrowed = (!labels.is_empty() || !edges.is_empty()) && !statement.has_alternative_to(&["label", "type"]);
    // A label that no use has, such as Service, narrows another view of the statement.
    let are_uses_narrowed = is_narrowed && kinds.iter().any(|kind| OF_DEPENDENCIES.contains(kind));
    let of_views: [(&str, bool, &[FactKind]); 10] = [
        ("nodes", !is_narrowed, &FactKind::ALL),
        ("edges", !is_narrowed, &FactKind::ALL),
        ("uses", !are_uses_narrowed, OF_DEPENDENCIES),
        ("reaches", !are_uses_narrowed, OF_DEPENDENCIES),
        ("reaches", true, &[Endpoints]),
        ("dependencies", true, OF_DEPENDENCIES),
        ("cycles", true, OF_DEPENDENCIES),
        ("endpoints", true, &[Endpoints]),
        ("databases", true, &[Tables]),
        ("fields", true, &[Fields]),
    ];
    kinds.extend(of_views.iter().filter(|(view, counts, _)| *counts && statement.reads(view)).flat_map(|it| it.2));
    // A dependency also rests on the code at its other end, and a cycle on that of any service.
    let is_local = statement.is_conjunction() && !statement.reads("dependencies") && !statement.reads("cycles");
    let [services, repos] = ["service", "repo"].map(|it| if is_local { wanted(it) } else { Vec::new() });
    move |gap| {
        let is_in = |names: &[&str], column| names.is_empty() || gap.text(column).is_none_or(|it| names.contains(&it));
        let hides_code = asks_for_code && gap.text("code").is_some_and(|it| OF_UNREAD_CODE.contains(&it));
        (hides_code || hides_any(gap, &kinds)) && is_in(&services, "service") && is_in(&repos, "repo")
    }
}

pub fn hides_any(gap: &Row, kinds: &[FactKind]) -> bool {
    kinds.iter().any(|kind| gap.text("hides") == Some(kind.as_str()))
}

pub fn hiding_edge(kind: EdgeType) -> &'static [FactKind] {
    match kind {
        EdgeType::Calls => &[Calls],
        EdgeType::Reads | EdgeType::Writes | EdgeType::Defines | EdgeType::Migrates | EdgeType::UsesColumns => {
            &[Tables]
        }
        EdgeType::PublishesTo | EdgeType::ListensTo | EdgeType::RoutesTo => &[Channels],
        EdgeType::HandledBy | EdgeType::HasEndpoint | EdgeType::PassesThrough | EdgeType::Exposes => &[Endpoints],
        EdgeType::ConnectsTo | EdgeType::HostedOn => &[Tables, Channels],
        EdgeType::DependsOn => OF_DEPENDENCIES,
        EdgeType::HasShape => &[Fields],
        EdgeType::Owns | EdgeType::OwnsRepository => &[Owners],
        _ => &[],
    }
}

fn hiding_node(label: Label) -> &'static [FactKind] {
    match label {
        Label::ApiEndpoint | Label::ApiInterface => &[Endpoints, Calls],
        Label::DataContainer | Label::Datastore | Label::Database | Label::Cache => &[Tables],
        Label::MessageChannel | Label::MessageBroker | Label::BrokerCandidate => &[Channels],
        Label::DataStructure => &[Fields],
        Label::Team => &[Owners],
        _ => &[],
    }
}
