//! `cr explain`: one fact, with all that is known of it.

use anyhow::Result;

use crate::{
    args::{Common, FilterArgs},
    db,
    render::{self, Places},
};

#[derive(Debug, clap::Args)]
pub struct Explain {
    /// A URN, or a short form such as `users`, `GET /users/{id}` or `/users/:id`
    name: String,
    #[command(flatten)]
    filter: FilterArgs,
}

pub fn run(Explain { name, filter }: Explain, common: &Common) -> Result<()> {
    let (format, store) = (common.plain_format()?, db::open(common)?);
    let (explanation, places) = (cr_insight::explain(&*store, &name, &filter.into())?, Places::of(&*store)?);
    render::print(format, &explanation, || render::explain(&explanation, places))
}
