//! What a room's task is started with.

use crate::{
    metrics::GameMetrics,
    net::socket::Socket,
    rooms::{closer::SocketCloser, local_relay::LocalRelay},
    system::random,
};
use std::sync::Arc;
use warpback_core::driver::JoinRequest;

/// What a room's task uses of the rest of the relay.
pub struct RoomContext {
    pub relay: Arc<LocalRelay>,
    pub closer: SocketCloser,
    pub metrics: GameMetrics,
    pub test_seed: Option<u64>,
    /// Sends a visitor back to matchmaking, because the public room that was chosen for them cannot take them.
    pub rematch: Box<dyn Fn(Socket, JoinRequest) + Send + Sync>,
}

impl RoomContext {
    /// Returns the seed for a new match, which is random unless a test has fixed it.
    pub fn new_seed(&self) -> u64 {
        self.test_seed.unwrap_or_else(random)
    }
}
