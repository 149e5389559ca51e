//! The registry of a relay that is alone.

use super::{HeartbeatReply, LeaseRequest, RECORDS_PER_PAGE, Record, Registry, RelayId, Reply};
use crate::system::lock;
use std::{
    collections::BTreeMap,
    future::ready,
    sync::Mutex,
    time::{Duration, Instant},
};

pub struct MemoryRegistry {
    lease: Duration,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    statuses: Expiring<Vec<u8>>,
    leases: Expiring<RelayId>,
    /// The next slot to grant in each room.
    slots: Expiring<u64>,
    /// Each record's value, with the number of the write that set it.
    records: BTreeMap<String, (u64, Vec<u8>)>,
    writes: u64,
}

/// A map whose entries expire.
#[derive(Default)]
struct Expiring<T>(BTreeMap<String, (Instant, T)>);

impl<T> Expiring<T> {
    fn get(&self, key: &str, now: Instant) -> Option<&T> {
        self.0.get(key).filter(|(until, _)| *until > now).map(|(_, value)| value)
    }

    fn set(&mut self, key: &str, value: T, until: Instant) {
        self.0.insert(key.into(), (until, value));
    }

    fn sweep(&mut self, now: Instant) {
        self.0.retain(|_, (until, _)| *until > now);
    }
}

impl MemoryRegistry {
    pub fn new(lease: Duration) -> Self {
        Self { lease, state: Mutex::default() }
    }

    /// Runs `act` under the lock. It is given the time now, and the time at which whatever it writes should expire.
    fn with<T: Send + 'static>(&self, act: impl FnOnce(&mut State, Instant, Instant) -> T) -> Reply<'_, T> {
        let (mut state, now) = (lock(&self.state), Instant::now());
        Box::pin(ready(Ok(act(&mut state, now, now + self.lease))))
    }
}

impl Registry for MemoryRegistry {
    fn heartbeat<'a>(
        &'a self,
        me: &'a str,
        status: &'a [u8],
        names: &'a [String],
    ) -> Reply<'a, HeartbeatReply> {
        self.with(|State { statuses, leases, slots, .. }, now, until| {
            statuses.sweep(now);
            leases.sweep(now);
            slots.sweep(now);
            let (was_known, mut lost) = (statuses.get(me, now).is_some(), Vec::new());
            statuses.set(me, status.into(), until);
            for (index, name) in names.iter().enumerate() {
                match leases.get(name, now) {
                    Some(holder) if holder != me => lost.push(index),
                    _ => leases.set(name, me.into(), until),
                }
            }
            let all = statuses
                .0
                .iter()
                .map(|(holder, (until, bytes))| (holder.clone(), *until - now, bytes.clone()));
            HeartbeatReply { was_known, lost, statuses: all.collect() }
        })
    }

    fn claim<'a>(
        &'a self,
        me: &'a str,
        requests: &'a [LeaseRequest],
        excluded: &'a [RelayId],
    ) -> Reply<'a, Option<(usize, RelayId)>> {
        self.with(|state, now, until| {
            requests.iter().enumerate().find_map(|(index, LeaseRequest { name, relay, slots })| {
                let held = state.leases.get(name, now).cloned();
                let holder = held.clone().or(relay.clone()).filter(|holder| !excluded.contains(holder))?;
                if let Some(slots) = slots {
                    let slot = slots.start.max(state.slots.get(name, now).copied().unwrap_or(0));
                    if !slots.contains(&slot) {
                        return None;
                    }
                    state.slots.set(name, slot + 1, until);
                }
                if held.is_none() || holder == me {
                    state.leases.set(name, holder.clone(), until);
                }
                Some((index, holder))
            })
        })
    }

    fn release<'a>(&'a self, me: &'a str, names: &'a [String]) -> Reply<'a, ()> {
        self.with(|State { leases, .. }, now, _| {
            for name in names {
                if leases.get(name, now).is_some_and(|holder| holder == me) {
                    leases.0.remove(name);
                }
            }
        })
    }

    fn exchange<'a>(&'a self, seen: u64, posts: &'a [Record]) -> Reply<'a, (u64, Vec<Record>)> {
        self.with(|State { records, writes, .. }, _, _| {
            for (key, value) in posts {
                if records.get(key).is_none_or(|(written, _)| *written <= seen) {
                    *writes += 1;
                    records.insert(key.clone(), (*writes, value.clone()));
                }
            }
            let mut newer: Vec<_> = records.iter().filter(|(_, (written, _))| *written > seen).collect();
            newer.sort_by_key(|(_, (written, _))| *written);
            newer.truncate(RECORDS_PER_PAGE);
            let last = newer.last().map_or(seen, |(_, (written, _))| *written);
            (last, newer.into_iter().map(|(key, (_, value))| (key.clone(), value.clone())).collect())
        })
    }
}
