//! The impact tool, for a name or for a working tree.

use cr_impact::{DEFAULT_DEPTH, Dependent, GraphView, Impact, Loss};
use cr_scores::Brief;
use cr_store::Store;
use serde_json::{Value, json};

use crate::arguments::{self, filter};
use crate::{Compare, Edits, Failure};

pub fn answer(store: &dyn Store, given: arguments::Impact, compare: &Compare) -> Result<Value, Failure> {
    let (page, filter, graph) = (given.page(), filter(&None, &given.quality_at_least)?, GraphView::new(store));
    let depth = given.depth.unwrap_or(DEFAULT_DEPTH).clamp(1, 1000);
    match (given.name, given.base) {
        (Some(name), None) => {
            let impact = cr_impact::impact(store, &name, &filter, depth)?;
            let mut answer = outline(&graph, &impact);
            answer["dependents"] = page.of(&impact.dependents, dependent);
            answer["gaps"] = page.of(&impact.gaps, |it| json!(it));
            Ok(answer)
        }
        (None, Some(base)) => {
            let path = given.path.unwrap_or_else(|| ".".into());
            let change = compare(store, Edits { path, base, repo_name: given.repo_name, filter, depth })?;
            let loss = |it: &Loss| {
                let mut loss = outline(&graph, &it.impact);
                loss["loss"] = json!(it.kind);
                loss["dependents"] = page.first().of(&it.impact.dependents, dependent);
                loss["gaps"] = page.first().of(&it.impact.gaps, |it| json!(it));
                loss
            };
            Ok(json!({
                "repo": change.repo,
                "mergeBase": change.merge_base,
                "verdict": change.verdict,
                "tier": change.quality.map(|it| it.shown()),
                "losses": page.of(&change.losses, loss),
                "gaps": page.of(&change.gaps, |it| json!(it)),
            }))
        }
        _ => Err("give either `name`, for one thing, or `base`, for the edits in a working tree".into()),
    }
}

/// A subject that is only in the merge base has no stored fact to give it a tier.
fn outline(graph: &GraphView, impact: &Impact) -> Value {
    let stored = graph.node(&impact.subject.urn).ok().flatten();
    json!({
        "subject": stored.map_or_else(|| json!(impact.subject), |fact| json!(Brief::of(&fact))),
        "field": impact.field,
        "verdict": impact.verdict,
        "tier": impact.quality.map(|it| it.shown()),
        "filteredOut": impact.filtered_out,
        "goesFurther": impact.goes_further,
    })
}

fn dependent(it: &Dependent) -> Value {
    json!({
        "effect": it.effect,
        "pathTier": it.quality.shown(),
        "depth": it.depth,
        "service": it.home.service,
        "teams": it.home.teams,
        "note": it.note,
        "fact": Brief::of(&it.node),
        "edge": Brief::of(&it.edge),
    })
}
