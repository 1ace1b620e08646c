//! Gathers what the mechanisms have been told in one evaluation.

use cr_resolve::Resolver;

use crate::findings::Finding;
use crate::kit::{Cx, Session};
use crate::replay::Step;
use crate::{doubts, guards, inner_calls};

impl Session {
    /// All that was stated, and the steps of the migrations. Call it after the last phase.
    pub fn findings(&self, resolver: &Resolver) -> (Vec<Step>, Vec<Finding>) {
        let Some(cx) = self.packs.first().map(|pack| Cx { resolver, session: self, pack }) else {
            return Default::default();
        };
        let mut findings = resolver.afresh(|| cx.table_findings());
        let approaches = cx.routes().take().add_findings(&cx, &mut findings);
        findings.extend(cx.claims().take().findings());
        doubts::apply(&cx.doubts().take(), &mut findings);
        cx.complete_structures(&mut findings);
        let invocations = resolver.invocations();
        findings.extend(resolver.afresh(|| cx.implied_findings(&findings, &invocations)));
        guards::decide(&cx, &mut findings, approaches);
        let calls = inner_calls::findings(resolver.project(), &invocations, &mut findings);
        findings.extend(calls);
        findings.extend(resolver.afresh(|| cx.column_findings(&findings, &invocations)));
        let blind_spots = self.blind_spots.take().into_iter();
        findings.extend(blind_spots.filter(|(_, circumstances)| !circumstances.is_superseded()).map(|(it, _)| it));
        (cx.tables().take().steps, findings)
    }
}
