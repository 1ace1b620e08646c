use cr_formats::dotenv::{self, Dialect};
use cr_formats::{helm, nginx, yaml};

fn read_by(dialect: Dialect, text: &str) -> Vec<String> {
    dotenv::entries(text, dialect).iter().map(|it| format!("{}:{}={}", it.line, it.name, it.value)).collect()
}

#[test]
fn an_env_file_is_unquoted_and_interpolated() {
    let text = "# no\nexport HOST = db # note\nURL=\"pg://${HOST}/${NAME:-farm}\"\nRAW='$HOST'\nOPEN=$ELSEWHERE";
    assert_eq!(
        read_by(Dialect::Compose, text),
        ["2:HOST=db", "3:URL=pg://db/farm", "4:RAW=$HOST", "5:OPEN=${ELSEWHERE}"]
    );
}

#[test]
fn each_reader_of_env_files_has_its_own_rules() {
    let text = "A=a#b\nB=`x`\nC='$A ${A}'\nD=$A/${A}";
    assert_eq!(read_by(Dialect::Compose, text), ["1:A=a#b", "2:B=`x`", "3:C=$A ${A}", "4:D=a#b/a#b"]);
    assert_eq!(read_by(Dialect::Node { expands: false }, text), ["1:A=a", "2:B=x", "3:C=$A ${A}", "4:D=$A/${A}"]);
    assert_eq!(read_by(Dialect::Node { expands: true }, text), ["1:A=a", "2:B=x", "3:C=a a", "4:D=a/a"]);
    assert_eq!(read_by(Dialect::Python, text), ["1:A=a#b", "2:B=`x`", "3:C=$A a#b", "4:D=$A/a#b"]);
    assert_eq!(read_by(Dialect::Php, text), ["1:A=a", "2:B=`x`", "3:C=$A ${A}", "4:D=$A/a"]);
}

#[test]
fn a_quoted_value_spans_lines_and_hides_what_looks_like_an_entry() {
    let text = "URL=http://barn\nNOTE=\"once \\\"old\\\":\nURL=http://shed\n\"\nLAST=1";
    assert_eq!(
        read_by(Dialect::Compose, text),
        ["1:URL=http://barn", "2:NOTE=once \"old\":\nURL=http://shed\n", "5:LAST=1"]
    );
}

#[test]
fn an_alternative_value_is_for_a_variable_that_is_set() {
    let value_of =
        |name: &str| ["SET", "EMPTY"].contains(&name).then(|| if name == "SET" { "1" } else { "" }.to_owned());
    let replaced =
        dotenv::interpolate("${SET:+a}|${EMPTY:+b}|${EMPTY+c}|${NONE:+d}|${EMPTY-e}|${API_URL:-}/v1", &value_of);
    assert_eq!(replaced, "a||c|||${API_URL}/v1");
}

fn rendered(template: &str, values: &str) -> Result<String, helm::Error> {
    let (values, mut definitions) = (yaml::documents(values).unwrap(), helm::Definitions::default());
    definitions
        .add(r#"{{- define "barn" -}} {{ printf "%s-%s" .Release.Name "barn" | trunc 63 }} {{- end }}"#)
        .unwrap();
    let chart = helm::Chart { name: "farm", values: Some(&Vec::from_iter(&values)), definitions: &definitions };
    helm::render(template, &chart).map(|it| it.text)
}

#[test]
fn a_template_takes_later_values_first_and_then_its_defaults() {
    let template =
        "host: {{ .Values.db.host }}\nport: {{ .Values.db.port | default 80 }}\nname: {{ .Values.db.name | quote }}";
    assert_eq!(
        rendered(template, "db: {host: a, name: barn}\n---\ndb: {host: b}").unwrap(),
        "host: b\nport: 80\nname: \"barn\""
    );
}

#[test]
fn a_template_decides_conditions_as_go_does() {
    let values = "{empty: '', plain: no, quoted: 'no', zero: 0, none: [], mode: live, hosts: {a: 1, b: 2}}";
    let cases = [
        ("{{ if or .Values.empty .Values.zero .Values.none .Values.absent }}a{{ else }}b{{ end }}", "b"),
        (
            r#"{{ if eq .Values.mode "off" }}a{{ else if and (not .Values.zero) (ne .Values.mode "x") }}b{{ else }}c{{ end }}"#,
            "b",
        ),
        ("{{ if .Values.plain }}a{{ else if .Values.quoted }}b{{ end }}", "b"),
        ("{{ with .Values.empty }}a{{ else }}{{ $.Values.mode }}{{ end }}", "live"),
        ("{{ range $host, $port := .Values.hosts }}{{ $host }}:{{ $port }} {{ end }}", "a:1 b:2 "),
        (r#"{{ $it := "a" }}{{ if .Values.mode }}{{ $it = "b" }}{{ end }}{{ $it }} {{/* }} */}}"#, "b "),
        (r#"http://{{ include "barn" . }}/{{ ternary "a" "b" (empty .Values.mode) }}"#, "http://farm-barn/b"),
        ("http://{{ if .Release.IsUpgrade }}a{{ else }}b{{ end }}", "http://${unset}"),
        ("{{- if .Capabilities.X }}\n- name: A\n  value: a\n{{- end }}", "\n- name: A\n  value: ${unset}"),
    ];
    for (template, expected) in cases {
        assert_eq!(rendered(template, values).unwrap(), expected, "{template}");
    }
}

#[test]
fn a_template_that_is_broken_or_endless_is_refused() {
    assert_eq!(rendered("a\n{{ if .Values.a }}", "").unwrap_err().line, 2);
    assert!(
        rendered(r#"{{ define "a" }}{{ include "a" . }}{{ include "a" . }}{{ end }}{{ include "a" . }}"#, "").is_err()
    );
}

#[test]
fn a_location_that_proxies_is_a_route() {
    let routes = nginx::routes(
        "server {\n  location / { root /www; }\n  # proxy_pass http://no;\n  location /api/ { proxy_pass http://barn:80/; }\n}",
    );
    let found: Vec<_> = routes.iter().map(|it| (it.prefix.as_str(), it.target.as_str(), it.line)).collect();
    assert_eq!(found, [("/api/", "http://barn:80/", 4)]);
}
