//! Where a connection comes from, and which address its use counts against.

use super::{admission::Permit, per_address::Network};
use std::{net::IpAddr, sync::Arc};

/// It counts against the limits on connections until its last clone is dropped.
#[derive(Clone)]
pub struct Peer {
    /// The address that the relay believes, shows to the host, and bans.
    pub address: IpAddr,
    /// The address that a proxy on this machine has forwarded, although it is not among the `trusted_proxies`. The
    /// visitor may have made it up, so it is used only to hold them to limits from which they would else be exempt.
    pub claimed_address: Option<IpAddr>,
    /// The relay's own address on this connection.
    local_address: IpAddr,
    _permit: Option<Arc<Permit>>,
}

impl Peer {
    pub(super) fn new(address: IpAddr, local_address: IpAddr, permit: Option<Permit>) -> Self {
        Self { address, claimed_address: None, local_address, _permit: permit.map(Arc::new) }
    }

    /// Makes a peer that counts against no limit.
    pub fn uncounted(address: IpAddr) -> Self {
        Self::new(address, address, None)
    }

    /// Returns the same connection, attributed to a visitor behind a proxy.
    pub fn on_behalf_of(&self, address: IpAddr) -> Self {
        Self { address, ..self.clone() }
    }

    /// Returns the address whose limits this peer uses up.
    pub fn counted_address(&self) -> IpAddr {
        self.claimed_address.unwrap_or(self.address)
    }

    /// Whether this is a program on the relay's own machine, such as a load test, which is held only by the totals.
    pub fn is_own_machine(&self) -> bool {
        self.counted_address().to_canonical() == self.local_address.to_canonical()
    }

    /// Returns the network whose share this peer's rooms and worlds are part of. The relay's own machine has none.
    pub fn network(&self) -> Option<Network> {
        (!self.is_own_machine()).then(|| Network::of(self.counted_address()))
    }
}
