use crate::workspace::Workspace;

const NONE: [&str; 0] = [];
const SENDER: &str = "
--- sender/requirements.txt
--- sender/send.py
import os, pika
channel = pika.BlockingConnection(pika.URLParameters(os.environ['BROKER'])).channel()
";
const RECEIVER: &str = "
--- receiver/requirements.txt
--- receiver/receive.py
import os, pika
channel = pika.BlockingConnection(pika.URLParameters(os.environ['BROKER'])).channel()
";
const PLANTS: &str = "
--- plants/requirements.txt
--- plants/app.py
from flask import Flask
app = Flask(__name__)
app.add_url_rule('/plants/<id>', view_func=print)
";

fn compose(sender: &str, receiver: &str) -> String {
    let service = |name, value| format!("  {name}: {{build: {name}, environment: {{BROKER: '{value}'}}}}\n");
    format!("\n--- compose.yaml\nservices:\n{}{}", service("sender", sender), service("receiver", receiver))
}

fn messaging(sends: &str, receives: &str, brokers: [&str; 2]) -> Workspace {
    Workspace::analysed(&[SENDER, sends, RECEIVER, receives, &compose(brokers[0], brokers[1])].concat())
}

fn through_a_queue(brokers: [&str; 2]) -> Workspace {
    messaging("channel.basic_publish('', 'seeds', b'')", "channel.basic_consume('seeds', print)", brokers)
}

fn caller(code: &str) -> String {
    format!("\n--- web/package.json\n{{\"scripts\": {{\"start\": \"node .\"}}}}\n--- web/index.js\n{code}")
}

#[test]
fn one_broker_welds_a_channel() {
    let workspace = through_a_queue(["amqp://rabbit:5672/", "amqp://user:secret@rabbit"]);
    assert_eq!(workspace.links(), ["receiver -> sender (message): high"]);
    assert_eq!(workspace.nodes("MessageChannel"), ["seeds: exact"]);
}

#[test]
fn equal_names_on_different_brokers_or_virtual_hosts_stay_apart() {
    for brokers in [["amqp://east", "amqp://west"], ["amqp://mq.example.com/a", "amqp://mq.example.com/b"]] {
        let workspace = through_a_queue(brokers);
        assert_eq!(workspace.links(), NONE);
        assert_eq!(workspace.nodes("MessageChannel").len(), 2);
    }
}

#[test]
fn a_loopback_host_links_by_assumption_and_never_welds() {
    let workspace = through_a_queue(["amqp://localhost", "amqp://localhost"]);
    assert_eq!(workspace.links(), ["receiver -> sender (message): medium"]);
    assert_eq!(workspace.nodes("MessageChannel").len(), 2);
}

#[test]
fn a_bare_host_holds_only_within_its_manifests() {
    let own = |name| {
        format!(
            "\n--- {name}/compose.yaml\nservices:\n  mq: {{image: rabbitmq}}\n  app: {{build: ., environment: [BROKER=amqp://mq]}}"
        )
    };
    let (sends, receives) = ("channel.basic_publish('', 'seeds', b'')", "channel.basic_consume('seeds', print)");
    let workspace = Workspace::new(&[SENDER, sends, &own("sender"), RECEIVER, receives, &own("receiver")].concat());
    workspace.run(&["analyze", "code", "sender", "receiver"]);
    assert_eq!(workspace.links(), NONE);
    assert_eq!(workspace.nodes("MessageBroker").len(), 2);
}

#[test]
fn an_exchange_links_only_matching_keys_unless_it_fans_out() {
    let links = |kind: &str, bound: &str| {
        let sends =
            format!("channel.exchange_declare('farm', '{kind}')\nchannel.basic_publish('farm', 'seed.sown', b'')");
        let receives = format!("channel.queue_bind('q', 'farm', '{bound}')\nchannel.basic_consume('q', print)");
        messaging(&sends, &receives, ["amqp://rabbit"; 2]).links().len()
    };
    assert_eq!([links("topic", "seed.*"), links("topic", "crop.*"), links("fanout", "crop.*")], [1, 0, 1]);
}

#[test]
fn environments_neither_link_nor_compete() {
    let overlay = |env: &str, sender: &str, receiver: &str| {
        compose(sender, receiver).replace("compose.", &format!("compose.{env}."))
    };
    let (sends, receives) = ("channel.basic_publish('', 'seeds', b'')", "channel.basic_consume('seeds', print)");
    let (staging, production) = (overlay("staging", "amqp://a", "amqp://b"), overlay("prod", "amqp://b", "amqp://a"));
    let workspace = Workspace::analysed(&[SENDER, sends, RECEIVER, receives, &staging, &production].concat());
    assert_eq!(workspace.links(), NONE);
    assert!(workspace.concerns().is_empty());
}

#[test]
fn the_host_decides_before_the_path() {
    let manifest = "\n--- compose.yaml\nservices: {web: {build: web}, plants: {build: plants}, trees: {build: trees}}";
    let trees = PLANTS.replace("plants/requirements", "trees/requirements").replace("plants/app", "trees/app");
    let code = "fetch(`http://trees:5000/plants/${id}`);\nfetch('https://api.example.com/plants/7');";
    let workspace = Workspace::analysed(&[PLANTS, &trees, &caller(code), manifest].concat());
    assert_eq!(workspace.links(), ["web -> trees (http): high"]);
    assert!(workspace.nodes("APIInterface").contains(&"api.example.com: exact".to_owned()));
}

#[test]
fn an_address_that_is_never_used_links_nothing() {
    let manifest = "\n--- compose.yaml\nservices: {web: {build: web, environment: [PLANTS_URL=http://plants]}, plants: {build: plants}}";
    let workspace = Workspace::analysed(&[PLANTS, &caller("const url = process.env.PLANTS_URL;"), manifest].concat());
    assert_eq!(workspace.links(), NONE);
}

#[test]
fn a_path_alone_is_an_assumption_and_weak_where_the_variable_names_something_else() {
    let links = |variable: &str| {
        Workspace::analysed(&[PLANTS, &caller(&format!("fetch(`${{process.env.{variable}}}/plants/7`);"))].concat())
            .links()
    };
    assert_eq!(links("API_URL"), ["web -> plants (http): medium"]);
    assert_eq!(links("NURSERY_PARTNER_URL"), ["web -> plants (http): low"]);
}

#[test]
fn a_page_reaches_a_service_through_nginx() {
    let manifests = "
--- web/default.conf
server { location /api/green/ { proxy_pass http://${GREEN_HOST}:5000/; } }
--- compose.yaml
services: {web: {build: web, environment: [GREEN_HOST=plants]}, plants: {build: plants}}";
    let workspace = Workspace::analysed(&[PLANTS, &caller("fetch('/api/green/plants/7');"), manifests].concat());
    assert_eq!(workspace.links(), ["web -> plants (http): high"]);
    assert_eq!(workspace.edges("CALLS"), ["web/index.js -> GET /plants/{id}: high"]);
}

#[test]
fn a_chart_and_an_ingress_resolve_a_call_and_a_service_without_code_appears() {
    let chart = "
--- chart/Chart.yaml
name: garden
--- chart/values.yaml
workloads: [web, plants, soil]
soil: http://soil.default.svc.cluster.local
--- chart/templates/web.yaml
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  template:
    spec:
      containers:
        - image: garden/web
          env:
            - name: SOIL
              value: {{ .Values.soil | quote }}
--- chart/templates/ingress.yaml
apiVersion: networking.k8s.io/v1
kind: Ingress
spec: {rules: [{http: {paths: [{path: /plants, backend: {service: {name: plants}}}]}}]}";
    let workload = |name: &str| {
        format!(
            "\n--- chart/templates/{name}.yaml\napiVersion: v1\nkind: List\nitems:\n\
             - {{kind: Service, metadata: {{name: {name}}}, spec: {{selector: {{app: {name} }} }} }}\n\
             - {{kind: Deployment, metadata: {{name: {name}}}, spec: {{template: {{metadata: {{labels: {{app: {name} }} }}, \
             spec: {{containers: [{{image: garden/{name} }}] }} }} }} }}"
        )
    };
    let code = "fetch('/plants/7');\nfetch(`${process.env.SOIL}/samples`);";
    let workspace =
        Workspace::analysed(&[PLANTS, &caller(code), chart, &workload("plants"), &workload("soil")].concat());
    assert_eq!(workspace.links(), ["web -> plants (http): high", "web -> soil (http): high"]);
}

#[test]
fn a_service_in_another_language_appears_with_its_contract() {
    let workspace = Workspace::new(
        "
        --- app/soil/Gemfile
        --- app/soil/main.rb
        --- app/soil/openapi.yaml
        openapi: 3.0.0
        paths: {/samples: {get: {}}}",
    );
    assert!(workspace.analyse("app").contains("not seen inside: it is written in Ruby"));
    assert_eq!(workspace.nodes("APIEndpoint"), ["GET /samples: exact"]);
}

#[test]
fn a_contract_and_its_code_are_one_endpoint() {
    let contract = "--- plants/openapi.yaml\nopenapi: 3.0.0\npaths: {'/plants/{plantId}': {get: {}}}";
    let workspace = Workspace::analysed(&[PLANTS, contract].concat());
    assert_eq!(workspace.nodes("APIEndpoint"), ["GET /plants/{id}: exact"]);
    assert!(workspace.run(&["explain", "GET /plants/{id}"]).contains("openapi.yaml"));
}

#[test]
fn a_copied_proto_file_links_nothing_and_a_call_does() {
    let proto = "syntax = \"proto3\";\npackage farm;\nservice Soil { rpc Sample (A) returns (B); }";
    let service = |name: &str, code: &str| {
        format!(
            "\n--- {name}/requirements.txt\n--- {name}/farm.proto\n{proto}\n--- {name}/main.py\nimport grpc, farm_pb2_grpc\n{code}"
        )
    };
    let server = "class Soil(farm_pb2_grpc.SoilServicer):\n  def Sample(self, request, context): pass\n\
        farm_pb2_grpc.add_SoilServicer_to_server(Soil(), grpc.server(None))";
    let client = "farm_pb2_grpc.SoilStub(grpc.insecure_channel('soil:50051')).Sample(None)";
    let workspace =
        Workspace::analysed(&[service("soil", server), service("lab", client), service("idle", "")].concat());
    assert_eq!(workspace.links(), ["lab -> soil (grpc): medium"]);
    assert_eq!(workspace.nodes("APIEndpoint"), ["RPC farm.Soil/Sample: exact"]);
}

#[test]
fn a_table_is_shared_only_within_one_database() {
    let service = |name: &str, database: &str, sql: &str| {
        format!(
            "\n--- {name}/requirements.txt\n--- {name}/main.py\nimport psycopg\npsycopg.connect('postgres://db.example.com/{database}').execute('{sql}')"
        )
    };
    let (write, read) = ("INSERT INTO seeds VALUES (1)", "SELECT * FROM seeds");
    let workspace = Workspace::analysed(
        &[service("a", "farm", write), service("b", "farm", read), service("c", "shop", read)].concat(),
    );
    assert_eq!(workspace.links(), ["b -> a (data): high"]);
    assert_eq!(workspace.nodes("DataContainer").len(), 2);
}

#[test]
fn a_name_takes_its_tier_from_what_completed_it() {
    let tier = |name: &str, file: &str| {
        let code = format!("channel.basic_publish('', {name}, b'')\n{file}");
        Workspace::analysed(&[SENDER, &code].concat()).nodes("MessageChannel").concat()
    };
    assert_eq!(tier("os.environ['QUEUE']", "--- sender/.env\nQUEUE=seeds"), "seeds: high");
    assert_eq!(tier("os.environ['QUEUE']", "--- sender/.env.example\nQUEUE=seeds"), "seeds: medium");
    assert_eq!(tier("os.getenv('QUEUE', 'seeds')", ""), "seeds: high");
    assert_eq!(tier("f\"seeds.{os.environ['APP_ENV']}\"", ""), "seeds: high");
    assert_eq!(tier("os.environ['QUEUE']", ""), "{$QUEUE}: low");
}
