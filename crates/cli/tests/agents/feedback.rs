use crate::{shop::shop, verdict};

#[test]
fn the_pasted_lines_become_a_contradicting_witness() {
    for (fact, claim) in [
        ("shipping reads orders", "shipping reads orders"),
        ("shipping depends on storefront via data", "shipping depends on storefront via data"),
        ("storefront calls GET /products/{id}", "storefront calls GET /products/{id}"),
        ("storefront publishes order.placed", "storefront publishes order.placed"),
        ("GET /products", "catalogue serves GET /products"),
        ("shipments", "shipping writes shipments"),
    ] {
        let workspace = shop();
        let lines = workspace.run(&["feedback", fact, "--see", "notes.md:4", "--because", "it is \"dead\": # code"]);
        workspace.write("shop/coderadius.yaml", &lines);
        workspace.analyse("shop");
        assert_eq!(verdict(&workspace, claim), "contradicted", "{lines}");
        assert_eq!(verdict(&workspace, "storefront reads orders"), "supported", "{lines}");
        let shown = workspace.run(&["review", "disputed"]);
        assert!(shown.contains("[−] it is \"dead\": # code; see notes.md:4"), "{lines}{shown}");
    }
}

#[test]
fn what_the_graph_lacks_cannot_be_rejected() {
    let output = shop().try_run(&["feedback", "shipping writes orders", "--see", "a.py:1"]);
    assert!(output.code == 2 && output.err.contains("nothing to reject"), "{}", output.err);
}
