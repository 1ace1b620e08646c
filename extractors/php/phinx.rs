//! Phinx's migrations.

use super::callables::service_method;
use crate::machinery::prelude::*;

pub fn install(kit: &mut Kit) {
    kit.at(Phase::Start, replay);
    kit.on("Table.{create,save,drop,rename}()", change);
    kit.on("Migration.dropTable()", |cx, call| {
        cx.change(Change::Drop(Table::named(call.arguments().at(0)?.clone())), call.site());
        None
    });
}

fn replay(cx: &Cx) {
    for class in cx.classes().iter().filter(|class| cx.inherits(class, cx.type_named("Migration"))) {
        let file = class.site().file;
        cx.exclude(file);
        let forward = service_method(cx, class, "change").or_else(|| service_method(cx, class, "up"));
        if let Some(forward) = forward.filter(|_| class.is_concrete() && cx.owns(file)) {
            let position = paths::file_name(cx.project().path(file));
            cx.migrate("phinx", position, || drop(cx.invoke(&forward, Arguments::default())));
        }
    }
}

fn change(cx: &Cx, call: &Rc<Term>) -> Option<Value> {
    let handle = cx.nearest(call, cx.type_named("Handle"))?;
    let table = Table::named(handle.arguments().at(0)?.clone());
    let is_removal = |step: &Rc<Term>| matches!(step.name().as_str(), "drop" | "rename");
    let change = match call.name().as_str() {
        "drop" => Change::Drop(table),
        "rename" => Change::Rename { from: table, to: Table::named(call.arguments().at(0)?.clone()) },
        // `save` creates a table that does not exist, and otherwise updates it.
        "save" if call.chain().any(is_removal) || !call.chain().any(|step| step.name() == "addColumn") => return None,
        _ => Change::Create(table),
    };
    cx.change(change, handle.site());
    None
}
