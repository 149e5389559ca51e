//! Admission control: the limits on connections, clients and new rooms, both in total and for one address.
//!
//! The limits for one address do not apply to the relay's own machine, so that a load test or a proxy there is held
//! only by the totals.

use super::per_address::{AddressCounter, AddressRateLimiter, CountGuard};
use crate::{config::Config, system::WarningLimiter};
use std::{net::IpAddr, sync::Arc};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use warpback_core::driver::{CloseCode, Fault, Rate};

/// The connections that are allowed beyond the host's `max_clients`, for serving files and refusals.
const SPARE_CONNECTIONS: usize = 2000;
/// A browser opens several connections for a page's files.
const CONNECTIONS_PER_CLIENT: usize = 4;
/// The most connections that are being told why they are refused. Any more are just closed.
pub const MAX_REFUSING: usize = 32;
/// The file descriptors that are kept back from sockets, for the database, the log and the runtime.
const RESERVED_FILES: usize = 48;
/// A seat is kept for a while after its socket has gone, so the rate of joining must be limited too.
const JOINS: Rate = Rate { burst: 600, interval_ms: 100.0 };
const NEW_ROOMS: Rate = Rate { burst: 60, interval_ms: 2000.0 };

const fn busy(reason: &'static str) -> Fault {
    Fault(CloseCode::Busy, reason)
}

pub const TOO_MANY_CLIENTS: Fault = busy("the relay has all the clients that it can take");

/// Where a connection comes from. It counts against the limits on connections until its last clone is dropped.
#[derive(Clone)]
pub struct Peer {
    pub address: IpAddr,
    /// The relay's own address on this connection.
    local_address: IpAddr,
    _permit: Option<Arc<Permit>>,
}

impl Peer {
    /// Makes a peer that counts against no limit.
    pub fn uncounted(address: IpAddr) -> Self {
        Self { address, local_address: address, _permit: None }
    }

    /// Returns the same connection, attributed to a visitor behind a proxy.
    pub fn on_behalf_of(&self, address: IpAddr) -> Self {
        Self { address, ..self.clone() }
    }

    fn is_own_machine(&self) -> bool {
        self.address.to_canonical() == self.local_address.to_canonical()
    }
}

/// Counts one connection or one client against both the total and its address, until it is dropped.
pub struct Permit {
    _of_total: OwnedSemaphorePermit,
    _of_address: CountGuard,
}

/// The permits for one kind of thing.
struct Pool {
    total: Arc<Semaphore>,
    by_address: AddressCounter,
    address_limit: usize,
    over_total: Fault,
    over_address_limit: Fault,
}

impl Pool {
    /// An address that `is_exempt` is held only by the total.
    fn take(&self, address: IpAddr, is_exempt: bool) -> Result<Permit, Fault> {
        let limit = if is_exempt { usize::MAX } else { self.address_limit };
        Ok(Permit {
            _of_address: self.by_address.add(address, limit).ok_or(self.over_address_limit)?,
            _of_total: self.total.clone().try_acquire_owned().map_err(|_| self.over_total)?,
        })
    }
}

pub struct Admission {
    /// The `max_clients` setting, or less if the system allows too few open files for that.
    pub max_clients: usize,
    connections: Pool,
    clients: Pool,
    joins: AddressRateLimiter,
    new_rooms: AddressRateLimiter,
    warnings: WarningLimiter,
}

impl Admission {
    pub fn new(config: &Config) -> Self {
        let (max_clients, max_connections) = fit_to_open_files(config.max_clients.get());
        let clients_per_address = config.max_clients_per_address.get();
        Self {
            max_clients,
            connections: Pool {
                total: Arc::new(Semaphore::new(max_connections)),
                by_address: AddressCounter::default(),
                address_limit: clients_per_address * CONNECTIONS_PER_CLIENT,
                over_total: busy("the relay has all the connections that it can take"),
                over_address_limit: busy("this address has all the connections that it may"),
            },
            clients: Pool {
                total: Arc::new(Semaphore::new(max_clients)),
                by_address: AddressCounter::default(),
                address_limit: clients_per_address,
                over_total: TOO_MANY_CLIENTS,
                over_address_limit: busy("this address has all the clients that it may"),
            },
            joins: AddressRateLimiter::new(JOINS),
            new_rooms: AddressRateLimiter::new(NEW_ROOMS),
            warnings: WarningLimiter::default(),
        }
    }

    /// Admits a TCP connection. A trusted proxy carries many visitors, so it has no limit of its own.
    pub fn connect(&self, address: IpAddr, local_address: IpAddr, is_proxy: bool) -> Result<Peer, Fault> {
        let peer = Peer { address, local_address, _permit: None };
        let permit = self.connections.take(address, is_proxy || peer.is_own_machine());
        let permit = permit.inspect_err(|fault| self.warn(&peer, fault.1))?;
        Ok(Peer { _permit: Some(Arc::new(permit)), ..peer })
    }

    /// Admits a client, which is a player's or a spectator's WebSocket.
    pub fn join(&self, peer: &Peer) -> Result<Permit, Fault> {
        let permit = if peer.is_own_machine() || self.joins.spend(peer.address) {
            self.clients.take(peer.address, peer.is_own_machine())
        } else {
            Err(busy("this address joins more than 10 times a second"))
        };
        permit.inspect_err(|fault| self.warn(peer, fault.1))
    }

    /// Counts a new named or private room against the address that asked for it.
    pub fn open_room(&self, peer: &Peer) -> Result<(), Fault> {
        if peer.is_own_machine() || self.new_rooms.spend(peer.address) {
            Ok(())
        } else {
            Err(busy("this address opens more than one room in 2 seconds"))
        }
    }

    fn warn(&self, peer: &Peer, reason: &str) {
        if self.warnings.spend() {
            tracing::warn!(address = %peer.address, "turned away: {reason}; see max_clients, max_clients_per_address and trusted_proxies");
        }
    }
}

/// Returns the most clients and the most connections that the system's limit on open files allows. When files are
/// short, a fifth of the connections is kept for serving the site.
fn fit_to_open_files(max_clients: usize) -> (usize, usize) {
    let files = rlimit::increase_nofile_limit(u64::MAX).map_or(usize::MAX, |files| files as usize);
    let wanted = max_clients + SPARE_CONNECTIONS;
    let connections = wanted.min(files.saturating_sub(RESERVED_FILES + MAX_REFUSING));
    let fitting = connections * 4 / 5;
    if connections < wanted && fitting < max_clients {
        tracing::warn!("the system allows {files} open files, so the relay takes only {fitting} clients");
        return (fitting, connections);
    }
    (max_clients, connections)
}
