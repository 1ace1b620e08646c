//! Libraries that state no fact, and through which names, addresses and clients travel.

pub mod bundlers;
pub mod components;
pub mod containers;
pub mod events;
pub mod helpers;
pub mod settings;
