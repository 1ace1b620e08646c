//! Frameworks that would give facts, and for which there is no rule. Naming them keeps their absence from being silent.

use std::collections::BTreeSet;

use cr_project::Project;
use cr_resolve::Language;

use super::run::packs;

/// Well-known web frameworks and database libraries, as manifests name them.
const NOTABLE: [(Language, &[&str]); 3] = [
    (
        Language::TypeScript,
        &[
            "@adonisjs/core",
            "@feathersjs/feathers",
            "@hapi/hapi",
            "@loopback/core",
            "@mikro-orm/core",
            "@remix-run/node",
            "@strapi/strapi",
            "@supabase/supabase-js",
            "@sveltejs/kit",
            "@trpc/server",
            "@ts-rest/core",
            "@tsed/common",
            "bookshelf",
            "dynamoose",
            "elysia",
            "firebase-admin",
            "h3",
            "mssql",
            "objection",
            "oracledb",
            "polka",
            "restify",
            "routing-controllers",
            "sails",
            "slonik",
            "tsoa",
            "cassandra-driver",
            "@aws-sdk/client-dynamodb",
        ],
    ),
    (
        Language::Php,
        &[
            "api-platform/core",
            "cakephp/cakephp",
            "codeigniter4/framework",
            "cycle/orm",
            "doctrine/mongodb-odm",
            "friendsofsymfony/rest-bundle",
            "laminas/laminas-mvc",
            "laravel/lumen-framework",
            "mezzio/mezzio",
            "nette/application",
            "nikic/fast-route",
            "propel/propel",
            "yiisoft/yii2",
        ],
    ),
    (
        Language::Python,
        &[
            "beanie",
            "bottle",
            "cherrypy",
            "connexion",
            "django-ninja",
            "falcon",
            "flask-smorest",
            "litestar",
            "mongoengine",
            "peewee",
            "piccolo",
            "pony",
            "pyramid",
            "quart",
            "sanic",
            "tornado",
            "tortoise-orm",
        ],
    ),
];

pub fn in_project(project: &Project) -> Vec<String> {
    let mut unmodelled = BTreeSet::new();
    for (language, notable) in NOTABLE {
        let is_used = |name: &&&str| project.units().iter().any(|unit| unit.dependencies.contains(**name));
        let is_covered = |name: &str| {
            project.config().sections.packages.ignore.iter().any(|ignored| ignored == name)
                || packs(language).is_ok_and(|packs| packs.iter().any(|it| it.libraries.iter().any(|it| it == name)))
        };
        unmodelled
            .extend(notable.iter().filter(is_used).filter(|name| !is_covered(name)).map(|name| (*name).to_owned()));
    }
    unmodelled.into_iter().collect()
}
