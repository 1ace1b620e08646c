//! What `repos`, `import` and `forget` print.
