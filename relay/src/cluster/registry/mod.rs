//! The registry is the state that a cluster's relays share. A relay that is alone keeps it in memory, and several keep
//! it in Redis. It holds four kinds of thing, and leaves the meaning of their names and bytes to its callers:
//!
//! - A *status* is what one relay last said of itself.
//! - A *lease* gives a name, such as a room's, to one relay.
//! - A *slot* reserves one seat in a room, for a visitor who is on the way there.
//! - A *record* is a key and a value that every relay copies, such as a leaderboard.

mod depot;
mod memory;
#[cfg_attr(not(feature = "redis"), path = "no_redis.rs")]
mod redis;
mod redis_calls;
#[cfg(test)]
mod tests;

pub use self::redis::{RedisRegistry, is_refusal};
pub use depot::Deposit;
pub use memory::MemoryRegistry;

use super::relay_id::RelayId;
use anyhow::Result;
use futures::future::BoxFuture;
use std::{ops::Range, time::Duration};

/// The most records that one exchange returns.
pub const RECORDS_PER_PAGE: usize = 256;

/// Each call is atomic. Statuses, leases and slots expire one lease time after they were last written.
pub trait Registry: Send + Sync {
    /// Posts a relay's status, and takes or renews the lease on each name that no other relay holds.
    fn heartbeat<'a>(
        &'a self,
        me: &'a str,
        status: &'a [u8],
        names: &'a [String],
    ) -> Reply<'a, HeartbeatReply>;

    /// Grants the first request that can be granted, and returns its index and the relay that holds its name. A request
    /// for a name that an `excluded` relay holds is passed over. A lease is renewed only if `me` holds it.
    fn claim<'a>(
        &'a self,
        me: &'a str,
        requests: &'a [LeaseRequest],
        excluded: &'a [RelayId],
    ) -> Reply<'a, Option<(usize, RelayId)>>;

    /// Ends the lease on each of these names that `me` holds.
    fn release<'a>(&'a self, me: &'a str, names: &'a [String]) -> Reply<'a, ()>;

    /// Writes `posts`, and reads the next page of records. `seen` is a cursor into the order of all writes, which starts
    /// at 0. A post is dropped if its key has been written since `seen`, so nobody overwrites what they have not read.
    /// Returns the next cursor, and the records that anyone has written since `seen`.
    fn exchange<'a>(&'a self, seen: u64, posts: &'a [Record]) -> Reply<'a, (u64, Vec<Record>)>;
}

pub type Reply<'a, T> = BoxFuture<'a, Result<T>>;

/// A key and its value. Records do not expire.
pub type Record = (String, Vec<u8>);

pub struct LeaseRequest {
    pub name: String,
    /// The relay that gets the name if it is free. With `None`, the request only looks the name up.
    pub relay: Option<RelayId>,
    /// If the request also reserves a seat, the room's free slots. Slots are numbered by how many players arrived
    /// before, and each number is granted once, so a range from an old status cannot overfill the room.
    pub slots: Option<Range<u64>>,
}

pub struct HeartbeatReply {
    /// Whether the relay's last status was still there. If not, the registry may have lost everything else too.
    pub was_known: bool,
    /// The indices of the names that another relay holds.
    pub lost: Vec<usize>,
    /// Every relay's status, with the time that is left until it expires.
    pub statuses: Vec<(RelayId, Duration, Vec<u8>)>,
}
