//! The lines of `coderadius.yaml` that answer a review item. What only the team knows stands in `<angle brackets>`.

use cr_graph::{Fact, Label, ReviewItem, Value};
use cr_grounding::{FactKind, ReviewCode as Code};

/// Nothing where the cure lies in the code.
pub fn lines_to_paste(fact: &Fact, item: &ReviewItem) -> Option<String> {
    let (node, code, detail) = (fact.node()?, &item.flag.code, item.flag.detail.as_str());
    let (name, file) = (quoted(&node.name), quoted(item.file.as_deref().unwrap_or_default()));
    let service = quoted(&node.urn.service_path());
    let technology = node.properties.get("technology").and_then(Value::as_str).filter(|it| *it != "broker");
    let broker =
        format!("messageBrokers:\n  - id: <name of the broker>\n    provider: {}", technology.unwrap_or("<provider>"));
    let in_file = |label: Label, name: &str, edge: &str| {
        let place = format!("file: {file}\n    completes: {code}");
        format!("entities:\n  - label: {label}\n    name: {name}\n    edge: {edge}\n    {place}")
    };
    let entity = |name: &str| format!("entities:\n  - label: {}\n    name: {name}\n    service: {service}", node.label);
    let mirror = || {
        let physical = format!("physical: [{{ broker: <name of the broker>, channel: {name} }}]");
        format!("{broker}\nmessage_channels:\n  mirrors:\n    - logical: {name}\n      {physical}")
    };
    let is = |codes: &[Code]| codes.contains(code);

    let accepted = |why: &str| {
        format!("accepted:\n  - id: {}\n    reason: <{why}>\n    expires: <year-month-day>", quoted(&item.id))
    };
    let hides = |kind: FactKind| item.flag.could_hide() == [kind];

    Some(match node.label {
        _ if is(&[Code::LIBRARY_WITHOUT_RULE]) => format!("packages:\n  ignore: [{}]", quoted(detail)),
        _ if is(&[Code::UNKNOWN_OPTION]) => accepted("why the name is right"),
        _ if is(&[Code::SERVICE_WITHOUT_FACTS]) => accepted("why it has none"),
        _ if is(&[Code::UNRESOLVED_RECEIVER]) && hides(FactKind::Tables) => {
            in_file(Label::DataContainer, "<table>", "<READS or WRITES>")
        }
        _ if is(&[Code::UNRESOLVED_RECEIVER]) && hides(FactKind::Calls) => {
            in_file(Label::ApiEndpoint, "<method and URL>", "CALLS")
        }
        _ if let Some(variable) = variable_in(detail).filter(|_| !is(&[Code::UNCONFIRMED_BROKER])) => {
            format!("variables:\n  {variable}: <value>")
        }
        _ if is(&[Code::UNMOUNTED_ROUTER]) => format!("mounts:\n  - file: {file}\n    prefix: <prefix, or />"),
        _ if is(&[Code::UNCONFIRMED_BROKER]) => broker,
        Label::SourceFile if is(&[Code::UNRESOLVED_TABLE, Code::UNPARSED_SQL]) => {
            in_file(Label::DataContainer, "<table>", "<READS or WRITES>")
        }
        Label::SourceFile if is(&[Code::UNRESOLVED_CHANNEL, Code::DYNAMIC_ROUTING]) => {
            in_file(Label::MessageChannel, "<channel>", "<PUBLISHES_TO or LISTENS_TO>")
        }
        Label::SourceFile if is(&[Code::UNRESOLVED_CALL]) => in_file(Label::ApiEndpoint, "<method and URL>", "CALLS"),
        Label::SourceFile if is(&[Code::UNRESOLVED_COMMAND]) => in_file(Label::SystemProcess, "<program>", "RUNS"),
        Label::SourceFile if is(&[Code::UNRESOLVED_PATH, Code::UNRESOLVED_RECEIVER]) => {
            format!(
                "entities:\n  - label: APIEndpoint\n    name: <method and path>\n    file: {file}\n    completes: {code}"
            )
        }
        _ if is(&[Code::UNRESOLVED_PATH]) => format!("{}\n    completes: {name}", entity("<method and path>")),
        _ if is(&[Code::UNRESOLVED_TABLE]) => format!("{}\n    completes: {name}", entity("<table>")),
        _ if is(&[Code::UNRESOLVED_CHANNEL]) => {
            format!("message_channels:\n  aliases:\n    - from: {}\n      name: <channel>", quoted(detail))
        }
        _ if is(&[Code::SEEN_WITHOUT_CODE]) => entity(&name),
        _ if is(&[Code::CONTRACT_WITHOUT_CODE]) => {
            format!("{}\n    reject: <false if it is served, else true>", entity(&name))
        }
        Label::MessageChannel if is(&[Code::SEVERAL_BROKERS, Code::COMPETING_WELDS]) => mirror(),
        Label::DataContainer if is(&[Code::COMPETING_WELDS]) => {
            format!("databases:\n  - id: <name of the database>\n    technology: <technology>\n    tables: [{name}]")
        }
        _ if is(&[Code::UNRESOLVED_CALL, Code::UNRESOLVED_HOST]) => accepted("why it varies"),
        _ => return None,
    })
}

/// The first `{$NAME}`.
fn variable_in(text: &str) -> Option<&str> {
    Some(text.split_once("{$")?.1.split_once('}')?.0)
}

/// A JSON string is a YAML string.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
