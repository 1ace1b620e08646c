use crate::shop::{service, shop};
use crate::workspace::Workspace;

/// The names of the nodes, sorted, and the warnings.
fn drawn(workspace: &Workspace, args: &[&str]) -> (String, String) {
    let output = workspace.try_run(&[&["export", "--format", "dot"], args].concat());
    let nodes = output.out.lines().filter(|it| it.contains("shape="));
    let mut names: Vec<_> = nodes.filter_map(|it| it.split('"').nth(1)).collect();
    names.sort_unstable();
    (names.join(" "), output.err)
}

#[test]
fn a_large_diagram_has_only_services_and_says_so() {
    let queries = String::from_iter((0..45).map(|it| format!("new pg.Pool().query('SELECT * FROM shelf_{it}');\n")));
    let workspace = Workspace::analysed(&service("kiln", &format!("import pg from 'pg';\n{queries}")));
    let (names, warnings) = drawn(&workspace, &[]);
    assert!(names == "kiln" && warnings.contains("46 nodes and 45 arrows"), "{names} {warnings}");
    assert!(workspace.run(&["export", "--format", "mermaid"]).contains("%% only services are drawn"));
    let (names, warnings) = drawn(&workspace, &["--detail", "all"]);
    assert_eq!((names.matches("shelf_").count(), warnings.as_str()), (45, ""));
    assert_eq!(drawn(&workspace, &["--around", "shelf_7"]), ("kiln shelf_7".into(), String::new()));
}

#[test]
fn a_diagram_around_a_name_has_its_neighbours() {
    let workspace = shop();
    let names = |args: &[&str]| drawn(&workspace, args).0;
    assert_eq!(names(&["--detail", "services"]), "catalogue shipping storefront");
    assert_eq!(names(&["--around", "catalogue"]), "catalogue products storefront");
    assert_eq!(names(&["--around", "table:products", "--depth", "2"]), "catalogue products storefront");
    assert_eq!(names(&["--around", "order.placed"]), "order.* order.placed shipping shipping.orders storefront");
    for (name, advice) in [("GET /products", "`cr trace"), ("prodcts", "`products`")] {
        let (names, error) = drawn(&workspace, &["--around", name]);
        assert!(names.is_empty() && error.contains(advice), "{error}");
    }
    workspace.write("near.mmd", workspace.run(&["export", "--format", "mermaid", "--around", "catalogue"]));
    workspace.run(&["verify", "near.mmd", "--strict", "--no-llm"]);
}
