//! Where the program reads or assigns the members of its own classes and their instances.

use cr_syntax::Name;

use crate::actor::{enclosing_named, symbol_on};
use crate::{Class, Resolver, Site, Symbol};

impl Resolver<'_> {
    /// Each member of the class or its instances that the unit reads or assigns, with the place and its function, in order.
    pub fn member_uses(&self, class: &Class) -> Vec<(Name, Site, Option<Symbol>)> {
        let mut uses: Vec<_> =
            class.uses.borrow().iter().map(|((name, site), by)| (*name, *site, by.clone())).collect();
        uses.sort_unstable_by_key(|(name, site, _)| (name.as_str(), *site));
        uses
    }

    pub(super) fn note_member_use(&self, class: &Class, name: Name) {
        if self.is_evaluating() {
            class.uses.borrow_mut().entry((name, self.site())).or_insert_with(|| self.function_here());
        }
    }

    /// The innermost function with a name around the code that is under way.
    pub fn function_here(&self) -> Option<Symbol> {
        let frame = enclosing_named(self.frame.borrow().as_ref()?);
        symbol_on(frame.definition.as_deref()?, frame.this.class())
    }
}
