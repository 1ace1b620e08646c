use cr_project::Ecosystem::{self, Composer, Npm, Python};
use cr_project::{Requirement, Version};

use crate::{folder, load};

#[test]
fn a_range_means_what_its_package_manager_takes_it_for() {
    let table = [
        (Npm, "^1.2.3", "1.9.0", "2.0.0"),
        (Npm, "^0.3.20", "0.3.27", "0.4.0"),
        (Npm, "~1.2", "1.2.9", "1.3.0"),
        (Npm, "1.2", "1.2.9", "1.3.0"),
        (Npm, ">= 1.0.0 < 2 || 4.x", "4.1.0", "2.0.0"),
        (Npm, "1.0.0 - 2.1", "2.1.7", "2.2.0"),
        (Composer, "~1.2", "1.9.0", "2.0.0"),
        (Composer, "1.2", "v1.2.0", "1.2.1"),
        (Composer, "^2.0@dev|3.1.*", "3.1.4", "3.2.0"),
        (Python, "~=1.4.2", "1.4.9", "1.5"),
        (Python, ">=2,!=2.1.*", "2.2", "2.1.3"),
        (Python, "==3.0", "3.0.0", "3.0.1"),
    ];
    for (ecosystem, range, allowed, refused) in table {
        let allows = |version| Requirement::parse(ecosystem, range).allows(&Version::parse(version).unwrap());
        assert_eq!((allows(allowed), allows(refused)), (Some(true), Some(false)), "{range}");
    }
    for other in ["latest", "workspace:*", "dev-main", "git+https://token@example.com/a.git#1.0"] {
        assert_eq!(Requirement::parse(Npm, other).written(), None, "{other}");
    }
}

fn is_at_least_2(ecosystem: Ecosystem, package: &str, files: &[&str]) -> Option<bool> {
    let root = folder(files);
    let project = load(root.path());
    project.units().last().unwrap().version_of(&project, ecosystem, package).is_at_least("2")
}

#[test]
fn a_manifest_tells_the_version_only_if_its_range_lies_on_one_side() {
    let of = |line: &str| is_at_least_2(Python, "Some_Lib", &[&format!("requirements.txt {line}")]);
    assert_eq!(of("some-lib[extra]>=2.1 ; python_version > '3'"), Some(true));
    assert_eq!(of("some.lib==1.9 \\\n  --hash=sha256:0"), Some(false));
    assert_eq!([of("some-lib>=1"), of("some-lib"), of("other==2")], [None; 3]);
    let compiled = ["pyproject.toml [project]\ndependencies = ['lib>=1']", "requirements.txt lib==2.4"];
    assert_eq!(is_at_least_2(Python, "lib", &compiled), Some(true));
}

#[test]
fn a_lock_file_settles_an_open_range() {
    let locks = [
        (
            Npm,
            r#"package-lock.json {"packages": {"node_modules/@a/b": {"version": "2.1.0"}, "node_modules/c/node_modules/@a/b": {"version": "1.0.0"}}}"#,
        ),
        (Npm, "yarn.lock \"@a/b@>=1\":\n  version \"2.1.0\"\n\n\"@a/bc@1\":\n  version \"1.0.0\"\n"),
        (Npm, "pnpm-lock.yaml packages:\n  '@a/b@2.1.0':\n    engines: {}\n  '@a/b@0.4.0': {}\n"),
        (Npm, "bun.lock {\n \"@a/b\": [\"@a/b@2.1.0\", \"\"],\n}"),
        (Composer, r#"composer.lock {"packages": [{"name": "@a/b", "version": "v2.1.0"}]}"#),
        (Python, "uv.lock [[package]]\nname = '@a/b'\nversion = '2.1'"),
        (Python, r#"Pipfile.lock {"default": {"@a/b": {"version": "==2.1"}}}"#),
    ];
    for (ecosystem, lock) in locks {
        let files = ["package.json {}", r#"api/package.json {"dependencies": {"@a/b": ">=1"}}"#, lock];
        assert_eq!(is_at_least_2(ecosystem, "@a/b", &files), Some(true), "{lock}");
    }
}
