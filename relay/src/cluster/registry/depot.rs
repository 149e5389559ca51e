//! The depot is where a room waits in Redis between two relays: one that is being moved, or a private one that is parked.
//!
//! Each withdrawal raises the room's *epoch*, which Redis remembers. A copy with a lower epoch is an old one, and is refused.

use super::{RedisRegistry, Reply};
use std::time::Duration;

/// A room that is put into the depot.
pub struct Deposit<'a> {
    /// The name of the room's lease.
    pub name: &'a str,
    pub id: i64,
    pub epoch: u32,
    pub bytes: &'a [u8],
    /// The relay that is to go on with it, and is given its lease. A parked room has none, and waits for a visitor.
    pub heir: Option<&'a str>,
    /// How long it is kept.
    pub lifetime: Duration,
}

impl RedisRegistry {
    /// Returns false, and changes nothing, if there is a newer copy.
    pub fn deposit(
        &self,
        me: &str,
        Deposit { name, id, epoch, bytes, heir, lifetime }: Deposit,
    ) -> Reply<'_, bool> {
        self.call(
            "deposit",
            (me, name, id, epoch, bytes, heir.unwrap_or_default(), lifetime.as_secs().max(1)),
        )
    }

    /// Takes a room out with its lease, unless another relay holds that. Returns its id, its new epoch and its bytes.
    pub fn withdraw(&self, me: &str, name: &str) -> Reply<'_, Option<(i64, u32, Vec<u8>)>> {
        self.call("withdraw", (me, name))
    }

    /// Returns whether a copy that a relay has kept itself is the newest. If so, the depot's copy of it is dropped.
    pub fn reclaim(&self, me: &str, name: &str, id: i64, epoch: u32) -> Reply<'_, bool> {
        self.call("reclaim", (me, name, id, epoch))
    }

    /// Returns the index of the first of these names that the depot has.
    pub fn find_deposit(&self, names: &[String]) -> Reply<'_, Option<usize>> {
        self.call("find_deposit", names)
    }

    /// Lists the rooms that are being moved to this relay, or whose heir has not come for them.
    pub fn inheritance(&self, me: &str) -> Reply<'_, Vec<String>> {
        self.call("inheritance", me)
    }
}
