//! Packages of the workspace that a service imports only for their types, as a client does its server's router.
//!
//! Their top levels are evaluated, for the values that those types name. The service never runs them, so nothing that
//! they hand to a library is called.

use std::rc::Rc;

use cr_project::FileId;

use crate::Resolver;
use crate::values::Frame;

impl Resolver<'_> {
    /// Whether the code under way was started by the top level of such a package.
    pub fn is_loading_for_types(&self) -> bool {
        let current = self.frame.borrow().clone();
        current.is_some_and(|frame| self.was_started_for_types(&frame))
    }

    pub(super) fn was_started_for_types(&self, frame: &Rc<Frame>) -> bool {
        frame.stack().last().is_some_and(|it| it.definition.is_none() && self.is_only_for_types(it.module.file))
    }

    fn is_only_for_types(&self, file: FileId) -> bool {
        let Some(other) = self.project.unit_of(file).filter(|it| *it != self.unit) else { return false };
        let look_up = || !self.project.imported_only_for_types(self.unit, &[other]).is_empty();
        *self.types_only.borrow_mut().entry(other).or_insert_with(look_up)
    }
}
