//! What `impact` prints.
