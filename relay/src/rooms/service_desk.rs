//! Passes what pages' scripts ask of the relay from the rooms' tasks to the admin layer, which answers it.

use super::{orders::OnlinePlayer, table::RoomKey};
use crate::{identity::Scope, limits::AddressRateLimiter};
use std::net::IpAddr;
use tokio::sync::mpsc;
use warpback_core::driver::{ConnectionId, Rate};

/// Past either of these a request is dropped, and the page stops waiting for its answer after a while.
const MAX_WAITING: usize = 256;
const REQUESTS: Rate = Rate { burst: 30, interval_ms: 500.0 };

pub struct ServiceRequest {
    pub key: RoomKey,
    pub connection: ConnectionId,
    pub asker: OnlinePlayer,
    /// The address whose limits they use up.
    pub counted_address: IpAddr,
    /// The rooms that their ticket is for.
    pub scope: Scope,
    pub has_world_key: bool,
    /// The JSON that the page has sent, which nothing has checked yet.
    pub text: String,
}

pub struct ServiceDesk {
    queue: mpsc::Sender<ServiceRequest>,
    requests: AddressRateLimiter,
}

impl ServiceDesk {
    pub fn new() -> (Self, mpsc::Receiver<ServiceRequest>) {
        let (queue, requests) = mpsc::channel(MAX_WAITING);
        (Self { queue, requests: AddressRateLimiter::new(REQUESTS) }, requests)
    }

    /// A moderator is not held to their address's rate, or a rude classmate could use it up.
    pub fn submit(&self, request: ServiceRequest) {
        if request.asker.is_moderator || self.requests.spend(request.counted_address) {
            self.queue.try_send(request).ok();
        }
    }
}
