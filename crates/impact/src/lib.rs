//! Answers what a change will break.
