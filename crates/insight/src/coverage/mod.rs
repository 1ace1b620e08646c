//! What is known, and what could not be seen.
