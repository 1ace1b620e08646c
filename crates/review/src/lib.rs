//! The two queues of what an analysis could not settle: pending items, and disputed facts.

mod choice;
mod disputed;
mod pending;
mod weights;

pub use choice::{ChoiceError, Chosen, choose};
pub use disputed::{Disputed, Side, review_disputed, sides};
pub use pending::{Review, Shortcut, StaleService, drop_accepted, review_pending};
