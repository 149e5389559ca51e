//! What one address, and all visitors together, may use.

mod address_range;
pub mod admission;
pub mod guesses;
mod peer;
mod per_address;
mod policy;
pub mod shares;
pub mod strain;
pub mod work;

pub use address_range::AddressRange;
pub use peer::Peer;
pub use per_address::{AddressRateLimiter, Network, network_hash};
pub use policy::{MAX_REFUSING, Policy};
