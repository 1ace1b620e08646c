//! Checks claims against the graph.
