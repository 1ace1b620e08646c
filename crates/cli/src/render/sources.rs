//! What `analyze infra` and `analyze traces` print.
