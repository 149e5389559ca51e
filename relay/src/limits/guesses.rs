//! The limits on guessing what is secret: the codes of private rooms, and the admin token.

use super::{peer::Peer, per_address::AddressRateLimiter};
use warpback_core::driver::{CloseCode, Fault, Rate};

/// This allows for the typing mistakes of a classroom behind one address. There are 350 million codes.
const WRONG_CODES: Rate = Rate { burst: 30, interval_ms: 2000.0 };
/// Everyone behind a proxy that is not trusted may together guess as much as this many addresses. So no one of them locks
/// the rest out, and making addresses up gains little.
const ADDRESSES_PER_UNKNOWN_PROXY: u32 = 3;

pub const GUESSING: Fault = Fault(CloseCode::Guessing, "too many wrong codes; wait a minute");

pub struct Guesses {
    by_address: AddressRateLimiter,
    by_unknown_proxy: AddressRateLimiter,
}

/// The peer has made all the wrong guesses that it may for now.
pub struct TooManyGuesses;

impl Guesses {
    pub fn new(misses: Rate) -> Self {
        let shared = Rate {
            burst: misses.burst * ADDRESSES_PER_UNKNOWN_PROXY,
            interval_ms: misses.interval_ms / f64::from(ADDRESSES_PER_UNKNOWN_PROXY),
        };
        Self {
            by_address: AddressRateLimiter::new(misses),
            by_unknown_proxy: AddressRateLimiter::new(shared),
        }
    }

    pub fn of_codes() -> Self {
        Self::new(WRONG_CODES)
    }

    /// Whether the peer is still within its limit. Asking does not count against it.
    pub fn may_guess(&self, peer: &Peer) -> bool {
        self.by_address.could_spend(peer.counted_address())
            && (peer.claimed_address.is_none() || self.by_unknown_proxy.could_spend(peer.address))
    }

    /// Counts a guess if it was wrong. A peer that is over its limit is refused even for a right one, so that it learns
    /// nothing by going on.
    pub fn count(&self, peer: &Peer, is_right: bool) -> Result<(), TooManyGuesses> {
        let spend = || {
            self.by_address.spend(peer.counted_address())
                && (peer.claimed_address.is_none() || self.by_unknown_proxy.spend(peer.address))
        };
        if self.may_guess(peer) && (is_right || spend()) { Ok(()) } else { Err(TooManyGuesses) }
    }
}
