//! What an arcade's relays share: bulletins, leases on names, and records. One relay keeps them in memory, and several
//! in Redis. What the names and bytes mean is `cluster`'s business.

mod memory;
mod redis;
#[cfg(test)]
mod tests;

pub use self::redis::{RedisRegistry, is_refusal};
pub use memory::MemoryRegistry;

use anyhow::Result;
use futures::future::BoxFuture;
use std::{ops::Range, time::Duration};

/// The records that one exchange returns.
pub const PAGE: usize = 256;

/// Names one run of one relay.
pub type RelayId = String;

/// Each call is atomic. Bulletins, leases and reserved places last for one lease's time from their last use.
pub trait Registry: Send + Sync {
    /// Posts a relay's bulletin, and takes or renews the lease on each name that no other relay holds.
    fn heartbeat<'a>(
        &'a self,
        me: &'a str,
        status: &'a [u8],
        names: &'a [String],
    ) -> Answer<'a, HeartbeatReply>;

    /// Grants the first wish that can be, and returns its index and its name's holder. A name that a `shunned` relay
    /// holds cannot be. It renews only `me`'s lease.
    fn claim<'a>(
        &'a self,
        me: &'a str,
        wishes: &'a [LeaseRequest],
        shunned: &'a [RelayId],
    ) -> Answer<'a, Option<(usize, RelayId)>>;

    /// Ends the lease on each of these names that `me` holds.
    fn release<'a>(&'a self, me: &'a str, names: &'a [String]) -> Answer<'a, ()>;

    /// Writes each record that nobody has written since `seen`, and returns a page of those written since then, by
    /// anyone, with the next `seen`. Begin at 0.
    fn exchange<'a>(&'a self, seen: u64, posts: &'a [Record]) -> Answer<'a, (u64, Vec<Record>)>;
}

pub type Answer<'a, T> = BoxFuture<'a, Result<T>>;

/// A key and its value. Records do not expire.
pub type Record = (String, Vec<u8>);

pub struct LeaseRequest {
    pub name: String,
    /// Who gets the name if it is free. With `None`, a free name is not granted.
    pub relay: Option<RelayId>,
    /// A room's free places, numbered by how many came before. Each is granted once, however stale the range.
    pub slots: Option<Range<u64>>,
}

/// The answer to a beat.
pub struct HeartbeatReply {
    /// The relay's last bulletin was still there, so nothing was lost since.
    pub was_known: bool,
    /// The indices of the names that another relay holds.
    pub lost: Vec<usize>,
    /// Every relay's, with the time that it has left.
    pub statuses: Vec<(RelayId, Duration, Vec<u8>)>,
}
