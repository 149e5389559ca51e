//! What one address, and all visitors together, may use.

pub mod admission;
pub mod per_address;
