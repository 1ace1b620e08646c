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
    ("cloud.google.com/go/bigquery", Imported, Tables),
    ("cloud.google.com/go/datastore", Imported, Tables),
    ("cloud.google.com/go/firestore", Imported, Tables),
    ("cloud.google.com/go/spanner", Imported, Tables),
    ("github.com/aarondl/sqlboiler", Imported, Tables),
    ("github.com/astaxie/beego/orm", Imported, Tables),
    ("github.com/aws/aws-sdk-go-v2/service/dynamodb", Imported, Tables),
    ("github.com/aws/aws-sdk-go/service/dynamodb", Imported, Tables),
    ("github.com/beego/beego/v2/client/orm", Imported, Tables),
    ("github.com/ClickHouse/clickhouse-go", Imported, Tables),
    ("github.com/elastic/go-elasticsearch", Imported, Tables),
    ("github.com/globalsign/mgo", Imported, Tables),
    ("github.com/go-gorp/gorp", Imported, Tables),
    ("github.com/go-jet/jet", Imported, Tables),
    ("github.com/go-pg/pg", Imported, Tables),
    ("github.com/go-rel/rel", Imported, Tables),
    ("github.com/gobuffalo/pop", Imported, Tables),
    ("github.com/gocql/gocql", Imported, Tables),
    ("github.com/gocraft/dbr", Imported, Tables),
    ("github.com/gogf/gf/v2/database", Imported, Tables),
    ("github.com/kamva/mgm", Imported, Tables),
    ("github.com/knadh/goyesql", Imported, Tables),
    ("github.com/pocketbase/dbx", Imported, Tables),
    ("github.com/qiniu/qmgo", Imported, Tables),
    ("github.com/stephenafamo/bob", Imported, Tables),
    ("github.com/upper/db", Imported, Tables),
    ("github.com/volatiletech/sqlboiler", Imported, Tables),
    ("github.com/zeromicro/go-zero/core/stores", Imported, Tables),
    ("gopkg.in/mgo.v2", Imported, Tables),
    ("gorm.io/gen", Imported, Tables),
    ("com.amazonaws.services.dynamodbv2", Imported, Tables),
    ("com.blazebit.persistence", Imported, Tables),
    ("com.datastax.oss.driver", Imported, Tables),
    ("com.google.cloud.firestore", Imported, Tables),
    ("com.j256.ormlite", Imported, Tables),
    ("com.mybatisflex.core", Imported, Tables),
    ("com.querydsl.sql", Imported, Tables),
    ("dev.morphia", Imported, Tables),
    ("io.ebean", Imported, Tables),
    ("io.quarkus.mongodb.panache", Imported, Tables),
    ("io.vertx.sqlclient", Imported, Tables),
    ("org.apache.cayenne", Imported, Tables),
    ("org.javalite.activejdbc", Imported, Tables),
    ("org.mybatis.dynamic.sql", Imported, Tables),
    ("org.seasar.doma", Imported, Tables),
    ("org.sql2o", Imported, Tables),
    ("software.amazon.awssdk.enhanced.dynamodb", Imported, Tables),
    ("software.amazon.awssdk.services.dynamodb", Imported, Tables),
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
                let holds = |it: &String| {
                    let group = it.split(':').next().unwrap_or(it);
                    package.starts_with(group) || package.starts_with(&without_version(it))
                };
                unit.dependencies.iter().any(holds).then(|| imports(package)).flatten()
            }
        };
        used.extend(file.map(|file| (*package, Site { file, line: 1 }, *hides)));
    }
    used.dedup_by_key(|(package, ..)| *package);
    used
}
