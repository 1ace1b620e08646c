//! Fills a Helm template with a chart's values, as far as names, images and variables need.
//!
//! It is no Go template engine: it knows values, `default`, `quote`, `toYaml`, `if`, and `range` and `with` over a
//! value. A named template stands for the chart's name, which is what `fullname` and its kin come to. Lines keep their
//! numbers, except after a `range`.

use crate::yaml::{Node, Value};

const LONGEST: usize = 1 << 20;
const DEEPEST: usize = 32;

#[derive(Clone, Copy)]
struct Scope<'a> {
    chart: &'a str,
    /// Later ones override earlier ones.
    values: &'a [&'a Node],
    /// The key and value of the innermost `range` or `with`, and the variable that names the key.
    current: Option<(&'a str, &'a Node, &'a str)>,
    depth: usize,
}

pub fn render(template: &str, chart: &str, values: &[&Node]) -> String {
    let mut output = String::new();
    render_lines(&template.lines().collect::<Vec<_>>(), Scope { chart, values, current: None, depth: 0 }, &mut output);
    output
}

fn render_lines(mut lines: &[&str], scope: Scope, output: &mut String) {
    while let [line, rest @ ..] = lines
        && output.len() < LONGEST
        && scope.depth < DEEPEST
    {
        let Some((keyword, subject)) = action(line).filter(|(keyword, _)| opens_block(keyword)) else {
            output.extend([fill(line, scope).as_str(), "\n"]);
            lines = rest;
            continue;
        };
        let (middle, end) = block_bounds(rest);
        let (then, otherwise) = (&rest[..middle], rest.get(middle + 1..end).unwrap_or_default());
        let (variables, subject) = subject.split_once(":=").unwrap_or(("", subject));
        let value = look_up(subject.trim(), scope);
        let is_off =
            subject.trim().starts_with(".Values") && value.is_none_or(|it| it.is_null() || it.as_bool() == Some(false));
        let (inner, start) = (Scope { depth: scope.depth + 1, ..scope }, output.len());
        output.push('\n');
        match (keyword, value) {
            ("if", _) if !is_off => render_lines(then, inner, output),
            ("with", Some(value)) => render_lines(then, Scope { current: Some(("", value, "")), ..inner }, output),
            ("range", Some(value)) => {
                let key_name = variables.split_once(',').map_or("", |(key, _)| key.trim());
                for (key, item) in value.entries().chain(value.items().map(|item| ("", item))) {
                    render_lines(then, Scope { current: Some((key, item, key_name)), ..inner }, output);
                }
            }
            _ => {
                output.push_str(&"\n".repeat(middle + 1));
                render_lines(otherwise, inner, output);
            }
        }
        output.push_str(&"\n".repeat((end + 2).saturating_sub(output[start..].matches('\n').count())));
        lines = rest.get(end + 1..).unwrap_or_default();
    }
}

/// The keyword and the rest of a line that is one action.
fn action(line: &str) -> Option<(&str, &str)> {
    let inner = line.trim().strip_prefix("{{")?.strip_suffix("}}")?.trim_matches('-').trim();
    (!inner.contains("}}")).then(|| inner.split_once(' ').unwrap_or((inner, "")))
}

fn opens_block(keyword: &str) -> bool {
    matches!(keyword, "if" | "with" | "range" | "define")
}

/// The positions of a block's `else`, or else of its `end`, and of its `end`.
fn block_bounds(lines: &[&str]) -> (usize, usize) {
    let (mut depth, mut middle) = (0, None);
    for (at, keyword) in lines.iter().enumerate().filter_map(|(at, line)| Some((at, action(line)?.0))) {
        match keyword {
            "end" if depth == 0 => return (middle.unwrap_or(at), at),
            "end" => depth -= 1,
            "else" if depth == 0 => middle = middle.or(Some(at)),
            _ => depth += usize::from(opens_block(keyword)),
        }
    }
    (middle.unwrap_or(lines.len()), lines.len())
}

fn fill(line: &str, scope: Scope) -> String {
    if let Some((keyword, rest)) = action(line) {
        let value = look_up(rest.split('|').next().unwrap_or_default().trim(), scope).filter(|_| keyword == "toYaml");
        let indent = rest.rsplit("indent").next().and_then(|it| it.trim().parse::<usize>().ok()).unwrap_or(0).min(64);
        return match value {
            Some(list) if list.items().len() > 0 => {
                list.items().map(|it| format!("{:indent$}- {}", "", flow(it))).collect::<Vec<_>>().join("\n")
            }
            Some(map) => map
                .entries()
                .map(|(key, it)| format!("{:indent$}{key:?}: {}", "", flow(it)))
                .collect::<Vec<_>>()
                .join("\n"),
            // The labels of a named template, by which a service finds its pods.
            None if rest.contains("abels") && indent > 0 => format!("{:indent$}chart-labels: {}", "", scope.chart),
            None => String::new(),
        };
    }
    let (mut filled, mut rest) = (String::new(), line);
    while let Some((before, (pipeline, after))) =
        rest.split_once("{{").and_then(|(before, it)| Some((before, it.split_once("}}")?)))
    {
        filled.extend([before, &evaluate(pipeline.trim_matches('-').trim(), scope)]);
        rest = after;
    }
    filled + rest
}

fn evaluate(pipeline: &str, scope: Scope) -> String {
    let mut stages = pipeline.split('|').map(str::trim);
    let first = stages.next().unwrap_or_default().trim_start_matches("quote ");
    let default = stages.find_map(|stage| stage.strip_prefix("default ")).map(|it| it.trim_matches('"'));
    let value = match scope.current {
        Some((key, _, name)) if first == name => Some(key),
        _ if [".Chart.Name", ".Release.Name"].contains(&first)
            || first.starts_with("include ")
            || first.starts_with("template ") =>
        {
            Some(scope.chart)
        }
        _ => look_up(first, scope).and_then(Node::scalar_text).filter(|it| !it.is_empty()),
    };
    let is_control = ["if ", "else", "end", "/*"].iter().any(|start| first.starts_with(start));
    let value = value.or(default).unwrap_or(if is_control { "" } else { "${unset}" });
    if pipeline.contains("quote") { format!("{value:?}") } else { value.to_owned() }
}

fn look_up<'a>(path: &str, scope: Scope<'a>) -> Option<&'a Node> {
    let walk = |start: &'a Node, keys: &str| {
        keys.split('.').filter(|key| !key.is_empty()).try_fold(start, |node, key| node.get(key))
    };
    match path.trim_start_matches('$').strip_prefix(".Values") {
        Some(keys) => scope.values.iter().rev().find_map(|values| walk(values, keys)),
        None if path.starts_with('$') => walk(scope.current?.1, path.split_once('.').map_or("", |(_, keys)| keys)),
        None => walk(scope.current?.1, path.strip_prefix('.')?),
    }
}

fn flow(node: &Node) -> String {
    match &node.value {
        Value::Null => "null".to_owned(),
        Value::Literal(text) => text.to_string(),
        Value::Text(text) => format!("{text:?}"),
        Value::List(items) => format!("[{}]", items.iter().map(flow).collect::<Vec<_>>().join(", ")),
        Value::Map(entries) => format!(
            "{{{}}}",
            entries.iter().map(|(key, it)| format!("{key:?}: {}", flow(it))).collect::<Vec<_>>().join(", ")
        ),
    }
}
