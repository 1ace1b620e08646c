//! What `review disputed` prints.
