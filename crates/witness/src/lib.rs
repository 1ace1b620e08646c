//! Reads infrastructure snapshots and traces.
