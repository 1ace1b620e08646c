use cr_project::sealed;

use crate::{folder, load};

const FILES: [&str; 5] = [
    "composer.json {}",
    "tsconfig.json {}",
    "manage.py def main(): return 1",
    "src/A.php <?php class A { function f() { return 1; } }",
    "notes.txt one",
];

#[test]
fn the_layout_changes_with_files_settings_and_declared_names_only() {
    let changes_layout = |path: &str, text: &str| {
        let root = folder(&FILES);
        let before = load(root.path()).layout_hash();
        std::fs::write(root.path().join(path), text).unwrap();
        load(root.path()).layout_hash() != before
    };
    assert!(!changes_layout("src/A.php", "<?php class A { function f() { return 2; } }"));
    assert!(!changes_layout("manage.py", "def main(): return 2"));
    assert!(!changes_layout("notes.txt", "two"));
    assert!(changes_layout("src/A.php", "<?php class B {}"));
    assert!(changes_layout("src/new.ts", ""));
    assert!(changes_layout("manage.py", "# @generated"));
    assert!(changes_layout("tsconfig.json", r#"{"compilerOptions": {"baseUrl": "src"}}"#));
    assert!(changes_layout("composer.json", r#"{"name": "a/b"}"#));
}

#[test]
fn a_content_hash_is_of_the_bytes_that_were_seen_first() {
    let root = folder(&FILES);
    let project = load(root.path());
    std::fs::write(root.path().join("manage.py"), "").unwrap();
    let hash = |path| project.content_hash(project.file(path).unwrap());
    assert_eq!(hash("manage.py"), blake3::hash(b"def main(): return 1"));
    let before = project.digest().contents;
    assert_eq!(hash("notes.txt"), blake3::hash(b"one"));
    assert_ne!(project.digest().contents, before);
}

#[test]
fn a_sealed_value_opens_only_whole_and_with_its_key() {
    let (key, value) = (blake3::hash(b"key"), "password ".repeat(300));
    let mut bytes = sealed::seal(&key, &value).unwrap();
    assert!(!bytes.windows(8).any(|it| it == b"password"));
    assert_eq!(sealed::open(&key, &bytes), Some(value.clone()));
    assert_eq!(sealed::open::<String>(&blake3::hash(b"other"), &bytes), None);
    assert_ne!(sealed::seal(&key, &value.replace("d ", "d!")).unwrap()[..8], bytes[..8]);
    bytes[20] ^= 1;
    assert_eq!(sealed::open::<String>(&key, &bytes), None);
    assert_eq!(sealed::open::<String>(&key, &[]), None);
}
