//! Asks a language model about what static analysis could not resolve.
