//! Every extractor of this build, and the packs that users add.

use std::path::Path;

use cr_extractors::packs::built_in;
use cr_resolve::Language;
use cr_rules::format::languages_of;
use serde::Serialize;

use crate::Error;

/// Stands in the place of the language, for a pack that is not built in.
pub const OWN: &str = "Your own";
const ANY: &str = "Any language";
/// Those that are no rule pack, with what they read.
const OTHERS: [(&str, &str); 36] = [
    ("asyncapi@v1", "AsyncAPI"),
    ("backstage@v1", "Backstage catalogs"),
    ("call-graph@v1", "calls inside a service"),
    ("ci-includes@v1", "GitHub Actions, GitLab CI"),
    ("codeowners@v2", "CODEOWNERS"),
    ("coderadius-yaml@v1", "coderadius.yaml"),
    ("compose@v3", "Compose files"),
    ("contract-check@v1", "a contract against its code"),
    ("declared-wrappers@v1", "the decorators and clients that coderadius.yaml describes"),
    ("dockerfile@v3", "Dockerfiles"),
    ("env-files@v2", "env files"),
    ("fields@v1", "the fields of requests, responses and messages"),
    ("git-tags@v1", "git tags"),
    ("graphql-sdl@v1", "GraphQL schemas"),
    ("jaeger@v2", "Jaeger traces"),
    ("kafka-topics@v1", "Kafka topic lists"),
    ("kubernetes-list@v1", "Kubernetes lists, Strimzi"),
    ("kubernetes@v2", "Kubernetes manifests, Helm charts"),
    ("lambda-manifests@v1", "serverless.yml, SAM templates"),
    ("layout@v1", "folders and structural files"),
    ("linker@v3", "links between services"),
    ("liquibase@v1", "Liquibase changelogs"),
    ("nginx@v1", "nginx configuration"),
    ("openapi@v2", "OpenAPI 2 and 3"),
    ("otlp@v2", "OTLP traces"),
    ("package-manifests@v1", "package manifests"),
    ("protobuf@v1", "protobuf"),
    ("rabbitmq-definitions@v2", "RabbitMQ definitions"),
    ("resolver@v3", "syntax errors, limits, unread files and libraries without a rule"),
    ("sql-dump@v1", "SQL schema dumps"),
    ("sql-files@v4", "SQL files"),
    ("stored-libraries@v1", "the versions of in-house libraries"),
    ("structure@v2", "services, files, functions, classes"),
    ("terraform@v1", "Terraform state and plans"),
    ("unified-analyzer@v1", "a language model's answers"),
    ("zipkin@v2", "Zipkin traces"),
];

#[derive(Debug, Serialize)]
pub struct Listed {
    pub id: String,
    /// Nothing for one that reads no source.
    pub language: Option<&'static str>,
    /// Libraries, as a manifest names them, or formats. Empty for a language's own functions.
    pub covers: Vec<String>,
}

/// The packs of the repository that `folder` lies in, and the shared ones.
pub fn own_packs(folder: &Path) -> Result<Vec<Listed>, Error> {
    let packs = match cr_project::repositories(&[folder.to_owned()])?.as_slice() {
        [location] => cr_project::config::load(location)?.packs,
        _ => cr_project::config::shared_packs()?,
    };
    let listed = |pack: &cr_config::PackSource| {
        let covers = pack.libraries().map(str::to_owned).collect();
        Some(Listed { id: pack.id()?.to_owned(), language: Some(OWN), covers })
    };
    Ok(packs.iter().filter_map(listed).collect())
}

/// By language, then by id.
pub fn extractors() -> Result<Vec<Listed>, Error> {
    let mut all = Vec::new();
    let groups = [
        (Language::TypeScript, "TypeScript"),
        (Language::Php, "PHP"),
        (Language::Python, "Python"),
        (Language::Go, "Go"),
        (Language::Java, "Java"),
        (Language::Python, ANY),
    ];
    for (language, name) in groups {
        let packs = built_in(language)?.iter().filter(|pack| (languages_of(pack.id.name()).len() > 1) == (name == ANY));
        all.extend(packs.map(|pack| Listed {
            id: pack.id.to_string(),
            language: Some(name),
            covers: pack.libraries.clone(),
        }));
    }
    all.extend(OTHERS.map(|(id, reads)| Listed { id: id.to_owned(), language: None, covers: vec![reads.to_owned()] }));
    Ok(all)
}
