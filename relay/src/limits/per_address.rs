//! Limits on what one address may hold and do. An IPv6 address counts as its /64, as one subscriber has all of that.

use crate::system::lock;
use sha2::{Digest, Sha256};
use std::{
    collections::BTreeMap,
    net::{IpAddr, Ipv6Addr},
    sync::{Arc, Mutex},
    time::Instant,
};
use warpback_core::driver::{Rate, RateLimiter};

/// The most addresses that have a rate limiter of their own. Any others share one.
const MAX_ADDRESSES: usize = 10_000;
/// How often the limiters that have refilled are forgotten.
const SWEEPS: Rate = Rate { burst: 1, interval_ms: 1000.0 };

fn subscriber(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        address => address,
    }
}

/// Hashes a subscriber's address, to the same number on every relay and in every release.
pub fn network_hash(address: IpAddr) -> u64 {
    let digest = Sha256::digest(subscriber(address).to_string());
    u64::from_be_bytes(std::array::from_fn(|index| digest[index]))
}

/// A short hash of a subscriber's address, which says whose share a room or a world is part of. Thousands of addresses
/// have each value, so it can be stored and shared without giving one away.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub struct Network(pub u32);

impl Network {
    const BITS: u32 = 20;

    pub fn of(address: IpAddr) -> Self {
        Self::of_hash(network_hash(address))
    }

    /// Shortens a [`network_hash`].
    pub fn of_hash(hash: u64) -> Self {
        Self((hash >> (64 - Self::BITS)) as u32)
    }
}

/// A token bucket for each address.
pub struct AddressRateLimiter {
    rate: Rate,
    started: Instant,
    buckets: Mutex<Buckets>,
}

#[derive(Default)]
struct Buckets {
    /// The key `None` holds the bucket that is shared once there are [`MAX_ADDRESSES`].
    by_address: BTreeMap<Option<IpAddr>, RateLimiter>,
    sweeps: RateLimiter,
}

impl AddressRateLimiter {
    pub fn new(rate: Rate) -> Self {
        Self { rate, started: Instant::now(), buckets: Mutex::default() }
    }

    /// Takes a token from the address's bucket, and returns false if there was none.
    pub fn spend(&self, address: IpAddr) -> bool {
        self.check(address, true, self.now_ms())
    }

    /// Whether the address's bucket has a token, which is left in it.
    pub fn could_spend(&self, address: IpAddr) -> bool {
        self.check(address, false, self.now_ms())
    }

    /// Takes any number of tokens from the address's bucket, which may leave it in debt.
    pub fn charge(&self, address: IpAddr, tokens: f64) {
        self.charge_at(address, tokens, self.now_ms());
    }

    fn now_ms(&self) -> f64 {
        self.started.elapsed().as_secs_f64() * 1000.0
    }

    fn check(&self, address: IpAddr, spends: bool, now: f64) -> bool {
        let mut buckets = lock(&self.buckets);
        let key = buckets.key_of(address, now);
        let mut bucket = buckets.by_address.get(&key).copied().unwrap_or_default();
        let is_allowed = bucket.spend(self.rate, now);
        if is_allowed && spends {
            buckets.by_address.insert(key, bucket);
        }
        is_allowed
    }

    fn charge_at(&self, address: IpAddr, tokens: f64, now: f64) {
        let mut buckets = lock(&self.buckets);
        let key = buckets.key_of(address, now);
        buckets.by_address.entry(key).or_default().charge(self.rate, tokens, now);
    }
}

impl Buckets {
    /// Returns the key of an address's bucket. It first makes space, by forgetting the buckets that have refilled.
    fn key_of(&mut self, address: IpAddr, now: f64) -> Option<IpAddr> {
        if self.sweeps.spend(SWEEPS, now) {
            self.by_address.retain(|_, bucket| !bucket.is_rested(now));
        }
        let own = Some(subscriber(address));
        let has_space = self.by_address.len() < MAX_ADDRESSES || self.by_address.contains_key(&own);
        own.filter(|_| has_space)
    }
}

/// Counts how many of something each address holds, and how many all of them do.
#[derive(Clone, Default)]
pub struct AddressCounter(Arc<Mutex<Counts>>);

#[derive(Default)]
struct Counts {
    by_address: BTreeMap<IpAddr, usize>,
    all: usize,
}

/// Counts as one for its address until it is dropped.
pub struct CountGuard {
    /// What the address held once this was added.
    pub of_address: usize,
    /// What all addresses held then.
    pub of_all: usize,
    counter: AddressCounter,
    address: IpAddr,
}

impl AddressCounter {
    pub fn total(&self) -> usize {
        lock(&self.0).all
    }

    pub fn add(&self, address: IpAddr) -> CountGuard {
        let address = subscriber(address);
        let Counts { by_address, all } = &mut *lock(&self.0);
        let count = by_address.entry(address).or_default();
        *count += 1;
        *all += 1;
        CountGuard { of_address: *count, of_all: *all, counter: self.clone(), address }
    }
}

impl Drop for CountGuard {
    fn drop(&mut self) {
        let Counts { by_address, all } = &mut *lock(&self.counter.0);
        *all -= 1;
        if let Some(count) = by_address.remove(&self.address)
            && count > 1
        {
            by_address.insert(self.address, count - 1);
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
        let limiter = AddressRateLimiter::new(Rate { burst: 30, interval_ms: 2000.0 });
        let [flooder, neighbour, stranger] = addresses();
        assert!((0..100).all(|_| limiter.check(flooder, false, 0.0)));
        assert_eq!((0..100).filter(|_| limiter.check(flooder, true, 0.0)).count(), 30);
        assert_eq!([neighbour, stranger].map(|address| limiter.check(address, false, 0.0)), [false, true]);
        assert_eq!((0..100).filter(|_| limiter.check(flooder, true, 10_000.0)).count(), 5);
    }

    #[test]
    fn a_debt_is_waited_out() {
        let limiter = AddressRateLimiter::new(Rate { burst: 10, interval_ms: 100.0 });
        let [debtor, _, stranger] = addresses();
        limiter.charge_at(debtor, 59.0, 0.0);
        assert!(limiter.check(stranger, false, 0.0));
        assert_eq!([0.0, 4900.0, 5000.0].map(|now| limiter.check(debtor, false, now)), [false, false, true]);
    }

    #[test]
    fn endless_addresses_share_one_bucket_and_are_forgotten() {
        let limiter = AddressRateLimiter::new(Rate { burst: 3, interval_ms: 100.0 });
        let allowed = (0..20_000).filter(|number| limiter.check(IpAddr::V4((*number).into()), true, 0.0));
        assert_eq!(allowed.count(), MAX_ADDRESSES + 3);
        limiter.check(addresses()[0], false, 1000.0);
        assert!(lock(&limiter.buckets).by_address.is_empty());
    }

    #[test]
    fn a_guard_counts_until_it_is_dropped() {
        let counter = AddressCounter::default();
        let [first, neighbour, stranger] = addresses();
        let guards = [first, neighbour, first, stranger].map(|address| counter.add(address));
        assert_eq!(guards.each_ref().map(|it| (it.of_address, it.of_all)), [(1, 1), (2, 2), (3, 3), (1, 4)]);
        drop(guards);
        assert!(lock(&counter.0).by_address.is_empty());
        assert_eq!(counter.add(first).of_all, 1);
    }
}
