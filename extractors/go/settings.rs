//! What the packs for settings need beside the rule language: pointers, and the fields of a struct.

use cr_rules::prelude::*;

pub fn install(kit: &mut Kit) {
    kit.function("store", |cx, given| {
        cx.store_through(given.first()?.to_key()?, given.get(1)?.clone());
        None
    });
    kit.function("fill", |cx, given| {
        cx.set_field(given.first()?, given.get(1)?.to_key()?, given.get(2).filter(|it| !it.is_null())?.clone());
        None
    });
    kit.function("standIn", |cx, given| Some(cx.assumed_instance(given.first()?.class()?)));
    kit.function("isStruct", |_, given| {
        given.first().filter(|it| it.class().is_some_and(|it| it.is_concrete())).cloned()
    });
}
