//! What a room's task is started with.

use crate::{
    metrics::GameMetrics,
    net::socket_keys::SocketKeys,
    results::Results,
    rooms::{closer::SocketCloser, local_relay::LocalRelay, service_desk::ServiceDesk, visitor::Visitor},
    system::random,
};
use std::sync::Arc;

/// What a room's task uses of the rest of the relay.
pub struct RoomContext {
    pub relay: Arc<LocalRelay>,
    pub closer: SocketCloser,
    pub socket_keys: Arc<SocketKeys>,
    pub metrics: GameMetrics,
    pub results: Arc<Results>,
    pub service_desk: Arc<ServiceDesk>,
    pub test_seed: Option<u64>,
    /// Under the `dev` command, a match goes on under edited rules if its state fits them, and has no hold.
    pub is_dev: bool,
    /// Sends a visitor back to matchmaking, because the public room that was chosen for them cannot take them.
    pub rematch: Box<dyn Fn(Visitor) + Send + Sync>,
}

impl RoomContext {
    /// Returns the seed for a new match, which is random unless a test has fixed it.
    pub fn new_seed(&self) -> u64 {
        self.test_seed.unwrap_or_else(random)
    }
}
