//! Gaps that say who acts and where the name was lost, so that one declaration can answer them, and no other.

use cr_graph::EdgeType;
use cr_grounding::{Flag, GapContext};
use cr_resolve::{Actor, Site};

use crate::findings::{Finding, Verb};
use crate::kit::Cx;

impl Cx<'_, '_> {
    /// A gap in the current library call. `verb` is the type of the missing edge, or a call's method.
    pub(crate) fn gap_of(&self, actor: &Actor, flag: Flag, verb: Option<&str>) -> Finding {
        self.gap_caused_at(self.wrapper().unwrap_or(actor.site), actor, flag, verb)
    }

    pub(crate) fn gap_caused_at(&self, cause: Site, actor: &Actor, mut flag: Flag, verb: Option<&str>) -> Finding {
        flag.context = GapContext {
            function: Some(actor.symbol.as_ref().map_or(GapContext::TOP_LEVEL.to_owned(), ToString::to_string)),
            cause: Some(format!("{}:{}", self.project().path(cause.file), cause.line)),
            verb: verb.map(str::to_owned),
            ..flag.context
        };
        Finding { actor: actor.symbol.clone().map(Box::new), ..Finding::gap(self.extractor(), actor.site, flag) }
    }

    /// The function that makes the current library call; at a file's top level, the call itself.
    pub(crate) fn wrapper(&self) -> Option<Site> {
        self.is_evaluating().then(|| self.current_function().map_or(self.site(), |it| it.site))
    }
}

impl Verb {
    pub fn edge(self) -> EdgeType {
        if self == Self::Reads { EdgeType::Reads } else { EdgeType::Writes }
    }
}
