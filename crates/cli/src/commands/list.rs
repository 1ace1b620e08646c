//! `cr list`: the facts by label, or their epistemic status.

use anyhow::Result;
use cr_insight::{Filter, Listed};
use cr_verify::scores::{self, Scope, formulas::Status};

use crate::{
    args::{Common, FilterArgs},
    db,
    render::{self, Places},
};

#[derive(Debug, clap::Args)]
pub struct List {
    /// List edges, such as who reads which table, instead of nodes
    #[arg(long)]
    edges: bool,
    /// Only this epistemic status, such as CONTRADICTED or INSUFFICIENT_DATA (repeatable)
    #[arg(long, value_delimiter = ',')]
    status: Vec<Status>,
    /// Sum up the epistemic status of each label or, with --edges, of each edge type
    #[arg(long)]
    by_status: bool,
    /// Only facts with a witness in this system of the service catalog
    #[arg(long, value_name = "NAME")]
    system: Option<String>,
    #[command(flatten)]
    filter: FilterArgs,
}

pub fn run(List { edges, status, by_status, system, filter }: List, common: &Common) -> Result<()> {
    let (format, store) = (common.plain_format()?, db::open(common)?);
    let mut filter = Filter::from(filter).resolved(&*store)?;
    filter.history |= status.contains(&Status::Historical);
    let scope = Scope::new(&*store, &filter, system.as_deref())?;
    let mut entries = cr_insight::list(&*store, &filter, if edges { Listed::Edges } else { Listed::Nodes })?;
    entries.retain(|it| system.is_none() || scope.touches(&it.fact));
    entries.retain(|it| status.is_empty() || status.contains(&scores::status(it, &scope)));
    if by_status {
        let summaries = scores::summarise(entries.iter().map(|it| (it.heading(), &it.fact, it.past.as_ref())), &scope);
        return render::print(format, &summaries, || super::agents::scores::summaries(&summaries));
    }
    let places = Places::of(&*store)?;
    render::print(format, &entries, || render::list(&entries, places))
}
