//! Who gets in: the limits on connections, clients and new rooms, in all and for one address.
//!
//! The relay's own machine has no limits of its own, so that a load test, or a proxy there, is held only by those on all.

use crate::{
    Config,
    limits::per_address::{AddressCounter, AddressRateLimiter, CountGuard},
};
use std::{
    net::{IpAddr, Ipv4Addr},
    sync::Arc,
};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use warpback_core::driver::{CloseCode, Fault, Rate};

/// Beyond the host's `max_clients`, for files and refusals.
const SPARE_CONNECTIONS: usize = 2000;
/// A browser opens several connections for a page's files.
const CONNECTIONS_A_CLIENT: usize = 4;
/// Connections that are being told why they are refused. Any more are just closed.
pub const MAX_REFUSING: usize = 32;
/// Kept from sockets, for the database, the log and the runtime.
const OWN_FILES: usize = 48;
/// A seat is kept for a while after its socket has gone, so coming and going must be limited too.
const JOINS: Rate = Rate { burst: 600, interval_ms: 100.0 };
const NEW_ROOMS: Rate = Rate { burst: 60, interval_ms: 2000.0 };
const WARNINGS: Rate = Rate { burst: 1, interval_ms: 60_000.0 };

const fn busy(reason: &'static str) -> Fault {
    Fault(CloseCode::Busy, reason)
}

pub const ALL_CLIENTS: Fault = busy("the relay has all the clients that it can take");

/// Where a connection comes from, and its share of the connections.
#[derive(Clone)]
pub struct Peer {
    pub address: IpAddr,
    /// The address that it reached the relay at.
    own_address: IpAddr,
    _share: Option<Arc<Share>>,
}

impl Peer {
    pub fn uncounted(address: IpAddr) -> Self {
        Self { address, own_address: address, _share: None }
    }

    /// The same connection, speaking for a visitor behind a proxy.
    pub fn on_behalf_of(&self, address: IpAddr) -> Self {
        Self { address, ..self.clone() }
    }

    fn is_own_machine(&self) -> bool {
        self.address.to_canonical() == self.own_address.to_canonical()
    }
}

/// One of all that there may be, and one of its address's.
pub struct Share {
    _of_all: OwnedSemaphorePermit,
    _of_address: CountGuard,
}

struct Pool {
    all: Arc<Semaphore>,
    by_address: AddressCounter,
    most_for_one: usize,
}

impl Pool {
    fn new(most: usize, most_for_one: usize) -> Self {
        Self { all: Arc::new(Semaphore::new(most)), by_address: AddressCounter::default(), most_for_one }
    }

    /// `reasons` are for the address's limit, and for the one on all.
    fn take(&self, address: IpAddr, is_exempt: bool, reasons: [&'static str; 2]) -> Result<Share, Fault> {
        let most = if is_exempt { usize::MAX } else { self.most_for_one };
        Ok(Share {
            _of_address: self.by_address.enter(address, most).ok_or(busy(reasons[0]))?,
            _of_all: self.all.clone().try_acquire_owned().map_err(|_| busy(reasons[1]))?,
        })
    }
}

pub struct Admission {
    /// The setting, or less if the system allows too few files.
    pub max_clients: usize,
    connections: Pool,
    clients: Pool,
    joins: AddressRateLimiter,
    new_rooms: AddressRateLimiter,
    warnings: AddressRateLimiter,
}

impl Admission {
    pub fn new(config: &Config) -> Self {
        let mut max_clients = config.max_clients.get();
        let max_clients_per_address = config.max_clients_per_address.get();
        let files = rlimit::increase_nofile_limit(u64::MAX).map_or(usize::MAX, |files| files as usize);
        let connections =
            (max_clients + SPARE_CONNECTIONS).min(files.saturating_sub(OWN_FILES + MAX_REFUSING));
        if connections < max_clients + SPARE_CONNECTIONS && connections * 4 / 5 < max_clients {
            max_clients = connections * 4 / 5;
            tracing::warn!(
                "the system allows {files} open files, so the relay takes only {max_clients} clients"
            );
        }
        Self {
            max_clients,
            connections: Pool::new(connections, max_clients_per_address * CONNECTIONS_A_CLIENT),
            clients: Pool::new(max_clients, max_clients_per_address),
            joins: AddressRateLimiter::new(JOINS),
            new_rooms: AddressRateLimiter::new(NEW_ROOMS),
            warnings: AddressRateLimiter::new(WARNINGS),
        }
    }

    pub fn connect(&self, address: IpAddr, own_address: IpAddr, is_proxy: bool) -> Result<Peer, Fault> {
        let peer = Peer { address, own_address, _share: None };
        let reasons = [
            "this address has all the connections that it may",
            "the relay has all the connections that it can take",
        ];
        let share = self.connections.take(address, is_proxy || peer.is_own_machine(), reasons);
        Ok(Peer { _share: Some(Arc::new(share.inspect_err(|fault| self.warn(&peer, fault.1))?)), ..peer })
    }

    pub fn join(&self, peer: &Peer) -> Result<Share, Fault> {
        let reasons = ["this address has all the clients that it may", ALL_CLIENTS.1];
        let share = match peer.is_own_machine() || self.joins.allow(peer.address, true) {
            true => self.clients.take(peer.address, peer.is_own_machine(), reasons),
            false => Err(busy("this address joins more than 10 times a second")),
        };
        share.inspect_err(|fault| self.warn(peer, fault.1))
    }

    pub fn open_room(&self, peer: &Peer) -> Result<(), Fault> {
        let is_allowed = peer.is_own_machine() || self.new_rooms.allow(peer.address, true);
        is_allowed.then_some(()).ok_or(busy("this address opens more than one room in 2 seconds"))
    }

    /// Once a minute in all, since strangers decide how often there is cause.
    fn warn(&self, peer: &Peer, reason: &str) {
        if self.warnings.allow(Ipv4Addr::UNSPECIFIED.into(), true) {
            tracing::warn!(address = %peer.address, "turned away: {reason}; see max_clients, max_clients_per_address and trusted_proxies");
        }
    }
}
