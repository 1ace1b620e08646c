//! Frameworks whose use shows in no call that names a path or a table, as they go by files, keys or conventions.

use cr_grounding::FactKind::{self, Calls, Endpoints, Tables};
use cr_project::{Project, Unit, UnitKind};
use cr_resolve::{Site, without_version};

/// What shows that a service uses the package.
enum Shown {
    Required,
    Imported,
}
use Shown::{Imported, Required};

const FRAMEWORKS: &[(&str, Shown, FactKind)] = &[
    ("@analogjs/platform", Required, Endpoints),
    ("elysia-autoload", Required, Endpoints),
    ("nestjs-trpc", Required, Endpoints),
    ("@strapi/strapi", Required, Endpoints),
    ("nette/application", Required, Endpoints),
    ("cycle/orm", Required, Tables),
    ("doctrine/mongodb-odm", Required, Tables),
    ("propel/propel", Required, Tables),
    ("@ts-rest/core", Imported, Endpoints),
    ("@tsed/common", Imported, Endpoints),
    ("polka", Imported, Endpoints),
    ("routing-controllers", Imported, Endpoints),
    ("tsoa", Imported, Endpoints),
    ("connexion", Imported, Endpoints),
    ("@loopback/repository", Imported, Tables),
    ("bookshelf", Imported, Tables),
    ("cassandra-driver", Imported, Tables),
    ("dynamoose", Imported, Tables),
    ("firebase-admin/firestore", Imported, Tables),
    ("mssql", Imported, Tables),
    ("slonik", Imported, Tables),
    ("piccolo", Imported, Tables),
    ("pony", Imported, Tables),
    ("github.com/99designs/gqlgen", Imported, Endpoints),
    ("github.com/astaxie/beego", Imported, Endpoints),
    ("github.com/aws/aws-lambda-go", Imported, Endpoints),
    ("github.com/beego/beego", Imported, Endpoints),
    ("github.com/cloudwego/hertz", Imported, Endpoints),
    ("github.com/cloudwego/kitex", Imported, Endpoints),
    ("github.com/danielgtaylor/huma", Imported, Endpoints),
    ("github.com/emicklei/go-restful", Imported, Endpoints),
    ("github.com/fasthttp/router", Imported, Endpoints),
    ("github.com/go-fuego/fuego", Imported, Endpoints),
    ("github.com/go-kratos/kratos", Imported, Endpoints),
    ("github.com/go-openapi/runtime/middleware", Imported, Endpoints),
    ("github.com/gobuffalo/buffalo", Imported, Endpoints),
    ("github.com/gogf/gf", Imported, Endpoints),
    ("github.com/graph-gophers/graphql-go", Imported, Endpoints),
    ("github.com/kataras/iris", Imported, Endpoints),
    ("github.com/ogen-go/ogen", Imported, Endpoints),
    ("github.com/pocketbase/pocketbase", Imported, Endpoints),
    ("github.com/revel/revel", Imported, Endpoints),
    ("github.com/twitchtv/twirp", Imported, Endpoints),
    ("github.com/uptrace/bunrouter", Imported, Endpoints),
    ("github.com/zeromicro/go-zero", Imported, Endpoints),
    ("encore.dev", Imported, Endpoints),
    ("go-micro.dev", Imported, Endpoints),
    ("goa.design/goa", Imported, Endpoints),
    ("gofr.dev", Imported, Endpoints),
    ("gopkg.in/macaron.v1", Imported, Endpoints),
    ("github.com/go-kit/kit/transport", Imported, Calls),
    ("github.com/imroc/req", Imported, Calls),
    ("github.com/parnurzeal/gorequest", Imported, Calls),
];

/// Each with a place that shows it, and what it could hide.
pub fn used_by(project: &Project, unit: &Unit) -> Vec<(&'static str, Site, FactKind)> {
    let imports = |package: &str| {
        let names =
            |module: &str| module.strip_prefix(package).is_some_and(|it| it.is_empty() || it.starts_with(['/', '.']));
        unit.files
            .iter()
            .copied()
            .find(|file| project.summary(*file).is_some_and(|it| it.dependencies.iter().any(|it| names(it))))
    };
    let mut used = Vec::new();
    for (package, shown, hides) in FRAMEWORKS {
        let file = match shown {
            Required => unit.requires.iter().find(|(name, _)| name == package).map(|(_, manifest)| *manifest),
            // It is the service that serves a library's routes.
            Imported if unit.kind == UnitKind::Library && *hides == Endpoints => None,
            Imported => {
                let holds = |it: &String| package.starts_with(it.as_str()) || package.starts_with(&without_version(it));
                unit.dependencies.iter().any(holds).then(|| imports(package)).flatten()
            }
        };
        used.extend(file.map(|file| (*package, Site { file, line: 1 }, *hides)));
    }
    used.dedup_by_key(|(package, ..)| *package);
    used
}
