//! Whether a name that is known only in part could be a given one. In doubt it could.

pub use cr_graph::likeness::{could_be, could_be_renamed, could_reach, is_public_host};
use cr_graph::{Fact, positional};

use crate::{Effect, graph::text, steps::is_served};

/// The effect on a caller whose requests for `gone` now arrive at another route: none if the route only moved, a break
/// if it is the catch-all that answers what nothing else does.
pub fn takes_over(route: &Fact, gone: &Fact) -> Option<Effect> {
    let segments = |fact| text(fact, "path").split('/').filter(|it| !it.is_empty()).collect::<Vec<_>>();
    let (new, old) = (segments(route), segments(gone));
    let is_moved = positional(text(route, "path")) == positional(text(gone, "path"));
    let fits = new.len() <= old.len() && new.iter().zip(&old).all(|(new, old)| new == old || new.contains('{'));
    if !is_served(route) || is_moved || !fits || !new.last()?.contains('{') {
        return None;
    }
    Some(if text(route, "method") == "*" || new.len() < old.len() { Effect::Breaks } else { Effect::MayBreak })
}
