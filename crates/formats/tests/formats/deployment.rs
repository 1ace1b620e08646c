use cr_formats::{dotenv, helm, nginx, yaml};

#[test]
fn an_env_file_is_unquoted_and_interpolated() {
    let entries = dotenv::entries(
        "# no\nexport HOST = db # note\nURL=\"pg://${HOST}/${NAME:-farm}\"\nRAW='$HOST'\nOPEN=$ELSEWHERE",
    );
    let values: Vec<_> = entries.iter().map(|it| (it.name.as_str(), it.value.as_str(), it.line)).collect();
    assert_eq!(
        values,
        [("HOST", "db", 2), ("URL", "pg://db/farm", 3), ("RAW", "$HOST", 4), ("OPEN", "${ELSEWHERE}", 5)]
    );
}

#[test]
fn a_template_takes_later_values_first_and_then_its_defaults() {
    let values = yaml::documents("host: a\n---\nhost: b").unwrap();
    let template =
        "host: {{ .Values.host }}\nport: {{ .Values.port | default 80 }}\n{{- if .Values.off }}\noff: 1\n{{- end }}";
    let rendered = yaml::documents(&helm::render(template, "farm", &values.iter().collect::<Vec<_>>())).unwrap();
    let entries: Vec<_> = rendered[0].entries().map(|(key, value)| (key, value.scalar_text().unwrap())).collect();
    assert_eq!(entries, [("host", "b"), ("port", "80")]);
}

#[test]
fn a_location_that_proxies_is_a_route() {
    let routes = nginx::routes(
        "server {\n  location / { root /www; }\n  # proxy_pass http://no;\n  location /api/ { proxy_pass http://barn:80/; }\n}",
    );
    let found: Vec<_> = routes.iter().map(|it| (it.prefix.as_str(), it.target.as_str(), it.line)).collect();
    assert_eq!(found, [("/api/", "http://barn:80/", 4)]);
}
