//! Fair shares of rooms, CPU and worlds.
//!
//! A classroom and a rude visitor look alike: each is one address that wants many rooms. So an address may hold a large
//! share while there is plenty, and only a very small one once most is in use. What is left then goes to those who hold
//! nothing, however many addresses have taken the rest.

use super::{policy::Policy, strain::Strain};
use warpback_core::driver::{CloseCode, Fault};

/// Past this fraction of its capacity, a thing is scarce.
const SCARCE: f64 = 0.6;
/// How many rooms or worlds an address may have while they are scarce.
const SMALL_SHARE: usize = 2;
/// One in this many of `max_rooms` is kept for quick match, and for people who come back to a room that was put away.
const RESERVED_ONE_IN: usize = 10;
/// A room that costs this percentage of a core is expensive.
const EXPENSIVE: f64 = 1.0;

pub const TOO_MANY_ROOMS: Fault = Fault(CloseCode::Busy, "the relay has all the rooms that it can run");
const BEHIND: Fault = Fault(CloseCode::Busy, "the relay is falling behind, so it opens no such room for now");
const OVER_ROOMS: Fault = Fault(CloseCode::OverShare, "this address has all the rooms that it may");
const OVER_CPU: Fault = Fault(CloseCode::OverShare, "this address's rooms use all the CPU that they may");

/// A number of named and private rooms, with their cost in percent of one core.
#[derive(Clone, Copy, Default)]
pub struct Holding {
    rooms: usize,
    expensive_rooms: usize,
    cpu: f64,
}

impl Holding {
    pub fn add(&mut self, cpu: f64) {
        self.rooms += 1;
        self.expensive_rooms += usize::from(cpu >= EXPENSIVE);
        self.cpu += cpu;
    }
}

/// A visitor's wish to open a named or private room.
pub struct Claim {
    pub cpu: f64,
    /// Whether the room has been open before, and people are coming back to it.
    pub is_return: bool,
    /// What their address has open, or `None` if it is exempt from shares.
    pub own: Option<Holding>,
    /// What all addresses have open.
    pub all: Holding,
}

impl Claim {
    pub fn check(&self, policy: &Policy, strain: Strain) -> Result<(), Fault> {
        let is_expensive = self.cpu >= EXPENSIVE;
        // A host who makes the share as large as all that named rooms may cost is held by that share alone.
        let has_cpu_shares = policy.max_cpu_per_address < policy.max_cpu_in_named_rooms;
        if let Some(own) = self.own {
            let all_rooms = if self.is_return { 0 } else { self.all.rooms };
            if !may_have_another(own.rooms, policy.max_rooms_per_address, all_rooms, policy.max_rooms) {
                return Err(OVER_ROOMS);
            }
            // The first rooms are never over the share, or a slow machine would offer no room of an expensive game at all.
            let is_among_first =
                if is_expensive { own.expensive_rooms == 0 } else { own.rooms < SMALL_SHARE };
            let is_cpu_scarce =
                has_cpu_shares && is_expensive && self.all.cpu >= SCARCE * policy.max_cpu_in_named_rooms;
            if !is_among_first && (own.cpu + self.cpu > policy.max_cpu_per_address || is_cpu_scarce) {
                return Err(OVER_CPU);
            }
            if has_cpu_shares
                && is_expensive
                && !self.is_return
                && self.all.cpu >= policy.max_cpu_in_named_rooms
            {
                return Err(TOO_MANY_ROOMS);
            }
        }
        if self.is_return {
            Ok(())
        } else if self.all.rooms >= unreserved_rooms(policy) {
            Err(TOO_MANY_ROOMS)
        } else if strain == Strain::FarBehind || strain == Strain::Behind && is_expensive {
            Err(BEHIND)
        } else {
            Ok(())
        }
    }
}

/// Returns how many named and private rooms may be open before only returning players can open another.
pub fn unreserved_rooms(policy: &Policy) -> usize {
    policy.max_rooms - policy.max_rooms / RESERVED_ONE_IN
}

/// Whether an address that has `own` of something may have one more, when `all` of its `capacity` is in use. A host
/// who makes the `share` as large as the capacity has switched shares off.
pub fn may_have_another(own: usize, share: usize, all: usize, capacity: usize) -> bool {
    let is_scarce = share < capacity && all as f64 >= SCARCE * capacity as f64;
    own < if is_scarce { share.min(SMALL_SHARE) } else { share }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::Config;

    const ARENA: f64 = 8.0;
    const CHEAP: f64 = 0.05;

    /// Has each address in turn open rooms until it is refused. Returns how many each got.
    fn grab(addresses: usize, cpu: f64, strain: Strain, all: &mut Holding) -> Vec<usize> {
        let policy = Policy { max_cpu_in_named_rooms: 200.0, ..Policy::new(&Config::default()) };
        let take_all = |_| {
            let mut own = Holding::default();
            while (Claim { cpu, is_return: false, own: Some(own), all: *all }).check(&policy, strain).is_ok()
            {
                own.add(cpu);
                all.add(cpu);
            }
            own.rooms
        };
        (0..addresses).map(take_all).collect()
    }

    #[test]
    fn one_address_gets_few_expensive_rooms_and_many_cheap_ones() {
        assert_eq!(grab(1, ARENA, Strain::None, &mut Holding::default()), [3]);
        assert_eq!(grab(1, CHEAP, Strain::None, &mut Holding::default()), [100]);
        assert_eq!(grab(1, 0.99, Strain::None, &mut Holding::default()), [30]);
    }

    #[test]
    fn forty_addresses_leave_rooms_for_the_next_and_a_thousand_leave_the_reserve() {
        let mut all = Holding::default();
        let got = grab(41, CHEAP, Strain::None, &mut all);
        assert_eq!((got[0], got[40], all.rooms), (100, 2, 1258));
        grab(1000, CHEAP, Strain::None, &mut all);
        assert_eq!(all.rooms, 1800);
    }

    #[test]
    fn expensive_rooms_fill_no_more_than_their_part_of_the_machine() {
        let got = grab(20, ARENA, Strain::None, &mut Holding::default());
        assert_eq!(got, [3, 3, 3, 3, 3, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0]);
    }

    #[test]
    fn a_relay_that_is_behind_refuses_expensive_rooms_first() {
        let got = |cpu, strain| grab(1, cpu, strain, &mut Holding::default())[0];
        assert_eq!([got(ARENA, Strain::Behind), got(CHEAP, Strain::Behind)], [0, 100]);
        assert_eq!(got(CHEAP, Strain::FarBehind), 0);
    }
}
