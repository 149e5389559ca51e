//! Limits on what one address may hold and do. An IPv6 address counts as its /64, as one subscriber has all of that.

use crate::lock;
use std::{
    collections::BTreeMap,
    net::{IpAddr, Ipv6Addr},
    sync::{Arc, Mutex},
    time::Instant,
};
use warpback_core::driver::{Rate, RateLimiter};

/// Past this many addresses with a used allowance, the rest share one.
const MAX_ADDRESSES: usize = 10_000;
const SWEEPS: Rate = Rate { burst: 1, interval_ms: 1000.0 };

fn subscriber(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        address => address,
    }
}

/// A rate for each address.
pub struct AddressRateLimiter {
    rate: Rate,
    since: Instant,
    /// With the allowance of sweeping it.
    by_address: Mutex<(BTreeMap<Option<IpAddr>, RateLimiter>, RateLimiter)>,
}

impl AddressRateLimiter {
    pub fn new(rate: Rate) -> Self {
        Self { rate, since: Instant::now(), by_address: Mutex::default() }
    }

    /// Says whether there is one to take, and takes it if it `counts`.
    pub fn allow(&self, address: IpAddr, counts: bool) -> bool {
        self.allow_at(address, counts, self.since.elapsed().as_secs_f64() * 1000.0)
    }

    fn allow_at(&self, address: IpAddr, counts: bool, now: f64) -> bool {
        let (by_address, sweeps) = &mut *lock(&self.by_address);
        if sweeps.spend(SWEEPS, now) {
            by_address.retain(|_, allowance| !allowance.is_rested(now));
        }
        let key = Some(subscriber(address));
        let key = key.filter(|_| by_address.len() < MAX_ADDRESSES || by_address.contains_key(&key));
        let mut allowance = by_address.get(&key).copied().unwrap_or_default();
        let is_allowed = allowance.spend(self.rate, now);
        if is_allowed && counts {
            by_address.insert(key, allowance);
        }
        is_allowed
    }
}

/// How many of something each address holds.
#[derive(Clone, Default)]
pub struct AddressCounter(Arc<Mutex<BTreeMap<IpAddr, usize>>>);

/// Counts until it is dropped.
pub struct CountGuard(AddressCounter, IpAddr);

impl AddressCounter {
    /// `None` if the address has `most` already.
    pub fn enter(&self, address: IpAddr, most: usize) -> Option<CountGuard> {
        let (address, mut counts) = (subscriber(address), lock(&self.0));
        let count = counts.entry(address).or_default();
        (*count < most).then(|| {
            *count += 1;
            CountGuard(self.clone(), address)
        })
    }
}

impl Drop for CountGuard {
    fn drop(&mut self) {
        let mut counts = lock(&self.0.0);
        if let Some(others @ 1..) = counts.remove(&self.1).map(|count| count - 1) {
            counts.insert(self.1, others);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn addresses() -> [IpAddr; 3] {
        ["2001:db8::1", "2001:db8::2", "192.0.2.1"].map(|it| it.parse().unwrap())
    }

    #[test]
    fn a_burst_shuts_one_subscriber_out_for_a_while() {
        let (allowances, [ann, neighbour, bob]) =
            (AddressRateLimiter::new(Rate { burst: 30, interval_ms: 2000.0 }), addresses());
        assert!((0..100).all(|_| allowances.allow_at(ann, false, 0.0)));
        assert_eq!((0..100).filter(|_| allowances.allow_at(ann, true, 0.0)).count(), 30);
        assert_eq!([neighbour, bob].map(|address| allowances.allow_at(address, false, 0.0)), [false, true]);
        assert_eq!((0..100).filter(|_| allowances.allow_at(ann, true, 10_000.0)).count(), 5);
    }

    #[test]
    fn endless_addresses_share_one_allowance_and_are_forgotten() {
        let allowances = AddressRateLimiter::new(Rate { burst: 3, interval_ms: 100.0 });
        let allowed =
            (0..20_000).filter(|number| allowances.allow_at(IpAddr::V4((*number).into()), true, 0.0));
        assert_eq!(allowed.count(), MAX_ADDRESSES + 3);
        allowances.allow_at(addresses()[0], false, 1000.0);
        assert!(lock(&allowances.by_address).0.is_empty());
    }

    #[test]
    fn a_ticket_counts_until_it_is_dropped() {
        let (census, [ann, neighbour, bob]) = (AddressCounter::default(), addresses());
        let tickets = [ann, neighbour, ann, bob].map(|address| census.enter(address, 2));
        assert_eq!(tickets.each_ref().map(Option::is_some), [true, true, false, true]);
        drop(tickets);
        assert!(lock(&census.0).is_empty());
    }
}
