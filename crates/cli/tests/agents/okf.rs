use std::{env, fs, process::Command};

use crate::{add_snapshot, shop::shop};

#[test]
fn the_bundle_passes_okflint_and_orders_the_sides_of_a_conflict() {
    let workspace = shop();
    workspace
        .add("--- shop/coderadius.yaml\nentities: [{ label: DataContainer, name: \"index: [[x]] \\\" | --- é\" }]");
    workspace.analyse("shop");
    add_snapshot(&workspace, &[]);
    workspace.run(&["export", "--format", "okf", "--out", "bundle"]);
    let okflint = env::var("CR_TEST_OKFLINT").expect("scripts/test installs okflint and sets CR_TEST_OKFLINT");
    let mut validate = Command::new(okflint);
    let output = validate
        .current_dir(workspace.path("bundle"))
        .args(["validate", "--manifest", "okf-base.yaml"])
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{}{}",
        String::from_utf8_lossy(&output.stdout),
        String::from_utf8_lossy(&output.stderr)
    );

    let concept = |folder: &str, slug: &str| {
        let files = fs::read_dir(workspace.path("bundle").join(folder)).unwrap().map(Result::unwrap);
        files
            .filter(|it| it.file_name().to_string_lossy().starts_with(slug))
            .map(|it| fs::read_to_string(it.path()).unwrap())
            .next()
    };
    let route = concept("endpoint", "get-products_").unwrap();
    assert!(route.contains("confidence: HIGH") && route.contains("evidence: documentation"), "{route}");
    assert!(!route.contains("\nstatus:") && !route.contains("\nverified:"), "{route}");
    assert!(concept("table", "index-x").unwrap().contains("evidence: partner-confirmed"));
    let queue = concept("channel", "shipping-orders_").unwrap();
    assert!(
        queue.contains("sides:\n      - stance: contradicts\n        evidence: [\"observed-on-system\"]"),
        "{queue}"
    );
    assert!(queue.contains("- stance: supports"), "{queue}");

    workspace.write("bundle/table/notes.md", "Ours");
    fs::remove_file(workspace.path("shop/coderadius.yaml")).unwrap();
    workspace.analyse("shop");
    workspace.run(&["export", "--format", "okf", "--out", "bundle"]);
    assert_eq!((concept("table", "index-x"), concept("table", "notes")), (None, Some("Ours".to_owned())));
    assert!(workspace.try_run(&["export", "--format", "okf", "--out", "shop"]).err.contains("new or empty folder"));
}
