//! The steps of linking one repository.

use std::collections::BTreeMap;

use cr_graph::claim::{About, Claim};
use cr_graph::{Observation, Subject, Urn};

use crate::data::Data;
use crate::holder::Holder;
use crate::messages::Messages;
use crate::notes::{NoteReader, NoteWriter, Notes};
use crate::output::{Output, Stated};
use crate::placement;
use crate::{calls, data, declared, messages, witnessed};

pub fn deployment_notes(claims: &[&Observation]) -> Notes {
    let mut notes = NoteWriter::default();
    for claim in stated(claims) {
        placement::take_notes(claim, &mut notes);
        messages::confirmation::take_notes(claim, &mut notes);
    }
    notes.finish()
}

/// A repository's claims, with their holes filled.
pub struct Settled<'a> {
    claims: &'a [&'a Observation],
    reader: &'a NoteReader<'a>,
    holders: Vec<(Holder<'a>, Messages<'a>, Data<'a>)>,
}

impl<'a> Settled<'a> {
    pub fn new(claims: &'a [&'a Observation], reader: &'a NoteReader<'a>) -> Self {
        let settle = |holder: Holder<'a>| {
            let (messages, data) = (messages::settle(&holder), data::settle(&holder));
            (holder, messages, data)
        };
        Self { claims, reader, holders: holders(claims, reader).into_iter().map(settle).collect() }
    }

    pub fn notes(&self) -> Notes {
        let mut notes = NoteWriter::default();
        for (holder, messages, data) in self.holders.iter().filter(|(holder, ..)| holder.is_service()) {
            calls::take_notes(holder, &mut notes);
            messages::take_notes(holder, messages, &mut notes);
            data::take_notes(holder, data, &mut notes);
            witnessed::take_code_notes(holder, messages, &mut notes);
        }
        notes.finish()
    }

    pub fn observations(self) -> Vec<Observation> {
        let mut output = Output::default();
        for (holder, messages, data) in self.holders {
            calls::observe(&holder, &mut output);
            messages::observe(&holder, messages, &mut output);
            data::observe(&holder, &data, &mut output);
            witnessed::observe(&holder, &mut output);
        }
        let (mut linked, mut declared) = (output.finish(), Vec::new());
        for stated in stated(self.claims) {
            if let About::Declared(declaration) = &stated.claim.about {
                declared.extend(declared::observations(declaration, stated, &linked, self.reader));
            }
        }
        linked.extend(declared);
        linked
    }
}

fn stated<'a>(claims: &'a [&'a Observation]) -> impl Iterator<Item = Stated<'a>> {
    claims.iter().filter_map(|&at| match &at.subject {
        Subject::Claim(claim) => Some(Stated { claim, at }),
        _ => None,
    })
}

fn holders<'a>(claims: &'a [&'a Observation], reader: &'a NoteReader<'a>) -> Vec<Holder<'a>> {
    let mut all: Vec<_> = stated(claims).collect();
    // The first place of what many imply raises its review item, so that must not be a script.
    all.sort_by_key(|it| (it.at.is_moot, &it.at.file, it.at.line, it.at));
    let declaration = |it: &Stated<'a>| match &it.claim.about {
        About::Declared(declaration) => Some((declaration, *it)),
        _ => None,
    };
    let declarations: Vec<_> = all.iter().filter_map(declaration).collect();
    let mut by_holder: BTreeMap<&Urn, Vec<Stated>> = BTreeMap::new();
    for it in &all {
        by_holder.entry(&it.claim.holder).or_default().push(*it);
    }
    let is_shared =
        |Claim { holder, about, .. }: &Claim| matches!(about, About::Variables(_)) && holder.service_path().is_empty();
    let shared: Vec<_> = all.iter().copied().filter(|it| is_shared(it.claim)).collect();
    let holder = |(urn, claims): (&'a Urn, Vec<Stated<'a>>)| Holder {
        urn,
        scope: [urn.repo(), urn.service_path()],
        placements: placement::of(&claims, &shared, reader),
        claims,
        declarations: declarations.clone(),
        reader,
    };
    by_holder.into_iter().map(holder).collect()
}
