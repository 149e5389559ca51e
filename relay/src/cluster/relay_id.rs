//! How relays name each other in the registry.

use crate::system::random;

/// Names one relay from its start to its stop. It is a random instance number, a space, and the relay's public URL,
/// which is empty without Redis.
pub type RelayId = String;

pub fn new_relay_id(public_url: &str) -> RelayId {
    format!("{:08x} {public_url}", random() as u32)
}

pub fn instance_of(relay: &str) -> &str {
    relay.split_once(' ').map_or("", |(instance, _)| instance)
}

pub fn url_of(relay: &str) -> &str {
    relay.split_once(' ').map_or("", |(_, url)| url)
}
