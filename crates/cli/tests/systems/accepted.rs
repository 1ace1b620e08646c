//! Review ids that users accepted under an earlier release still hide their items. The ids are those that it printed.

use crate::workspace::Workspace;

const PYTHON: &str = r#"import flask, sqlalchemy as sa
farm = flask.Blueprint("farm", __name__)
farm.url_prefix = "/farm"
farm.add_url_rule("/beds/" + pick(), view_func=lambda: 1)
flask.Flask("a").register_blueprint(farm)
sa.Table("logs_" + pick(), sa.MetaData(schema="old"))"#;

/// A table that gained a schema, a route that gained a prefix, and a limit that gained its cause.
fn pending(repository: &str, accepted: &[&str]) -> usize {
    let workspace = Workspace::new("");
    let doublings: String = (1..=14).map(|n| format!("const c{n} = () => {{ c{0}(); c{0}(); }};\n", n - 1)).collect();
    workspace.write("app/py/a.py", PYTHON);
    workspace.write(
        "app/b.js",
        format!("const app = require('express')();\nconst c0 = () => app.get('/a', f);\n{doublings}c14();"),
    );
    let entries = accepted.iter().map(|id| format!("{{id: '{id}', reason: known, expires: 2999-01-01}}"));
    workspace.write("app/coderadius.yaml", format!("accepted: [{}]", entries.collect::<Vec<_>>().join(", ")));
    workspace.run(&["analyze", "code", "app", "--repo-name", repository]);
    workspace.concerns().len()
}

#[test]
fn an_id_outlives_a_corrected_name_and_hides_only_its_own_item() {
    let ids = ["aa9b9f53aec6", "5c6d61d987e3", "f52f253effdf"];
    assert_eq!((pending("app", &["000000000000"]), pending("app", &ids[..1]), pending("app", &ids)), (3, 2, 0));
}

#[test]
fn an_id_outlives_the_name_of_its_repository() {
    assert_eq!(pending("dev.azure.com/acme/Farm/_git/barn", &["9af4825c46cb", "52ba1bdd951e", "3647776ab1dd"]), 0);
}

#[test]
fn an_id_hides_no_other_route_that_ends_alike() {
    let pending = |routes: &str, accepted: &str| {
        let workspace = Workspace::analysed(&format!(
            "--- a.js\nconst r = require('express').Router(); {routes}; module.exports = r;\n\
             --- coderadius.yaml\naccepted: [{{id: '{accepted}', reason: known, expires: 2999-01-01}}]"
        ));
        workspace.concerns()
    };
    let before = pending("r.get('/users', f)", "000000000000");
    let id = before[0]["id"].as_str().unwrap();
    assert_eq!(pending("r.get('/users', f)", id).len(), 0);
    assert_eq!(pending("r.delete('/admin/users', f)", id).len(), 1);
    assert_eq!(pending("r.get('/admin/users', f); r.get('/v2/users', f)", id).len(), 1);
}
