//! What one address, and all visitors together, may use.

pub mod admission;
pub mod code_guesses;
mod per_address;

pub use per_address::network_hash;
