//! Each address's share of the slow work that a visitor can ask for, such as preparing a level or making a QR code.
//!
//! One such request can cost a thousand times as much as another, so it is their CPU time that is counted.

use super::{
    peer::Peer,
    per_address::{AddressRateLimiter, Network},
};
use cpu_time::ThreadTime;
use std::{net::IpAddr, sync::Arc};
use warpback_core::driver::Rate;

/// Each token is a millisecond. So an address may have three seconds of work at once, and then 2% of a core.
const WORK_MS: Rate = Rate { burst: 3000, interval_ms: 50.0 };

pub struct WorkShares(Arc<AddressRateLimiter>);

/// The share to which one visitor's work is charged. The default is for the relay's own work, which has no limit.
#[derive(Clone, Default)]
pub struct WorkShare(Option<(Arc<AddressRateLimiter>, IpAddr)>);

/// The address has had all the work that it may for now.
#[derive(Debug)]
pub struct ShareUsedUp;

impl Default for WorkShares {
    fn default() -> Self {
        Self(Arc::new(AddressRateLimiter::new(WORK_MS)))
    }
}

impl WorkShares {
    pub fn of(&self, peer: &Peer) -> WorkShare {
        WorkShare((!peer.is_own_machine()).then(|| (self.0.clone(), peer.counted_address())))
    }
}

impl WorkShare {
    /// Does the work on this thread, and charges the time that it took. Call it once the visitor's turn has come, so
    /// that many requests at once cannot all pass before the first has been charged.
    pub fn run<T>(&self, work: impl FnOnce() -> T) -> Result<T, ShareUsedUp> {
        let Some((limiter, address)) = &self.0 else { return Ok(work()) };
        if !limiter.could_spend(*address) {
            return Err(ShareUsedUp);
        }
        let began = ThreadTime::now();
        let outcome = work();
        limiter.charge(*address, began.elapsed().as_secs_f64() * 1000.0);
        Ok(outcome)
    }

    /// Returns the network that it belongs to, unless it has no limit.
    pub fn network(&self) -> Option<Network> {
        self.0.as_ref().map(|(_, address)| Network::of(*address))
    }
}
