//! Parsing and evaluation mostly allocate. mimalloc also takes the place of `malloc`, which SQLite uses.
#![expect(unsafe_code, reason = "the crate has no safe way to set an option")]

use std::ffi::{c_int, c_long};

use mimalloc as _;

// On Linux, Rust reaches it through `malloc` too. The crate's own allocator asks for an alignment each time, which takes
// a slow path for a quarter of all blocks.
#[cfg(not(target_os = "linux"))]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// `mi_option_purge_delay`: how many milliseconds freed memory is kept from the system.
const PURGE_DELAY: c_int = 15;

// SAFETY: the declaration is that of `mimalloc.h`, and the function checks the option's number.
unsafe extern "C" {
    safe fn mi_option_set_default(option: c_int, value: c_long);
}

/// The default is a second, as long as many a run. This lowers the peak by an eighth, for a hundredth more time.
/// Call it before any other thread starts.
pub fn purge_soon() {
    mi_option_set_default(PURGE_DELAY, 10);
}

#[cfg(test)]
mod tests {
    use super::*;

    // SAFETY: as above.
    unsafe extern "C" {
        safe fn mi_option_get(option: c_int) -> c_long;
    }

    #[test]
    fn the_number_is_that_of_the_option_whose_default_is_a_second() {
        assert_eq!(mi_option_get(PURGE_DELAY), 1000);
        purge_soon();
        assert_eq!(mi_option_get(PURGE_DELAY), 10);
    }
}
