//! The commands that check agents and documents against the graph.

mod verify;

use std::{path::Path, sync::Arc};

use anyhow::Result;
use clap::Subcommand;
use cr_engine::Options;
use cr_impact::ChangeImpact;
use cr_mcp::Edits;
use cr_okf::Bundle;
use cr_store::Store;
use cr_verify::{Index, feedback::Feedback};
use cr_workflows::Comparison;

use super::{Outcome, tuning::Caching};
use crate::{
    args::Common,
    render::{self, escape},
};

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Check claims and documents against the graph; exit 1 if one is contradicted or outdated
    #[command(after_help = verify::EXAMPLES)]
    Verify(Box<verify::Args>),
    /// Turn "this fact is wrong" into the lines for coderadius.yaml that reject it
    #[command(after_help = "Examples:\n  cr feedback 'billing reads orders' --see src/report.ts:40\n  \
                            cr feedback 'GET /debug' --see src/app.ts:7 --because 'only mounted in tests'")]
    Feedback(FeedbackArgs),
    /// Serve the graph to agents over the Model Context Protocol, on stdin and stdout, read-only
    #[command(after_help = "Example:\n  cr mcp --db .coderadius/graph.db\n\nIn a client's settings:\n  \
        {\"mcpServers\": {\"cr\": {\"command\": \"cr\", \"args\": [\"mcp\", \"--db\", \"/path/to/graph.db\"]}}}")]
    Mcp(Caching),
}

#[derive(Debug, clap::Args)]
pub struct FeedbackArgs {
    /// The wrong fact: a name, a URN, or a claim such as 'billing reads orders'
    fact: String,
    /// The place that shows it to be wrong: file:line, or a link
    #[arg(long, value_name = "PLACE", required_unless_present = "because")]
    see: Option<String>,
    /// Why it is wrong
    #[arg(long, value_name = "TEXT")]
    because: Option<String>,
}

pub fn run(command: Command, common: &Common) -> Result<Outcome> {
    match command {
        Command::Verify(args) => return verify::run(*args, common),
        Command::Feedback(args) => feedback(args, common)?,
        Command::Mcp(caching) => {
            common.plain_format()?;
            let address = common.store();
            let options = Options { exits_after: false, ..caching.for_a_question(common) };
            let open = Arc::new(move || address.open().map_err(|error| error.to_string()));
            cr_mcp::serve(open, Arc::new(move |store, edits| compare(store, edits, options.clone())))?;
        }
    }
    Ok(Outcome::Passed)
}

fn compare(store: &dyn Store, edits: Edits, options: Options) -> Result<ChangeImpact, cr_mcp::Failure> {
    let Edits { path, base, repo_name, filter, depth } = edits;
    Ok(cr_workflows::impact_of_change(
        store,
        &Comparison { repo_name, filter, depth, options, ..Comparison::new(path, base) },
    )?)
}

pub fn export_okf(folder: &Path, common: &Common) -> Result<()> {
    let bundle = Bundle::of(&Index::without_history(&*common.store().open()?)?);
    bundle.write(folder)?;
    let (concepts, folder) = (render::text::count(bundle.concepts, "concept"), escape(&folder.display().to_string()));
    render::print_text(&format!("Wrote {concepts} to {folder}.\n"))
}

fn feedback(FeedbackArgs { fact, see, because }: FeedbackArgs, common: &Common) -> Result<()> {
    let (format, store) = (common.plain_format()?, common.store().open()?);
    let feedback = Feedback::on(&*store, &fact, see.as_deref(), because.as_deref())?;
    render::print(format, &feedback, || {
        let repo = escape(&feedback.repo);
        let lines: String = feedback.paste.lines().map(|line| escape(line) + "\n").collect();
        format!(
            "# Add this to coderadius.yaml in {repo}, under `entities:` if it has that, and analyse again.\n{lines}"
        )
    })
}
