//! Manifests and env files decide where a call goes.

use crate::workspace::Workspace;

/// `cart` calls `$STALL_URL`, which `barn` and `shed` both could answer.
fn with(files: &str) -> Workspace {
    let server = |name: &str| {
        format!(
            "--- {name}/package.json\n{{\"dependencies\": {{\"express\": \"4\"}}}}\n--- {name}/index.js\nrequire('express')().get('/hay', f);\n"
        )
    };
    let cart = "--- cart/package.json\n{\"scripts\": {}}\n--- cart/index.js\nfetch(`${process.env.STALL_URL}/hay`);\n";
    Workspace::analysed(&[&server("barn"), &server("shed"), cart, files].concat())
}

const SERVERS: &str = "services:\n  barn: {build: barn}\n  shed: {build: shed}\n";
const TO_BARN: [&str; 1] = ["cart -> barn (http): high"];

#[test]
fn compose_extends_includes_and_overrides() {
    let projects = [
        "  cart: {build: cart, environment: {STALL_URL: '${OLD:+http://barn}'}}\n--- .env\nOLD=http://shed",
        "  cart: {extends: {file: parts/base.yaml, service: b}, env_file: a.env}\n--- a.env\nSTALL_URL=http://shed\n\
         --- parts/base.yaml\nservices:\n  a: {environment: [STALL_URL=http://barn]}\n  b: {extends: a, build: ../cart}",
        "include: [parts/compose.yaml]\n--- cart/Dockerfile\nENV STALL_URL=http://shed\n--- parts/.env\nTO=barn\n\
         --- parts/compose.yaml\nservices:\n  cart: {build: ../cart, environment: ['STALL_URL=http://${TO}']}",
        "  cart: {build: cart, environment: [STALL_URL=http://barn]}\n--- a.env\nSTALL_URL=http://shed\n\
         --- compose.override.yaml\nservices:\n  cart: {env_file: a.env}",
    ];
    for project in projects {
        assert_eq!(with(&format!("--- compose.yaml\n{SERVERS}{project}")).links(), TO_BARN, "{project}");
    }
}

#[test]
fn an_env_file_is_read_as_its_consumer_reads_it() {
    let workspace = with(&format!(
        "--- compose.yaml\n{SERVERS}  cart: {{build: cart}}\n--- cart/.env\nSTALL_URL=`http://barn`\nNOTE=\"was\nSTALL_URL=http://shed\n\""
    ));
    assert_eq!(workspace.links(), TO_BARN);
}

#[test]
fn an_empty_variable_is_unset() {
    let code = "--- index.js\nfetch(process.env.BELL_URL, {method: 'POST'});\n\
        require('amqplib').connect('amqp://hub').createChannel().sendToQueue(process.env.BELL_QUEUE, b);\n";
    let compose =
        "--- compose.yaml\nservices:\n  a: {build: ., environment: ['BELL_URL=${BELL_URL:-}', 'BELL_QUEUE=${Q:-}']}";
    let unset = Workspace::analysed(code);
    for settings in ["--- .env\nBELL_URL=\nBELL_QUEUE=''", "--- .env\nBELL_URL=' '\nBELL_QUEUE=' '", compose] {
        let workspace = Workspace::analysed(&[code, settings].concat());
        for label in ["APIEndpoint", "MessageChannel"] {
            assert_eq!(workspace.nodes(label), unset.nodes(label), "{settings}");
        }
    }
}

const CHART: &str = r#"--- chart/Chart.yaml
name: farm
--- chart/templates/all.yaml
{{- range list "barn" "shed" "cart" }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: {{ . }}}
spec:
  template:
    metadata: {labels: {app: {{ . }}}}
    spec:
      containers:
        - image: farm/{{ . }}
          env:
            - name: STALL_URL
              {{- if or $.Values.key (eq $.Values.season "winter") }}
              value: http://shed
              {{- else }}
              value: http://barn
              {{- end }}
---
apiVersion: v1
kind: Service
metadata: {name: {{ . }}}
spec: {selector: {app: {{ . }}}}
{{- end }}
--- chart/values.yaml
"#;

fn with_values(values: &str) -> Workspace {
    with(&format!("{CHART}{values}"))
}

#[test]
fn a_chart_takes_the_branch_that_its_values_choose() {
    assert_eq!(with_values("key: ''\nseason: summer").links(), TO_BARN);
}

#[test]
fn a_sidecar_that_comes_first_does_not_hide_the_service() {
    let chart = CHART.replace("- image:", "- {name: proxy, image: envoy}\n        - name: {{ . }}\n          image:");
    assert_eq!(with(&format!("{chart}key: ''\nseason: summer")).links(), TO_BARN);
}

#[test]
fn a_chart_whose_values_are_malformed_decides_nothing() {
    let workspace = with_values("key: [");
    assert!(!workspace.links().iter().any(|link| link.ends_with("high")), "{:?}", workspace.links());
    assert!(workspace.run(&["coverage"]).contains("chart/values.yaml was skipped: malformed"));
}

#[test]
fn each_section_of_a_gitlab_codeowners_applies() {
    let workspace = with(
        "--- .gitlab/CODEOWNERS\n[Build it] @builders\n/barn/\n/shed/\n!/shed/\n^[Watch][2]\n/barn/ @owls\n[WATCH]\n/barn/ @geese",
    );
    assert_eq!(workspace.edges("OWNS"), ["builders -> barn: exact", "geese -> barn: exact"]);
}
