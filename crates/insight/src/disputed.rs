//! Facts whose witnesses disagree.
