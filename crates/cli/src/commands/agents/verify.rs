//! `cr verify`: reads claims from wherever they are given, and gates on the verdicts.

use std::{
    fs, io,
    path::{Path, PathBuf},
    time::SystemTime,
};

use anyhow::{Context, Result};
use cr_insight::Checkouts;
use cr_verify::{Index, Verifier, claims};

use crate::{
    args::Common,
    commands::{Outcome, analyze::model::ModelArgs},
    render::{self, Places},
};

pub const EXAMPLES: &str = "Examples:\n  cr verify 'billing listens to order.created'\n  \
    cr verify 'web calls GET /users/{id} (see src/api.ts:12)'\n  cr verify README.md docs/*.md\n  \
    cr verify claims.json --at v1.2.0 --format json";
const EXTENSIONS: [&str; 7] = ["md", "markdown", "mdx", "mmd", "mermaid", "json", "txt"];

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A claim; or a Markdown, Mermaid, JSON or text file of them; or - for stdin
    #[arg(value_name = "CLAIM|FILE", required_unless_present = "file")]
    claims: Vec<String>,
    /// A file of claims, whatever its name (repeatable)
    #[arg(long, value_name = "FILE")]
    file: Vec<PathBuf>,
    /// Check against a repository as it was at this git revision
    #[arg(long, value_name = "COMMIT")]
    at: Option<String>,
    /// The repository that --at is about [default: the only one that has the revision]
    #[arg(long, value_name = "NAME", requires = "at")]
    repo: Option<String>,
    /// Exit 1 unless every claim is understood and supported, also by the place that it cites
    #[arg(long)]
    strict: bool,
    /// Ask no model, even if one is configured
    #[arg(long)]
    no_llm: bool,
    #[command(flatten)]
    model: ModelArgs,
}

pub fn run(args: Args, common: &Common) -> Result<Outcome> {
    let (format, store) = (common.plain_format()?, common.store().open()?);
    let model = args.model.settings();
    let client = (model.is_configured() && !args.no_llm).then(|| model.client()).transpose()?;
    let (files, sentences): (Vec<_>, Vec<_>) = args.claims.into_iter().partition(|it| is_file(it));
    let files = files.into_iter().map(PathBuf::from).chain(args.file);
    let texts = files.map(|path| Ok((path.display().to_string(), read(&path)?))).collect::<Result<Vec<_>>>()?;

    let past = args.at.map(|revision| cr_workflows::graph_at(&*store, args.repo.as_deref(), &revision)).transpose()?;
    let (index, checkouts) = match &past {
        Some(past) => (Index::without_history(&past.graph)?, Checkouts::new(&past.graph)?),
        None => (Index::load(&*store)?, Checkouts::new(&*store)?),
    };
    let mut passages = claims::from_arguments(&sentences, &index);
    for (name, text) in &texts {
        passages.extend(claims::from_file(name, text, &index)?);
    }
    let report = Verifier { index: &index, checkouts, model: client.as_ref(), now: SystemTime::now() }.verify(passages);
    let places = Places::of(&*store)?;
    render::print(format, &report, || render::verdicts::report(&report, places))?;
    report.warnings.iter().for_each(|it| render::warning(it));

    Ok(if report.passes(args.strict)? { Outcome::Passed } else { Outcome::GateFailed })
}

/// A missing file must not pass for a claim that cannot be parsed.
fn is_file(argument: &str) -> bool {
    let has_extension = Path::new(argument).extension().is_some_and(|own| EXTENSIONS.iter().any(|it| own == *it));
    argument == "-" || Path::new(argument).exists() || has_extension && !argument.contains(' ')
}

fn read(path: &Path) -> Result<String> {
    let bytes =
        if path == Path::new("-") { io::read_to_string(io::stdin()).map(String::into_bytes) } else { fs::read(path) };
    let bytes = bytes.with_context(|| format!("cannot read {}", path.display()))?;
    cr_checkout::decode(bytes)
        .with_context(|| format!("{} is not text; give a Markdown, Mermaid, JSON or text file", path.display()))
}
