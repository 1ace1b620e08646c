//! Runs the examples in the Markdown files beside the extractors. `docs/frameworks.md` describes their form.
//!
//! Each `##` section is a repository. A mark in a comment names a finding that its line must give, and a line without
//! a mark must give none.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use cr_extractors::{Finding, Kind, Verb};
use cr_graph::claim::{About, Broker};
use cr_project::Project;
use libtest_mimic::{Arguments, Failed, Trial};
use regex::Regex;

static MARK: LazyLock<Regex> = LazyLock::new(|| {
    let words = "endpoint|table|reads|writes|review|declares|publishes|listens|requests|replies|calls|serves|binds|connects|runs|row|invokes";
    Regex::new(&format!(r"\s*(?://|#|--) ((?:{words}) .*)$")).unwrap()
});

#[derive(Default)]
struct Example {
    name: String,
    files: Vec<(String, String)>,
    /// `file:line` and mark.
    expected: Vec<(String, String)>,
}

fn main() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut trials = Vec::new();
    for page in pages(root) {
        let title = page.strip_prefix(root).unwrap().with_extension("").display().to_string();
        for example in examples(&std::fs::read_to_string(&page).unwrap()) {
            trials.push(Trial::test(format!("{title}: {}", example.name), move || check(&example)));
        }
    }
    assert!(!trials.is_empty(), "no examples under {}", root.display());
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn pages(folder: &Path) -> Vec<PathBuf> {
    let mut entries: Vec<_> = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    entries.sort();
    let within = |path: PathBuf| if path.is_dir() { pages(&path) } else { vec![path] };
    entries.into_iter().flat_map(within).filter(|path| path.extension().is_some_and(|it| it == "md")).collect()
}

fn examples(page: &str) -> Vec<Example> {
    let (mut examples, mut file_name, mut is_in_file) = (Vec::<Example>::new(), "", false);
    for line in page.lines() {
        if let Some(name) = line.strip_prefix("## ").filter(|_| !is_in_file) {
            examples.push(Example { name: name.to_owned(), ..Example::default() });
        }
        let Some(example) = examples.last_mut() else { continue };
        if line.starts_with("```") {
            is_in_file = !is_in_file;
            example.files.extend(is_in_file.then(|| (file_name.to_owned(), String::new())));
        } else if is_in_file {
            let (name, text) = example.files.last_mut().unwrap();
            let mark = MARK.captures(line);
            let code = &line[..mark.as_ref().map_or(line.len(), |mark| mark.get(0).unwrap().start())];
            // A mark on a line of its own belongs to the line above.
            if mark.is_none() || !code.is_empty() {
                *text += &format!("{code}\n");
            }
            let marks = mark.iter().flat_map(|mark| mark[1].split("; "));
            example.expected.extend(marks.map(|mark| (format!("{name}:{}", text.lines().count()), mark.to_owned())));
        } else if line.starts_with('`') && line.ends_with('`') {
            file_name = line.trim_matches('`');
        }
    }
    examples
}

fn check(example: &Example) -> Result<(), Failed> {
    let scratch = tempfile::tempdir()?;
    let root = scratch.path().join("example");
    for (name, text) in &example.files {
        std::fs::create_dir_all(root.join(name).parent().unwrap())?;
        std::fs::write(root.join(name), text)?;
    }
    let project = Project::load(&cr_project::repositories(&[root])?[0], &|_, _| {})?;
    let mut faults = Vec::new();
    let mut met = vec![false; example.expected.len()];
    for finding in cr_extractors::find(&project)?.units.iter().flat_map(|unit| &unit.findings) {
        let place = format!("{}:{}", project.path(finding.site.file), finding.site.line);
        // Some findings come with most examples or with their decoys, so only one that marks them checks them.
        const INCIDENTAL: [&str; 6] = [
            "connects",
            "row",
            "invokes",
            "review unresolved-receiver",
            "review library-without-rule",
            "review service-without-facts",
        ];
        let is_marked = |start: &str| example.expected.iter().any(|(_, mark)| mark.starts_with(start));
        if INCIDENTAL.iter().any(|start| describe(finding, false).starts_with(start) && !is_marked(start)) {
            continue;
        }
        let spellings = [describe(finding, true), describe(finding, false)];
        let matching =
            example.expected.iter().zip(&mut met).filter(|((at, mark), _)| *at == place && spellings.contains(mark));
        if matching.map(|(_, met)| *met = true).count() == 0 {
            faults.push(format!("unexpected at {place}: {}", spellings[0]));
        }
    }
    let missing = example.expected.iter().zip(met).filter(|(_, met)| !met);
    faults.extend(missing.map(|((place, mark), _)| format!("missing at {place}: {mark}")));
    if faults.is_empty() { Ok(()) } else { Err(faults.join("\n").into()) }
}

/// A finding as a mark. Naming its function is optional.
fn describe(finding: &Finding, with_symbol: bool) -> String {
    let codes: Vec<&str> = finding.certainty.flags.iter().map(|flag| flag.code.as_str()).collect();
    let table =
        |it: &cr_extractors::TableName| it.schema.iter().chain([&it.name]).cloned().collect::<Vec<_>>().join(".");
    let (fact, link, symbol) = match &finding.kind {
        Kind::Endpoint { method, path, handler } => (format!("endpoint {method} {path}"), "->", handler),
        Kind::Table { table: name, model, .. } => (format!("table {}", table(name)), "by", model),
        Kind::Access { verb: Verb::Reads, table: name, by } => (format!("reads {}", table(name)), "by", by),
        Kind::Access { verb: Verb::Writes, table: name, by } => (format!("writes {}", table(name)), "by", by),
        Kind::Operation { method, name, handler, .. } => (format!("serves {method} {name}"), "->", handler),
        Kind::Process { name, schedule: None, by } => (format!("runs {name}"), "by", by),
        Kind::Process { name, schedule: Some(schedule), by } => (format!("runs {name} at {schedule}"), "by", by),
        Kind::Invocation { from, to } => (format!("invokes {to}"), "by", from),
        Kind::Row { table: name, structure } => {
            let fields: Vec<_> = structure.fields.iter().map(|(name, _)| name.as_str()).collect();
            return format!("row {} ({})", table(name), fields.join(", "));
        }
        // Linking gives a claim its tier.
        Kind::Claim { about, by, payload } => {
            let (fact, details) = describe_claim(about);
            let by = by.iter().map(|by| format!(" by {by}"));
            let payload = payload
                .iter()
                .map(|it| format!(" with {}", it.fields.iter().map(|it| it.0.as_str()).collect::<Vec<_>>().join(",")));
            return if with_symbol { [fact, details].into_iter().chain(by).chain(payload).collect() } else { fact };
        }
        Kind::BlindSpot => return format!("review {}", codes.join(", ")),
    };
    let symbol = symbol.as_ref().filter(|_| with_symbol).map(|symbol| format!(" {link} {symbol}")).unwrap_or_default();
    let quality = finding.grounding().quality().to_string();
    format!("{fact}{symbol}: {}", [vec![quality.as_str()], codes].concat().join(", "))
}

/// What a mark must say, and the details that it may add.
fn describe_claim(about: &About) -> (String, String) {
    let after =
        |word: &str, it: &Option<cr_graph::Template>| it.as_ref().map(|it| format!(" {word} {it}")).unwrap_or_default();
    let on = |broker: &Broker| format!(" on {}{}", broker.technology, after("at", &broker.address));
    match about {
        About::Message(it) => {
            let role = format!("{:?}", it.role).to_lowercase();
            (
                format!(
                    "{role} {} {}{}",
                    it.kind.as_str(),
                    it.name.to_string().split(' ').next().unwrap(),
                    after("in", &it.within)
                ),
                on(&it.broker),
            )
        }
        About::Binding(it) => (
            format!(
                "binds {} to {}{}",
                it.queue.to_string().split(' ').next().unwrap(),
                it.exchange,
                after("with", &it.key)
            ),
            on(&it.broker),
        ),
        About::Call(it) => match &it.operation {
            Some(operation) => (format!("calls {} {operation}", it.method), format!(" at {}", it.url)),
            None => (format!("calls {} {}", it.method, it.url), String::new()),
        },
        About::Connection(it) => (format!("connects {}{}", it.technology, after("at", &it.address)), String::new()),
        About::Bucket { name, access: Some(access), .. } => {
            (format!("{} bucket {name}", format!("{access:?}").to_lowercase()), String::new())
        }
        other => (format!("{other:?}"), String::new()),
    }
}
