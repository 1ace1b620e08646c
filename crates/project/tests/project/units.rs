use crate::project;

fn units(files: &[&str]) -> Vec<String> {
    project(files).units().iter().skip(1).map(|unit| format!("{:?} {}", unit.kind, unit.path)).collect()
}

#[test]
fn a_monorepo_has_services_and_libraries() {
    let found = units(&[
        r#"api/package.json {"scripts": {"start": "node a"}, "dependencies": {"@acme/kit": "1"}}"#,
        "api/a.js require('../shared/b')",
        r#"kit/package.json {"name": "@acme/kit"}"#,
        r#"shared/package.json {"name": "shared"}"#,
        "shared/b.js",
        "mail/go.mod",
        "mail/Dockerfile",
        "mail/protos/Dockerfile",
        "mail/protos/mail.go",
        "rates/Dockerfile",
        "rates/html/composer.json {}",
        "worker/Dockerfile",
        "worker/run.py",
        "proxy/Dockerfile",
    ]);
    assert_eq!(
        found,
        ["Service api", "Library kit", "Service mail", "Service rates", "Library shared", "Service worker"]
    );
}

#[test]
fn an_application_is_not_split_at_its_own_folders() {
    let found = units(&[
        "artisan",
        "composer.json {}",
        "requirements/base.txt django",
        "site/manage.py",
        "docs/requirements.txt",
        "docs/conf.py",
        "docker/php/Dockerfile",
        "docker/php/health.php",
        r#"esm/package.json {"type": "module"}"#,
        r#"Modules/Blog/composer.json {"name": "acme/blog"}"#,
        r#"Modules/Blog/package.json {"scripts": {}}"#,
    ]);
    assert_eq!(found, [""; 0]);
}

#[test]
fn dependencies_include_the_workspace() {
    let project = project(&[
        r#"package.json {"dependencies": {"pg": "8"}}"#,
        r#"nest-cli.json {"projects": {"a": {"type": "application", "root": "apps/a"}}}"#,
        "apps/a/main.ts",
        "py/setup.py from setuptools import setup\nsetup(install_requires=['Flask_Login[x]>=1', \"redis\"], tests=['no'])",
    ]);
    let names = |unit: usize| Vec::from_iter(project.units()[unit].dependencies.iter().cloned());
    assert_eq!(names(1), ["pg"]);
    assert_eq!(names(2), ["flask-login", "pg", "redis"]);
}

#[test]
fn a_service_is_named_by_its_manifest() {
    let project = project(&[
        r#"package.json {"name": "farm"}"#,
        r#"a/package.json {"name": "@farm/barn"}"#,
        r#"b/composer.json {"name": "laravel/laravel"}"#,
        r#"b/package.json {"name": "assets"}"#,
        r#"c/package.json {"name": "twin"}"#,
        r#"d/package.json {"name": "twin"}"#,
        r#"e/package.json {"name": "a"}"#,
        "mill/src/requirements.txt",
        "mill/src/main.py",
        "silo/src/pyproject.toml [project]\nname = 'grain'",
    ]);
    let names: Vec<_> = project.units().iter().map(|unit| unit.name.as_str()).collect();
    assert_eq!(names, ["farm", "barn", "b", "c", "d", "e", "mill", "grain"]);
}

fn home_of(files: &[&str], path: &str) -> String {
    let project = project(files);
    project.units()[project.unit_of(project.file(path).unwrap()).unwrap()].path.clone()
}

#[test]
fn each_program_of_a_go_module_is_a_service_with_the_packages_that_it_alone_imports() {
    let files = [
        "shop/go.mod module example.com/shop",
        "shop/cmd/api/main.go /* A\npackage b */\npackage main\nimport (\n\"example.com/shop/orders\"\n\"example.com/shop/log\"\n)",
        "shop/cmd/mail/main.go \u{feff}package main\r\nimport \"example.com/shop/log\"\r\n",
        "shop/orders/orders.go package orders",
        "shop/orders/queries/all.sql",
        "shop/log/log.go package log",
        "shop/log/generate.go //go:build ignore\n\npackage main",
        "shop/tools/lint/main.go package main",
        "shop/plugin/example/echo/main.go package main",
    ];
    assert_eq!(units(&files), ["Library shop", "Service shop/cmd/api", "Service shop/cmd/mail"]);
    assert_eq!(home_of(&files, "shop/orders/orders.go"), "shop/cmd/api");
    assert_eq!(home_of(&files, "shop/orders/queries/all.sql"), "shop/cmd/api");
    assert_eq!(home_of(&files, "shop/log/log.go"), "shop");
}

#[test]
fn a_go_module_with_one_program_is_that_service() {
    assert_eq!(units(&["shop/go.mod module shop", "shop/cmd/shop/main.go package main"]), ["Service shop"]);
}

#[test]
fn go_that_embeds_a_front_end_belongs_to_its_program() {
    let files = [
        "go.mod module shop",
        "main.go package main; import \"shop/ui\"",
        r#"ui/package.json {"scripts": {"start": "vite"}}"#,
        "ui/serve.go package ui",
        "plugin/testing/broken/main.go package main",
    ];
    assert_eq!((units(&files), home_of(&files, "ui/serve.go")), (vec!["Service ui".to_owned()], String::new()));
}

#[test]
fn maven_and_gradle_modules_that_others_require_are_libraries() {
    let found = units(&[
        "pom.xml <project><groupId>a</groupId><artifactId>all</artifactId><packaging>pom</packaging></project>",
        "api/pom.xml <project><parent><groupId>a</groupId></parent><artifactId>api</artifactId><dependencies><dependency>\
         <groupId>${project.groupId}</groupId><artifactId>kit</artifactId></dependency></dependencies></project>",
        "kit/pom.xml <project><parent><groupId>a</groupId></parent><artifactId>kit</artifactId></project>",
        "web/build.gradle.kts plugins {\n  id(\"org.springframework.boot\")\n}\nimplementation(project(\":libs:core\"))",
        "libs/core/build.gradle testImplementation project(':web')",
    ]);
    assert_eq!(found, ["Service api", "Library kit", "Library libs/core", "Service web"]);
}

#[test]
fn a_java_package_may_be_named_like_a_folder_of_tests() {
    let project = project(&["pom.xml <project/>", "src/main/java/a/test/A.java", "src/test/java/a/B.java"]);
    assert_eq!(crate::listed(&project), ["pom.xml", "src/main/java/a/test/A.java"]);
}
