//! Each address's share of the slow work that a visitor can ask for, such as preparing a level or making a QR code.
//!
//! One such request can cost a thousand times as much as another, so it is their CPU time that is counted.

use super::{
    peer::Peer,
    per_address::{AddressRateLimiter, Network},
};
use cpu_time::ThreadTime;
use std::{net::IpAddr, sync::Arc};
use warpback_core::driver::{CloseCode, Fault, Rate};

/// Each token is a millisecond. So an address may have three seconds of work at once, and then 2% of a core.
const WORK_MS: Rate = Rate { burst: 3000, interval_ms: 50.0 };

const OVER_WORK: Fault =
    Fault(CloseCode::OverShare, "this address has used up its share of slow work for now");

pub struct WorkShares(Arc<AddressRateLimiter>);

/// The share to which one visitor's work is charged. The default is for the relay's own work, which has no limit.
#[derive(Clone, Default)]
pub struct WorkShare(Option<Account>);

#[derive(Clone)]
struct Account {
    limiter: Arc<AddressRateLimiter>,
    address: IpAddr,
    scale: f64,
}

impl Default for WorkShares {
    fn default() -> Self {
        Self(Arc::new(AddressRateLimiter::new(WORK_MS)))
    }
}

impl WorkShares {
    /// Returns the peer's share, which is `scale` times the usual size.
    pub fn of(&self, peer: &Peer, scale: f64) -> WorkShare {
        let account = Account { limiter: self.0.clone(), address: peer.counted_address(), scale };
        WorkShare((!peer.is_own_machine()).then_some(account))
    }
}

impl WorkShare {
    /// Checks that there is time left. Call it once the visitor's turn has come, so that many requests at once cannot all
    /// pass before the first has been charged.
    pub fn check(&self) -> Result<(), Fault> {
        match &self.0 {
            Some(account) if !account.limiter.could_spend(account.address) => Err(OVER_WORK),
            _ => Ok(()),
        }
    }

    /// Does the work on this thread, and charges the time that it took.
    pub fn charge<T>(&self, work: impl FnOnce() -> T) -> T {
        let began = ThreadTime::now();
        let outcome = work();
        if let Some(Account { limiter, address, scale }) = &self.0 {
            limiter.charge(*address, began.elapsed().as_secs_f64() * 1000.0 / scale);
        }
        outcome
    }

    /// Returns the network that it belongs to, unless it has no limit.
    pub fn network(&self) -> Option<Network> {
        self.0.as_ref().map(|account| Network::of(account.address))
    }

    /// Returns how many times the usual size it is.
    pub fn scale(&self) -> f64 {
        self.0.as_ref().map_or(1.0, |account| account.scale)
    }
}
