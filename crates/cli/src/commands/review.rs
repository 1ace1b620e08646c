//! `cr review`: the queues of what the analysis could not settle, and the answers to them.

use std::time::SystemTime;

use anyhow::Result;
use clap::Subcommand;
use cr_workflows::{Answer, ToAnalyse, Triage};

use super::{analyze::command_line, tuning::Tuning};
use crate::{
    args::{Common, FilterArgs, GroupBy},
    render::{self, Places},
};

#[derive(Debug, Subcommand)]
pub enum Review {
    /// List what needs review, with a reason and a suggestion; what an answer would add most to comes first
    #[command(after_help = "Example:\n  cr review pending --group-by team")]
    Pending {
        /// List the items under headings
        #[arg(long, value_enum)]
        group_by: Option<GroupBy>,
        #[command(flatten)]
        filter: FilterArgs,
    },
    /// Write an item's suggestion into coderadius.yaml
    #[command(after_help = "Examples:\n  cr review apply 3f2a9c --value audit_log\n  \
        cr review apply 8e3ada --value 'GET https://www.gravatar.com/avatar/{hash}'\n  \
        cr review apply unconfirmed-broker --value main")]
    Apply {
        /// What stands in the suggestion's <angle brackets>; one for each, and more for several tables, channels or calls
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        value: Vec<String>,
        /// Only this part of an item that has several: a FILE, a FILE:LINE, or the name of a fact
        #[arg(long, value_name = "PLACE")]
        at: Option<String>,
        #[command(flatten)]
        items: Items,
    },
    /// Write into coderadius.yaml that the team lives with an item
    #[command(after_help = "Examples:\n  cr review accept 3f2a9c --because 'Users give the URL' --hides-nothing\n  \
        cr review accept analysis-limit --because 'Looked at' --expires 2030-01-31")]
    Accept {
        /// Why
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        because: String,
        /// The gap hides no dependent, so impact, policies and verify need not be unknown for it
        #[arg(long)]
        hides_nothing: bool,
        /// The last day on which it holds, as 2030-01-31 [default: it holds for good]
        #[arg(long, value_name = "DAY")]
        expires: Option<String>,
        #[command(flatten)]
        items: Items,
    },
    /// List the facts whose witnesses disagree, with both sides
    #[command(after_help = "Example:\n  cr review disputed --env production")]
    Disputed {
        #[command(flatten)]
        filter: FilterArgs,
    },
}

#[derive(Debug, clap::Args)]
pub struct Items {
    /// An item's id, or its first characters; or a cause, such as unresolved-call, for all its pending items
    #[arg(required = true, value_name = "ID")]
    names: Vec<String>,
    /// Only the items of this repository
    #[arg(long, value_name = "NAME")]
    repo: Option<String>,
    /// Only write the file, and leave the graph as it is
    #[arg(long)]
    no_analyze: bool,
    #[command(flatten)]
    tuning: Tuning,
}

pub fn run(command: Review, common: &Common) -> Result<()> {
    let format = common.plain_format()?;
    match command {
        Review::Pending { group_by, filter } => {
            let store = common.store().open()?;
            let mut review = cr_review::review_pending(&*store, &filter.into(), SystemTime::now())?;
            if group_by == Some(GroupBy::Team) {
                review.name_teams(&*store)?;
            }
            let places = Places::of(&*store)?;
            render::print(format, &review, || render::review::review(&review, group_by, places))
        }
        Review::Apply { value, at, items } => answer(items, Answer::Apply { values: value, at }, common),
        Review::Accept { because, hides_nothing, expires, items } => {
            answer(items, Answer::Accept { because, expires, hides_nothing }, common)
        }
        Review::Disputed { filter } => {
            let store = common.store().open()?;
            let (disputes, places) = (cr_review::review_disputed(&*store, &filter.into())?, Places::of(&*store)?);
            render::print(format, &serde_json::json!({ "items": disputes }), || {
                render::disputed::disputed(&disputes, places)
            })
        }
    }
}

fn answer(Items { names, repo, no_analyze, tuning }: Items, answer: Answer, common: &Common) -> Result<()> {
    let analysis = Some(tuning.options(common)?).filter(|_| !no_analyze);
    let done = Triage { names, repo, answer, analysis }.run(&common.store(), SystemTime::now())?;
    let command = |it: &ToAnalyse| {
        let (path, name) = (it.path.to_string_lossy(), it.repo_name.iter().flat_map(|name| ["--repo-name", name]));
        // A server's address may hold a password.
        let db = common.db.as_deref().filter(|_| !common.store().is_server());
        let shared = (it.shared && !common.store().is_server()).then_some("--shared");
        command_line(["analyze", "code", &path].into_iter().chain(name).chain(shared).collect(), db)
    };
    render::print(common.plain_format()?, &done, || render::review::triaged(&done, command))
}
