//! Admission control: the limits on connections, requests, clients and new rooms, both in total and for one address.

use super::{
    peer::Peer,
    per_address::{AddressCounter, AddressRateLimiter, CountGuard},
    policy::Policy,
    work::{WorkShare, WorkShares},
};
use crate::system::{Live, WarningLimiter};
use std::net::IpAddr;
use warpback_core::driver::{CloseCode, Fault, Rate};

/// A browser opens several connections for a page's files.
const CONNECTIONS_PER_CLIENT: usize = 4;
/// A seat is kept for a while after its socket has gone, so the rate of joining must be limited too.
const JOINS: Rate = Rate { burst: 600, interval_ms: 100.0 };
const NEW_ROOMS: Rate = Rate { burst: 60, interval_ms: 2000.0 };
/// This is enough for all of an address's clients to stay on the front page, which asks for the rooms every 3 s.
const REQUESTS: Rate = Rate { burst: 2000, interval_ms: 10.0 };

const fn busy(reason: &'static str) -> Fault {
    Fault(CloseCode::Busy, reason)
}

pub const TOO_MANY_CLIENTS: Fault = busy("the relay has all the clients that it can take");
const TOO_MANY_FROM_ADDRESS: Fault = busy("this address has all the clients that it may");

/// Counts one connection, client or added socket against both the total and its address, until it is dropped.
pub struct Permit {
    /// The limit that this client is over, if they have been let into the reserve beyond it. They may then only take
    /// back a seat that is being kept for them.
    pub is_over: Option<Fault>,
    _count: CountGuard,
}

pub struct Admission {
    policy: Live<Policy>,
    work: WorkShares,
    connections: AddressCounter,
    clients: AddressCounter,
    added_sockets: AddressCounter,
    requests: AddressRateLimiter,
    joins: AddressRateLimiter,
    new_rooms: AddressRateLimiter,
    warnings: WarningLimiter,
}

impl Admission {
    pub fn new(policy: Live<Policy>) -> Self {
        Self {
            policy,
            work: WorkShares::default(),
            connections: AddressCounter::default(),
            clients: AddressCounter::default(),
            added_sockets: AddressCounter::default(),
            requests: AddressRateLimiter::new(REQUESTS),
            joins: AddressRateLimiter::new(JOINS),
            new_rooms: AddressRateLimiter::new(NEW_ROOMS),
            warnings: WarningLimiter::default(),
        }
    }

    /// Admits a TCP connection. A trusted proxy carries many visitors, so it has no limit of its own.
    pub fn connect(&self, address: IpAddr, local_address: IpAddr, is_proxy: bool) -> Result<Peer, Fault> {
        let (policy, peer) = (self.policy.get(), Peer::new(address, local_address, None));
        let count = self.connections.add(address);
        let is_exempt = is_proxy || peer.is_own_machine();
        if !is_exempt && count.of_address > policy.max_clients_per_address * CONNECTIONS_PER_CLIENT {
            Err(self.warn(&peer, busy("this address has all the connections that it may")))
        } else if count.of_all > policy.max_connections {
            Err(self.warn(&peer, busy("the relay has all the connections that it can take")))
        } else {
            Ok(Peer::new(address, local_address, Some(Permit { is_over: None, _count: count })))
        }
    }

    /// Admits a request for one of the public JSON routes, or for the metrics.
    pub fn request(&self, peer: &Peer) -> Result<(), Fault> {
        if peer.is_own_machine() {
            return Ok(());
        } else if !self.requests.could_spend(peer.counted_address()) {
            return Err(self.warn(peer, busy("this address makes too many requests")));
        }
        self.requests.charge(peer.counted_address(), 1.0 / self.policy.get().address_scale());
        Ok(())
    }

    pub fn work_share(&self, peer: &Peer) -> WorkShare {
        self.work.of(peer, self.policy.get().address_scale())
    }

    /// Admits a client, which is a player's or a spectator's WebSocket.
    pub fn join(&self, peer: &Peer) -> Result<Permit, Fault> {
        if !peer.is_own_machine() && !self.joins.spend(peer.counted_address()) {
            return Err(self.warn(peer, busy("this address joins more than 10 times a second")));
        }
        let (policy, count) = (self.policy.get(), self.clients.add(peer.counted_address()));
        let of_address = if peer.is_own_machine() { 0 } else { count.of_address };
        let mut is_over = None;
        for (count, limit, fault) in [
            (of_address, policy.max_clients_per_address, TOO_MANY_FROM_ADDRESS),
            (count.of_all, policy.max_clients, TOO_MANY_CLIENTS),
        ] {
            if count > limit + reserve_beyond(limit) {
                return Err(self.warn(peer, fault));
            } else if count > limit {
                is_over.get_or_insert(self.warn(peer, fault));
            }
        }
        Ok(Permit { is_over, _count: count })
    }

    /// Admits a socket that a client adds to its connection. Those are counted apart from clients, so that they never keep
    /// a player out. An address may have as many of them as it may have clients.
    pub fn add_socket(&self, peer: &Peer) -> Result<Permit, Fault> {
        let (policy, count) = (self.policy.get(), self.added_sockets.add(peer.counted_address()));
        if count.of_address > policy.max_clients_per_address && !peer.is_own_machine() {
            Err(Fault(CloseCode::NotAdded, "this address has all the added sockets that it may"))
        } else if count.of_all > policy.max_added_sockets {
            Err(Fault(CloseCode::NotAdded, "the relay has all the added sockets that it can take"))
        } else {
            Ok(Permit { is_over: None, _count: count })
        }
    }

    /// Counts the added sockets that are open.
    pub fn count_added_sockets(&self) -> usize {
        self.added_sockets.total()
    }

    /// Counts a new named or private room against the address that asked for it.
    pub fn open_room(&self, peer: &Peer) -> Result<(), Fault> {
        if peer.is_own_machine() || self.new_rooms.spend(peer.counted_address()) {
            Ok(())
        } else {
            Err(busy("this address opens more than one room in 2 seconds"))
        }
    }

    fn warn(&self, peer: &Peer, fault: Fault) -> Fault {
        if self.warnings.spend() {
            tracing::warn!(address = %peer.counted_address(), "turned away: {}; see max_clients, max_clients_per_address and trusted_proxies", fault.1);
        }
        fault
    }
}

/// Returns how many clients may be let in beyond a limit. A newcomer may have taken the place of a player whose link
/// dropped, and only the player's hello can tell the two apart.
fn reserve_beyond(limit: usize) -> usize {
    (limit / 10).clamp(32, 1000)
}
