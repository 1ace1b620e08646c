use std::path::Path;

use cr_config::Config;

fn error_of(text: &str) -> String {
    Config::parse("coderadius.yaml", text).unwrap_err().to_string()
}

fn in_repository(path: &str) -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

#[test]
fn a_slip_gets_its_place_and_the_word_that_was_meant() {
    assert_eq!(
        error_of("databases: []\nmesageBrokers: []\n"),
        "unknown key `mesageBrokers`\n  --> coderadius.yaml:2:1\n  help: did you mean `messageBrokers`?"
    );
    let nested = error_of("messageBrokers:\n  - {id: a, provider: rabitmq}\n");
    assert!(nested.contains("coderadius.yaml:2:23") && nested.contains("did you mean `rabbitmq`?"), "{nested}");
    let label = error_of("entities:\n  - label: DataContaner\n    name: a\n");
    assert!(label.contains(":2:12") && label.contains("did you mean `DataContainer`?"), "{label}");
}

#[test]
fn each_other_fault_names_its_cure() {
    let faults = [
        ("databases:\n  - id: main\n", "lacks `technology`"),
        ("databases:\n  id: main\n", "start each entry with `- `"),
        ("databases:\n  - {id: a, technology: b}\n  - {id: a, technology: c}\n", ":3:10"),
        ("accepted:\n  - {id: a, reason: b, expires: 31.01.2030}\n", "year-month-day"),
        ("entities:\n  - {label: DataContainer, name: a, edge: CALLS}\n", "write `READS` or `WRITES`"),
        ("message_channels:\n  mirrors:\n    - {logical: a, physical: [{broker: b, channel: c}]}\n", "no broker has"),
        ("databases: [\n", "mend the YAML"),
    ];
    for (text, cure) in faults {
        assert!(error_of(text).contains(cure), "{}", error_of(text));
    }
}

#[test]
fn yaml_as_people_save_it_is_read() {
    let text = "\u{feff}x-base: &base\r\n  technology: mysql\r\ndatabases:\r\n  - <<: *base\r\n    id: 7\r\n    tables: wp_*\r\n\
        hints:\r\n---\r\ndatabases:\r\n  - {id: b, technology: redis, shared: Yes}\r\n";
    let databases = Config::parse("coderadius.yaml", text).unwrap().sections.databases;
    assert_eq!((databases[0].id.as_str(), &databases[0].tables[..]), ("7", &["wp_*".to_owned()][..]));
    assert!(databases[1].shared);
    assert!(Config::parse("coderadius.yaml", "# nothing yet\n").unwrap().warnings.is_empty());
}

#[test]
fn a_section_without_effect_gives_one_warning() {
    let config = Config::parse("coderadius.yaml", "ingestion:\n  maxFieldsPerPayload: 50\n  other: 1\n").unwrap();
    assert_eq!(config.warnings, ["coderadius.yaml:1: the section `ingestion` has no effect"]);
}

#[test]
fn an_alias_bomb_is_refused() {
    let levels = (1..12).map(|n| format!("x-{n}: &l{n} [{}]\n", vec![format!("*l{}", n - 1); 9].join(", ")));
    assert!(error_of(&format!("x-0: &l0 [a]\n{}", levels.collect::<String>())).contains("aliases expand"));
}

#[test]
fn the_example_is_valid() {
    let text = std::fs::read_to_string(in_repository("coderadius.yaml.example")).unwrap();
    let config = Config::parse("coderadius.yaml.example", &text).unwrap();
    assert!(config.warnings.is_empty() && !config.sections.entities.is_empty());
}

#[test]
fn the_published_schema_is_current() {
    let published = std::fs::read_to_string(in_repository("schemas/coderadius.schema.json")).unwrap();
    let is_current = serde_json::from_str::<serde_json::Value>(&published).unwrap() == cr_config::schema();
    assert!(is_current, "run `cr validate --schema > schemas/coderadius.schema.json`");
}

#[test]
fn repeated_keys_add_up_at_any_depth() {
    let first = "variables: {A: 1}\nentities: [{label: DataContainer, name: a}]\npackages: {ignore: a}\n\
        message_channels:\n  aliases: [{from: a, name: b}]\n  aliases: [{from: c, name: d}]\n\
        messageBrokers: [{id: mq, provider: nats}]\ndatabases: [{id: main, technology: mysql, tables: [a]}]\n";
    let second = "variables: {A: 1, B: 2}\nentities: [{label: DataContainer, name: b}]\npackages: {ignore: [b]}\n\
        message_channels:\n  aliases: [{from: e, name: f}]\n\
        messageBrokers: [{id: mq, provider: nats}]\ndatabases: [{id: main, technology: mysql, tables: [b]}]\nentities:\n";
    let sections = Config::parse("coderadius.yaml", &[first, second].concat()).unwrap().sections;
    assert_eq!(
        (sections.variables.len(), sections.message_channels.aliases.len(), sections.message_brokers.len()),
        (2, 3, 1)
    );
    assert_eq!(Vec::from_iter(sections.entities.iter().map(|it| (it.name.as_str(), it.line))), [("a", 2), ("b", 10)]);
    assert_eq!([&sections.packages.ignore[..], &sections.databases[0].tables], [["a", "b"]; 2]);
}

#[test]
fn two_values_for_one_key_are_refused_with_both_lines() {
    for (text, said) in [
        (
            "variables:\n  A: 1\nvariables:\n  A: 2\n",
            "`A` has one value on line 2 and another on line 4\n  --> coderadius.yaml:4:3",
        ),
        ("entities:\n  - label: Service\n    name: a\n    name: b\n", "line 3 and another on line 4"),
        ("services: {topology: auto}\n---\nservices: {topology: monolith}\n", "line 1 and another on line 3"),
    ] {
        assert!(error_of(text).contains(said), "{}", error_of(text));
    }
    let overridden = "x-a: &a {technology: mysql}\ndatabases: [{<<: *a, id: a, technology: redis}]\n";
    assert_eq!(Config::parse("coderadius.yaml", overridden).unwrap().sections.databases[0].technology, "redis");
}

#[test]
fn a_placeholder_is_refused_and_other_angle_brackets_are_not() {
    assert_eq!(
        error_of("variables:\n  QUEUE: <value>\n"),
        "`<value>` is a placeholder\n  --> coderadius.yaml:2:10\n  help: write the real value in its place, without the angle \
         brackets, or delete the entry"
    );
    for text in [
        "mounts:\n  - file: a.ts\n    prefix: <prefix, or />\n",
        "mounts: [{file: a.ts, prefix: /<prefix>}]\n",
        "messageBrokers: [{id: a, provider: <provider>}]\n",
        "entities: [{label: APIEndpoint, name: GET <method and path>}]\n",
        "entities: [{label: DataContainer, name: \"shop.<table>\"}]\n",
        "accepted: [{id: a, reason: <why it varies>, expires: 2030-01-31}]\n",
    ] {
        assert!(error_of(text).contains("is a placeholder"), "{}", error_of(text));
    }
    let own = "entities: [{label: APIEndpoint, name: GET /users/<id>}, {label: DataStructure, name: Page<User>}]\n\
        hints: [{description: It sends to <prefix>.events}]\n";
    Config::parse("coderadius.yaml", own).unwrap();
}

#[test]
fn a_version_and_hints_as_a_map_are_read() {
    let text = "version: 1\nhints:\n  custom_knowledge: |\n    Keys name queues.\n  Outbox: It relays.\nsymbols: [{key: a}]\n\
        hints: [{patterns: [Bus], description: It sends.}]\n";
    let config = Config::parse("coderadius.yaml", text).unwrap();
    let hints: Vec<_> = config.sections.hints.iter().map(|it| it.description.as_str()).collect();
    assert_eq!(hints, ["Keys name queues.", "Outbox: It relays.", "It sends."]);
    assert_eq!(config.warnings, ["coderadius.yaml:6: the section `symbols` has no effect"]);
}

#[test]
fn values_as_people_type_them_are_read() {
    let text = "databases: [{id: a, technology: mysql, tables: \"orders, wp_*\"}, {id: b, technology: mysql, tables: \"{a,b}\"}]\n\
        accepted: [{id: 0123456789AB, reason: a, expires: 2030-01-31}]\n";
    let sections = Config::parse("coderadius.yaml", text).unwrap().sections;
    assert!(sections.databases[0].tables == ["orders", "wp_*"] && sections.databases[1].tables == ["{a,b}"]);
    assert_eq!(
        (sections.accepted[0].id.as_str(), cr_config::environment("Production")),
        ("0123456789ab", "production")
    );
}
