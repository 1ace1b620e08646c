//! nginx configurations.

use cr_formats::nginx;
use cr_graph::claim::Proxy;
use cr_graph::{Piece, Template};
use cr_grounding::ExtractorId;
use cr_project::{FileId, Project, paths};
use cr_resolve::Site;

use super::{Deployment, Placed, TEST, environment_of};

const ID: ExtractorId = ExtractorId::new("nginx@v1");

pub fn read(project: &Project, files: &[FileId], deployment: &mut Deployment) {
    for file in files {
        let path = project.path(*file);
        let is_configuration = paths::file_name(path).split('.').skip(1).any(|it| it == "conf" || it == "nginx");
        if !is_configuration || project.summary(*file).is_some() {
            continue;
        }
        let environment = environment_of(paths::file_name(path));
        if environment == Some(TEST) {
            continue;
        }
        for route in nginx::routes(&project.read(*file).unwrap_or_default()) {
            let item = Proxy {
                network: None,
                host: route.host,
                prefix: route.prefix,
                target: with_variables(&route.target),
                is_gateway: false,
            };
            deployment.proxies.push(Placed {
                item,
                site: Site { file: *file, line: route.line },
                environment,
                extractor: ID,
            });
        }
    }
}

/// An image's start-up script fills `${NAME}` from the environment.
fn with_variables(target: &str) -> Template {
    let mut pieces = target.split("${");
    let first = Piece::Text(pieces.next().unwrap_or_default().to_owned());
    let others = pieces.map(|piece| piece.split_once('}').unwrap_or((piece, "")));
    Template::new(
        [first]
            .into_iter()
            .chain(others.flat_map(|(name, text)| [Piece::Env(name.to_owned(), None), Piece::Text(text.to_owned())])),
    )
}
