//! How relays name each other in the registry.

/// Names one relay from its start to its clean stop. It is a random instance number, a space, and the relay's public URL,
/// which is empty without Redis.
pub type RelayId = String;

pub fn new_relay_id(instance: u32, public_url: &str) -> RelayId {
    format!("{instance:08x} {public_url}")
}

pub fn instance_of(relay: &str) -> &str {
    relay.split_once(' ').map_or("", |(instance, _)| instance)
}

pub fn url_of(relay: &str) -> &str {
    relay.split_once(' ').map_or("", |(_, url)| url)
}
