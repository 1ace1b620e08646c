//! Where the program reads or assigns the members of its own classes and their instances.

use cr_syntax::Name;

use crate::actor::{enclosing_named, symbol_on};
use crate::{Actor, Class, Resolver, Site, Symbol, Value};

impl Resolver<'_> {
    /// Each member of the class or its instances that the unit reads or assigns, with the place and its function, in order.
    pub fn member_uses(&self, class: &Class) -> Vec<(Name, Site, Option<Symbol>)> {
        let mut uses: Vec<_> =
            class.uses.borrow().all.iter().map(|((name, site), by)| (*name, *site, by.clone())).collect();
        uses.sort_unstable_by_key(|(name, site, _)| (name.as_str(), *site));
        uses
    }

    /// Those outside the class's file. Its own accessors use every field, and tell nothing about who needs it.
    pub fn field_uses(&self, class: &Class) -> Vec<(Name, Site)> {
        let uses = self.member_uses(class).into_iter().map(|(name, site, _)| (name, site));
        uses.filter(|(_, site)| site.file != class.site().file).collect()
    }

    /// The same for one field.
    pub fn uses_of_field(&self, class: &Class, field: Name) -> Vec<Site> {
        let is_its = |(name, site): &&(Name, Site)| *name == field && site.file != class.site().file;
        let mut sites: Vec<_> = class.uses.borrow().all.keys().filter(is_its).map(|(_, site)| *site).collect();
        sites.sort_unstable();
        sites
    }

    /// The uses that assign a field of an instance which the code was given, and did not make.
    pub fn assignments(&self, class: &Class) -> Vec<(Name, Site, Option<Symbol>)> {
        let is_change = |it: &(Name, Site, _)| class.uses.borrow().changes.contains(&(it.0, it.1));
        self.member_uses(class).into_iter().filter(is_change).collect()
    }

    pub(super) fn note_assignment(&self, target: &Value, name: Name) {
        let Some(class) = target.class() else { return };
        self.note_member_use(class, name);
        if target.as_object().is_some_and(|it| it.is_assumed()) {
            class.uses.borrow_mut().changes.insert((name, self.site()));
        }
    }

    pub(super) fn note_member_use(&self, class: &Class, name: Name) {
        if self.is_evaluating() {
            class.uses.borrow_mut().all.entry((name, self.site())).or_insert_with(|| self.function_here());
        }
    }

    /// The call that has handed a name down to the code that is under way, as a text or as a key, if one has.
    pub fn supplier_of(&self, name: Name) -> Option<Actor> {
        let (mut frame, mut supplier) = (enclosing_named(self.frame.borrow().as_ref()?), None);
        while let Some((caller, line)) =
            frame.caller.clone().filter(|_| frame.arguments.iter().any(|it| has_name(it, name, 0)))
        {
            frame = enclosing_named(&caller);
            let symbol = frame.definition.as_deref().and_then(|it| symbol_on(it, frame.this.class()));
            supplier = Some(Actor { site: Site { file: caller.module.file, line }, symbol });
        }
        supplier
    }

    /// The innermost function with a name around the code that is under way.
    pub fn function_here(&self) -> Option<Symbol> {
        let frame = enclosing_named(self.frame.borrow().as_ref()?);
        symbol_on(frame.definition.as_deref()?, frame.this.class())
    }
}

fn has_name(value: &Value, name: Name, depth: u32) -> bool {
    value.alternatives().iter().any(|value| match value {
        Value::Object(object) if object.class().is_none() => {
            object.get(name).is_some() || depth < 2 && object.any_value(|it| has_name(it, name, depth + 1))
        }
        _ => depth == 0 && value.as_str() == Some(name.as_str()),
    })
}
