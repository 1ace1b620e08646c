use cr_formats::yaml::documents;

#[test]
fn merges_duplicates_and_lines() {
    let found =
        documents("\u{feff}base: &b {x: 1, y: 2}\r\nown:\r\n  y: 3\r\n  <<: *b\r\n  y: true\r\n---\r\n- a").unwrap();
    let own = found[0].get("own").unwrap();
    let entries: Vec<_> = own.entries().map(|(key, node)| (key, node.scalar_text().unwrap())).collect();
    assert_eq!(entries, [("y", "true"), ("x", "1")]);
    assert_eq!((own.key_line, own.line, own.get("y").unwrap().as_bool()), (2, 3, Some(true)));
    assert_eq!(found[1].items().next().unwrap().as_str(), Some("a"));
}

#[test]
fn symfony_scalars_and_tags() {
    let found = documents("a: %kernel.dir%/x\nb: [@mailer, '%c%']\nc: !php/const App\\X::Y\nd:").unwrap();
    let get = |key| found[0].get(key).unwrap();
    assert_eq!(get("a").as_str(), Some("%kernel.dir%/x"));
    assert_eq!(get("b").items().filter_map(|item| item.as_str()).collect::<Vec<_>>(), ["@mailer", "%c%"]);
    assert_eq!((get("c").tag.as_deref(), get("c").as_str()), (Some("!php/const"), Some("App\\X::Y")));
    assert!(get("d").is_null());
    let found = documents("route:\n  defaults: { a: -, b: - }\n  methods: [\n  GET,\n]\n").unwrap();
    let defaults = found[0].get("route").unwrap().get("defaults").unwrap();
    assert_eq!(defaults.entries().filter_map(|(_, value)| value.as_str()).collect::<Vec<_>>(), ["-", "-"]);
}

#[test]
fn json() {
    let found = documents("{\n\t\"a\":\"\\ud83d\\ude00\\/\",\n\t\"b\":[1,null]\n}").unwrap();
    assert_eq!(found[0].get("a").unwrap().as_str(), Some("😀/"));
    assert_eq!(found[0].get("b").unwrap().line, 3);
}

#[test]
fn bad_input_names_its_place() {
    assert_eq!(documents("a: 1\nb: c: d").unwrap_err().line, 2);
    let levels = (1..40).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}]\n", n - 1));
    assert!(documents(&format!("a0: &a0 x\n{}", levels.collect::<String>())).unwrap_err().message.contains("aliases"));
    assert!(documents(&"- ".repeat(10_000)).is_err());
}
