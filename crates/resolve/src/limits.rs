//! The budget. Each bound keeps hostile code from costing much; `cuts` reports one that was in the way of a fact.

/// Expressions and statements evaluated from one starting point, with all that it calls.
pub const STEPS_PER_RUN: u64 = 3_000_000;
/// Steps spent in a function over all its calls, before further calls are answered from its signature.
pub const STEPS_PER_FUNCTION: u64 = 4_000;
/// The same for a function that is handed something which could lead to a fact.
pub const STEPS_PER_PROMISING_FUNCTION: u64 = 60_000;
/// The same for one that gives a path, a URL or a query; and for one that has led to a fact, without the steps of the
/// functions that it calls.
pub const STEPS_PER_TELLING_FUNCTION: u64 = 400_000;
/// Steps of a loop since it last led to a fact, once the program has been set up.
pub const STEPS_PER_IDLE_LOOP: u64 = 30_000;
/// A function that costs less than this for each call is always followed.
pub const STEPS_OF_A_CHEAP_CALL: u64 = 60;
/// So are the first calls of any function.
pub const FREE_CALLS: u64 = 3;
/// Evaluations of one function that leads to facts and calls others, even while the program is set up.
pub const CALLS_PER_FUNCTION: u64 = 4_096;
pub const CALL_DEPTH: u32 = 32;
/// Activations of one function at once, but for those that descend into data.
pub const RECURSION: u32 = 5;
/// Evaluations inside each other, across calls and imports.
pub const NESTING: u32 = 8_000;
/// Values that one expression may have.
pub const ALTERNATIVES: usize = 24;
/// Forms of a query, each of which names a table that the others do not.
pub const QUERY_FORMS: usize = 256;
/// Items of a list.
pub const ITEMS: usize = 4_096;
/// Items of a list before it stops taking what it already has, once the program has been set up.
pub const ITEMS_WITH_REPEATS: usize = 8;
/// Bytes of a string that is built.
pub const TEXT_BYTES: usize = 64 << 10;
pub const TEXT_PARTS: usize = 256;
/// Instances of a class that are remembered before it takes only those that were made for something new.
pub const FREE_INSTANCES: usize = 8;
/// Classes, and apart from them interfaces, above one class.
pub const ANCESTORS: usize = 128;
/// Bytes of a JSON file that is imported. A larger one is data, not configuration.
pub const JSON_BYTES: usize = 256 << 10;
/// Links of a library term's chain.
pub const TERM_LENGTH: u32 = 2_000;
