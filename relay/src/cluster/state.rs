//! What this relay knows of the cluster's relays, itself included, as of its last heartbeat.
//!
//! How far a relay is trusted depends on the age of its status: see [`ClusterState::fresh`], [`ClusterState::live`] and
//! [`ClusterState::presumed_up`].

use super::{
    registry::{HeartbeatReply, LeaseRequest},
    relay_id::{RelayId, url_of},
    status::{RelayStatus, RoomSummary},
};
use crate::room_names::{is_public, public_number};
use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};
use tokio::time::Instant;
use warpback_core::driver::RulesId;

pub const HEARTBEAT_INTERVAL: Duration = Duration::from_secs(1);
/// How long a status or a lease lasts if no heartbeat renews it.
pub const LEASE: Duration = Duration::from_secs(5);
/// Within this time, every relay that is up has sent a heartbeat, and the others have read its status.
pub const SETTLING: Duration = Duration::from_secs(3);
/// A status is read up to one heartbeat after it is posted, and is then used until the next. An older one may be from a
/// dead relay, which must be given nothing new.
const FRESH_FOR: Duration = Duration::from_millis(2500);
const MAX_KNOWN_URLS: usize = 1000;

struct KnownRelay {
    status: RelayStatus,
    posted_at: Instant,
    /// The time and the load of each new room that this relay has assigned to it since that status.
    new_rooms: Vec<(Instant, usize)>,
}

impl KnownRelay {
    /// Returns its load as a fraction of its capacity.
    fn utilisation(&self) -> f64 {
        let load = self.new_rooms.iter().fold(self.status.load, |sum, (_, load)| sum.saturating_add(*load));
        load as f64 / self.status.capacity.max(1) as f64
    }
}

pub struct ClusterState {
    me: RelayId,
    relays: BTreeMap<RelayId, KnownRelay>,
    /// Why the registry cannot be used, while it is away.
    pub registry_error: Option<String>,
    /// After this relay's start or a loss of the registry, the others may not have refilled the registry until then.
    pub settled_at: Instant,
    /// When the last heartbeat that was answered was sent.
    renewed_at: Instant,
    /// The URL of every relay that has been seen. They are kept because a page can outlive the relay that served it.
    known_urls: BTreeSet<String>,
    /// The leases whose slots the registry has refused since the last heartbeat, each with the end of those slots.
    refused: BTreeMap<String, u64>,
}

impl ClusterState {
    pub fn new(me: RelayId) -> Self {
        let now = Instant::now();
        let own = KnownRelay { status: RelayStatus::default(), posted_at: now, new_rooms: Vec::new() };
        Self {
            relays: [(me.clone(), own)].into(),
            me,
            registry_error: None,
            settled_at: now + SETTLING,
            renewed_at: now,
            known_urls: BTreeSet::new(),
            refused: BTreeMap::new(),
        }
    }

    pub fn apply_heartbeat(&mut self, reply: HeartbeatReply, sent_at: Instant) {
        let now = Instant::now();
        if self.registry_error.take().is_some() || !reply.was_known {
            self.settled_at = now + SETTLING;
        }
        let mut before = std::mem::take(&mut self.relays);
        for (relay, time_left, bytes) in reply.statuses {
            let is_my_previous_instance = relay != self.me && url_of(&relay) == url_of(&self.me);
            if is_my_previous_instance {
                continue;
            }
            let Ok(status) = serde_json::from_slice(&bytes) else { continue };
            let posted_at = sent_at.checked_sub(LEASE.saturating_sub(time_left)).unwrap_or(sent_at);
            let mut new_rooms = before.remove(&relay).map(|known| known.new_rooms).unwrap_or_default();
            new_rooms.retain(|(at, _)| *at > posted_at);
            if self.known_urls.len() < MAX_KNOWN_URLS {
                self.known_urls.insert(url_of(&relay).into());
            }
            self.relays.insert(relay, KnownRelay { status, posted_at, new_rooms });
        }
        // Until the registry has settled, a relay that is missing from it may simply not have posted yet.
        before.retain(|relay, _| now < self.settled_at || *relay == self.me);
        self.relays.extend(before);
        self.renewed_at = sent_at;
        self.refused.clear();
    }

    /// Brings this relay's own rooms up to date. Its load is left as old as the others', or a new room would count twice.
    pub fn refresh_own(&mut self, status: RelayStatus) {
        if let Some(own) = self.relays.get_mut(&self.me) {
            own.status = RelayStatus { load: own.status.load, ..status };
        }
    }

    /// Returns false after a pause that was long enough for another relay to take this one's leases.
    pub fn are_leases_sure(&self) -> bool {
        self.renewed_at.elapsed() < LEASE
    }

    /// Whether a page from this origin may have been served by one of the cluster's relays.
    pub fn is_relay_origin(&self, origin: &str) -> bool {
        self.known_urls.iter().any(|url| url.strip_prefix(origin).is_some_and(|path| path.starts_with('/')))
    }

    pub fn status(&self, relay: &str) -> Option<&RelayStatus> {
        self.relays.get(relay).map(|known| &known.status)
    }

    /// Lists the relays that may be given a new room or a quick match. While the registry is away, that is only this one.
    pub fn fresh(&self) -> impl Iterator<Item = (&RelayId, &RelayStatus)> + Clone {
        self.younger_than(if self.registry_error.is_some() { Duration::ZERO } else { FRESH_FOR })
    }

    /// Lists the relays whose status has not expired.
    pub fn live(&self) -> impl Iterator<Item = (&RelayId, &RelayStatus)> + Clone {
        self.younger_than(LEASE)
    }

    /// Lists the relays that are not known to be down. While the registry is away or settling, that is all of them.
    pub fn presumed_up(&self) -> impl Iterator<Item = (&RelayId, &RelayStatus)> + Clone {
        let is_in_doubt = self.registry_error.is_some() || Instant::now() < self.settled_at;
        self.younger_than(if is_in_doubt { Duration::MAX } else { LEASE })
    }

    /// Lists this relay, and the others whose status was posted within `age`.
    fn younger_than(&self, age: Duration) -> impl Iterator<Item = (&RelayId, &RelayStatus)> + Clone {
        self.relays
            .iter()
            .filter(move |(relay, known)| **relay == self.me || known.posted_at.elapsed() < age)
            .map(|(relay, known)| (relay, &known.status))
    }

    /// Counts the live relays. One that has restarted counts once, though its old status may not have expired.
    pub fn count_live(&self) -> usize {
        BTreeSet::from_iter(self.live().map(|(relay, _)| url_of(relay))).len()
    }

    /// Lists the other relays that a page could turn to. Each relay's list begins after itself, which spreads the pages.
    pub fn others(&self) -> Vec<&RelayId> {
        let open = self.presumed_up().filter(|(relay, status)| **relay != self.me && status.takes_clients);
        let mut others: Vec<_> = open.map(|(relay, _)| relay).collect();
        others.sort_by_key(|relay| **relay < self.me);
        others
    }

    /// Chooses the relay for a new room. This relay wins a tie, which saves the page a redirect.
    pub fn least_loaded(&self, game: &str, rules: RulesId) -> Option<RelayId> {
        let able = self.fresh().filter(|(_, status)| status.takes_rooms && status.offers(game, rules));
        let rank = |&(relay, status): &(&RelayId, &RelayStatus)| {
            // The bits of a float that is not negative sort as the float does.
            let utilisation = self.relays[relay].utilisation().to_bits();
            (status.games[game].is_crowded, utilisation, *relay != self.me)
        };
        able.min_by_key(rank).map(|(relay, _)| relay.clone())
    }

    /// Chooses the other relay to which a room is to move. One with the same rules comes first, since the match can go on there.
    pub fn heir(&self, game: &str, rules: RulesId) -> Option<RelayId> {
        let able = self.fresh().filter(|(relay, status)| **relay != self.me && status.can_inherit(game));
        let rank = |&(relay, status): &(&RelayId, &RelayStatus)| {
            (!status.offers(game, rules), self.relays[relay].utilisation().to_bits())
        };
        able.min_by_key(rank).map(|(relay, _)| relay.clone())
    }

    /// Lists the relays that a quick match must not choose: those that are stale, full, on other rules or `unreachable`.
    pub fn excluded(&self, game: &str, rules: RulesId, unreachable: Option<&RelayId>) -> Vec<RelayId> {
        let able: BTreeSet<_> = self
            .fresh()
            .filter(|(relay, status)| {
                status.takes_clients && status.offers(game, rules) && Some(*relay) != unreachable
            })
            .map(|(relay, _)| relay)
            .collect();
        self.relays.keys().filter(|relay| !able.contains(relay)).cloned().collect()
    }

    /// Counts a new room against its relay until that relay's own status does, so that a rush of new rooms is spread.
    pub fn count_new_room(&mut self, relay: &str, load: usize) {
        if self.registry_error.is_none()
            && let Some(known) = self.relays.get_mut(relay)
        {
            known.new_rooms.push((Instant::now(), load));
        }
    }

    /// Remembers that these rooms had no slot left. Otherwise everyone in a rush would ask again for each room that has
    /// filled since the last heartbeat.
    pub fn note_refused(&mut self, requests: &[LeaseRequest]) {
        for request in requests {
            if let Some(slots) = &request.slots {
                self.refused.insert(request.name.clone(), slots.end);
            }
        }
    }

    /// Whether the registry has refused this room since the last heartbeat, and no seat has come free in it since.
    pub fn was_refused(&self, request: &LeaseRequest) -> bool {
        let ends = self.refused.get(&request.name).zip(request.slots.as_ref());
        self.registry_error.is_none() && ends.is_some_and(|(end, slots)| *end == slots.end)
    }

    /// Lists the numbers that no public room of the game has, counting up from `first`.
    pub fn unused_numbers(&self, game: &str, first: u32) -> impl Iterator<Item = u32> + use<> {
        let rooms = self.presumed_up().flat_map(|(_, status)| status.rooms(game));
        let used: BTreeSet<_> = rooms.filter_map(|(name, _)| public_number(name)).collect();
        (first..).filter(move |number| !used.contains(number))
    }

    /// Lists a game's public rooms that have at least so many `free` seats. The room with the most active players is
    /// first, so that people meet.
    pub fn public_rooms(&self, game: &str, free: u32) -> Vec<(&RelayId, &String, &RoomSummary)> {
        let mut rooms: Vec<_> = self
            .fresh()
            .flat_map(|(relay, status)| status.rooms(game).map(move |(name, room)| (relay, name, room)))
            .filter(|(_, name, room)| room.free >= free && is_public(name))
            .collect();
        rooms.sort_by_key(|(_, name, room)| Reverse((room.active, *name)));
        rooms
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;
    use warpback_core::driver::PROTOCOL;

    fn rules(version: u32) -> RulesId {
        RulesId { version, fingerprint: None }
    }

    /// Each relay is its name, the seconds since it posted, its load, its capacity and its rules.
    fn state_of(relays: &[(&str, u64, usize, usize, u32)]) -> ClusterState {
        let post = |&(name, age, load, capacity, rules): &(&str, _, _, _, _)| {
            let games =
                json!({ "tag": { "rules": rules, "rooms": { name: [1, 8, 0, 1, 1, 7] }, "later": 1 } });
            let status = json!({ "protocol": PROTOCOL, "load": load, "capacity": capacity, "takes_rooms": true, "games": games });
            (format!("1 http://{name}/"), LEASE - Duration::from_secs(age), status.to_string().into_bytes())
        };
        let mut state = ClusterState::new("1 http://me/".into());
        state.apply_heartbeat(
            HeartbeatReply { was_known: true, lost: Vec::new(), statuses: relays.iter().map(post).collect() },
            Instant::now(),
        );
        state
    }

    #[tokio::test(start_paused = true)]
    async fn rooms_go_to_the_least_loaded_share_among_fresh_relays_with_the_same_rules() {
        let mut state = state_of(&[
            ("me", 0, 2, 100, 1),
            ("big", 0, 2, 200, 1),
            ("newer", 0, 0, 100, 2),
            ("silent", 3, 0, 100, 1),
        ]);
        let chosen = [(); 6].map(|()| {
            let relay = state.least_loaded("tag", rules(1)).unwrap();
            state.count_new_room(&relay, 1);
            relay[9..].replace('/', "")
        });
        assert_eq!(chosen, ["big", "big", "me", "big", "big", "me"]);
        assert_eq!(
            [state.least_loaded("tag", rules(2)), state.least_loaded("four", rules(1))],
            [Some("1 http://newer/".into()), None]
        );
    }

    #[tokio::test(start_paused = true)]
    async fn a_refused_room_is_passed_over_until_it_has_a_new_slot_or_the_next_heartbeat() {
        let mut state = state_of(&[("public-1", 0, 0, 1, 1), ("public-3", 0, 0, 1, 1)]);
        assert_eq!(Vec::from_iter(state.unused_numbers("tag", 1).take(3)), [2, 4, 5]);
        let request = |slots| LeaseRequest { name: "public-1".into(), relay: None, slots: Some(slots) };
        state.note_refused(&[request(1..8)]);
        assert_eq!([1..8, 5..8, 8..9].map(|slots| state.was_refused(&request(slots))), [true, true, false]);
        state.apply_heartbeat(
            HeartbeatReply { was_known: true, lost: Vec::new(), statuses: Vec::new() },
            Instant::now(),
        );
        assert!(!state.was_refused(&request(1..8)));
    }

    #[tokio::test(start_paused = true)]
    async fn a_relay_that_has_restarted_counts_once() {
        let mut state = state_of(&[("me", 0, 0, 1, 1), ("other", 0, 0, 1, 1)]);
        let status = serde_json::to_vec(&RelayStatus::default()).unwrap();
        let statuses = vec![("2 http://other/".into(), LEASE, status)];
        state.apply_heartbeat(HeartbeatReply { was_known: true, lost: Vec::new(), statuses }, Instant::now());
        assert_eq!((state.live().count(), state.count_live()), (3, 2));
    }

    #[tokio::test(start_paused = true)]
    async fn a_silent_relay_leaves_the_list_but_is_presumed_while_the_registry_is_in_doubt() {
        let mut state = state_of(&[("me", 0, 0, 1, 1), ("other", 0, 0, 1, 1)]);
        let emptied = || HeartbeatReply {
            was_known: false,
            lost: Vec::new(),
            statuses: vec![("2 x".into(), LEASE, b"{".into())],
        };
        let counts = |state: &ClusterState| {
            (state.list_rooms().len(), state.presumed_up().count(), state.are_leases_sure())
        };
        assert_eq!(counts(&state), (2, 2, true));
        tokio::time::advance(LEASE).await;
        assert_eq!(counts(&state), (1, 1, false));
        state.registry_error = Some(String::new());
        assert_eq!(counts(&state), (1, 2, false));
        state.apply_heartbeat(emptied(), Instant::now());
        assert_eq!(counts(&state), (1, 2, true));
        tokio::time::advance(SETTLING).await;
        assert!(
            counts(&state) == (1, 1, true)
                && state.is_relay_origin("http://other")
                && !state.is_relay_origin("http://othe")
        );
    }
}
