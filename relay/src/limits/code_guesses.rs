//! The limit on guessing the codes of private rooms.

use super::per_address::AddressRateLimiter;
use std::net::IpAddr;
use warpback_core::driver::{CloseCode, Fault, Rate};

/// This allows for the typing mistakes of a classroom behind one address. There are 350 million codes.
const MISSES: Rate = Rate { burst: 30, interval_ms: 2000.0 };
const GUESSING: Fault = Fault(CloseCode::Guessing, "too many wrong codes; wait a minute");

pub struct CodeGuesses(AddressRateLimiter);

impl Default for CodeGuesses {
    fn default() -> Self {
        Self(AddressRateLimiter::new(MISSES))
    }
}

impl CodeGuesses {
    /// Whether the address is still within its limit. Asking does not count against it.
    pub fn may_guess(&self, address: IpAddr) -> bool {
        self.0.could_spend(address)
    }

    /// Counts a guess if it was wrong. An address that is over its limit is refused even for a right code, so that it
    /// learns nothing by going on.
    pub fn count(&self, address: IpAddr, is_right: bool) -> Result<(), Fault> {
        let is_allowed = if is_right { self.may_guess(address) } else { self.0.spend(address) };
        if is_allowed { Ok(()) } else { Err(GUESSING) }
    }
}
