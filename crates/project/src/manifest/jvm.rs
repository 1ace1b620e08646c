//! Maven's and Gradle's manifests.
//!
//! Each gives a `name`, what it must `require` as `group:artifact`, whether it `runs` as an application, and whether it
//! only `gathers` modules. A Gradle module has no group here: it is `:` and its folder's name.

use std::sync::LazyLock;

use cr_checkout::conventions::CONVENTIONS;
use regex::Regex;
use roxmltree::{Document, Node};
use serde_json::{Value, json};

use crate::paths;

pub(super) fn maven(text: &str) -> Value {
    let Ok(document) = Document::parse(text.trim_start()) else { return Value::Null };
    let (project, parent) = (document.root_element(), child(document.root_element(), "parent"));
    let inherited = |tag| text_of(project, tag).or_else(|| text_of(parent?, tag));
    let group = inherited("groupId").unwrap_or_default();
    let expanded = |text: &'_ str| match text.strip_prefix("${").and_then(|it| it.strip_suffix('}')) {
        Some("project.groupId" | "project.parent.groupId" | "parent.groupId") => group.to_owned(),
        Some(property) => child(project, "properties").and_then(|it| text_of(it, property)).unwrap_or(text).to_owned(),
        None => text.to_owned(),
    };
    let mut require = json!({});
    let dependencies = child(project, "dependencies").into_iter().flat_map(|it| it.children());
    for dependency in dependencies.filter(|it| text_of(*it, "scope") != Some("test")) {
        if let Some((group, artifact)) = text_of(dependency, "groupId").zip(text_of(dependency, "artifactId")) {
            require[format!("{}:{artifact}", expanded(group))] = text_of(dependency, "version").map(expanded).into();
        }
    }
    let plugins = child(project, "build").and_then(|it| child(it, "plugins")).into_iter().flat_map(|it| it.children());
    let is_used = |plugin: &Node| child(*plugin, "configuration").and_then(|it| text_of(it, "skip")) != Some("true");
    let mut plugins = plugins.filter(is_used).filter_map(|it| text_of(it, "artifactId"));
    let (packaging, known) = (text_of(project, "packaging"), &CONVENTIONS.services.application_plugins);
    json!({
        "name": text_of(project, "artifactId").map(|it| format!("{group}:{it}")),
        "version": inherited("version").map(expanded),
        "require": require,
        "runs": packaging == Some("war") || packaging != Some("pom") && plugins.any(|it| known.contains(it)),
        "gathers": packaging == Some("pom"),
    })
}

pub(super) fn fault(text: &str) -> Option<String> {
    Document::parse(text.trim_start()).err().map(|error| format!("{}: {error}", error.pos().row))
}

/// A build script is a program. This reads the declarations that nearly all of them spell out.
pub(super) fn gradle(folder: &str, text: &str) -> Value {
    static PATTERNS: LazyLock<[Regex; 3]> = LazyLock::new(|| {
        [
            r#"["']([\w.-]+:[\w.-]+)(?::([^"']*))?["']"#,
            r#"project\s*\(\s*(?:path\s*[:=]\s*)?["'][\w:.-]*?:?([\w.-]+)["']"#,
            r#"^(?:id\s*\(?\s*|apply\s*\(?\s*plugin\s*[:=]\s*)?["']?([\w.]+)["']?\)?(?:\s+version.*)?$"#,
        ]
        .map(|it| Regex::new(it).expect("a test reads a build script"))
    });
    let ([library, module, plugin], mut require, mut runs) = (&*PATTERNS, json!({}), false);
    for line in text.lines().map(str::trim).filter(|it| !it.starts_with("test") && !it.starts_with("//")) {
        // `project(":a") { … }` configures that module.
        if let Some(found) = module.captures(line).filter(|_| !(line.starts_with("project") && line.ends_with('{'))) {
            require[format!(":{}", &found[1])] = Value::Null;
        } else if let Some(found) = library.captures(line) {
            require[&found[1]] = found.get(2).map(|it| it.as_str()).into();
        } else if let Some(found) = plugin.captures(line).filter(|_| !line.contains("false")) {
            runs |= CONVENTIONS.services.application_plugins.contains(&found[1]);
        }
    }
    let gathers = text.contains("subprojects") || text.contains("allprojects");
    let name = (!folder.is_empty()).then(|| format!(":{}", paths::file_name(folder)));
    json!({ "name": name, "private": true, "require": require, "runs": runs && !gathers, "gathers": gathers })
}

fn child<'a>(parent: Node<'a, 'a>, tag: &str) -> Option<Node<'a, 'a>> {
    parent.children().find(|it| it.tag_name().name() == tag)
}

fn text_of<'a>(parent: Node<'a, 'a>, tag: &str) -> Option<&'a str> {
    child(parent, tag)?.text().map(str::trim)
}
