//! What `coverage` prints.
