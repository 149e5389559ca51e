//! What this relay knows of the arcade's relays, itself included, as of its last beat.

use super::{
    LEASE, SETTLING,
    status::{RelayStatus, RoomSummary},
    url_of,
};
use crate::{
    cluster::registry::{HeartbeatReply, LeaseRequest, RelayId},
    room_names::is_private,
    rooms::table::{is_public, public_number},
};
use serde::Serialize;
use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};
use tokio::time::Instant;

/// A relay's bulletin is read up to a beat after it is posted, and used for another. One that is older may be of
/// a dead relay, which is given nothing new.
const FRESH_FOR: Duration = Duration::from_millis(2500);
const MAX_KNOWN_URLS: usize = 1000;

struct Peer {
    status: RelayStatus,
    posted_at: Instant,
    /// The weight of each room that this relay has sent it since.
    sent: Vec<(Instant, usize)>,
}

impl Peer {
    fn share_in_use(&self) -> f64 {
        let load = self.sent.iter().fold(self.status.load, |load, (_, weight)| load.saturating_add(*weight));
        load as f64 / self.status.capacity.max(1) as f64
    }
}

pub struct ClusterState {
    me: RelayId,
    peers: BTreeMap<RelayId, Peer>,
    /// Why the registry cannot be used.
    pub trouble: Option<String>,
    /// After a start or a loss, the others may not have refilled the registry until then.
    pub settled_at: Instant,
    /// When the last beat that was answered began.
    renewed_at: Instant,
    /// A page outlives the relay that served it.
    known_urls: BTreeSet<String>,
    /// The rooms whose places the registry has refused since the last beat, and where those places ended.
    spent: BTreeMap<String, u64>,
}

/// A line of `/api/rooms`.
#[derive(Serialize)]
pub struct Listing {
    pub game: String,
    room: String,
    public: bool,
    /// A quick match could be sent there now.
    inviting: bool,
    players: u32,
    seats: u32,
    spectators: u32,
    #[serde(skip_serializing_if = "String::is_empty")]
    relay: String,
}

impl ClusterState {
    pub fn new(me: RelayId) -> Self {
        let now = Instant::now();
        let peers =
            [(me.clone(), Peer { status: RelayStatus::default(), posted_at: now, sent: Vec::new() })].into();
        Self {
            me,
            peers,
            trouble: None,
            settled_at: now + SETTLING,
            renewed_at: now,
            known_urls: BTreeSet::new(),
            spent: BTreeMap::new(),
        }
    }

    /// Takes the answer to a beat that began at `asked_at`.
    pub fn apply_heartbeat(&mut self, roll: HeartbeatReply, asked_at: Instant) {
        let now = Instant::now();
        if self.trouble.take().is_some() || !roll.was_known {
            self.settled_at = now + SETTLING;
        }
        let mut before = std::mem::take(&mut self.peers);
        for (holder, left, bytes) in roll.statuses {
            let is_my_last_run = holder != self.me && url_of(&holder) == url_of(&self.me);
            let Some(status) = serde_json::from_slice(&bytes).ok().filter(|_| !is_my_last_run) else {
                continue;
            };
            let posted_at = asked_at.checked_sub(LEASE.saturating_sub(left)).unwrap_or(asked_at);
            let mut sent = before.remove(&holder).map(|peer| peer.sent).unwrap_or_default();
            sent.retain(|(at, _)| *at > posted_at);
            if self.known_urls.len() < MAX_KNOWN_URLS {
                self.known_urls.insert(url_of(&holder).into());
            }
            self.peers.insert(holder, Peer { status, posted_at, sent });
        }
        self.peers
            .extend(before.into_iter().filter(|(holder, _)| now < self.settled_at || *holder == self.me));
        self.renewed_at = asked_at;
        self.spent.clear();
    }

    /// Brings this relay's own rooms up to date. Its load stays as old as the others', or it would count twice.
    pub fn refresh_own(&mut self, status: RelayStatus) {
        if let Some(own) = self.peers.get_mut(&self.me) {
            own.status = RelayStatus { load: own.status.load, ..status };
        }
    }

    /// False after a pause, in which another relay may have taken this one's names.
    pub fn are_leases_sure(&self) -> bool {
        self.renewed_at.elapsed() < LEASE
    }

    pub fn has_served(&self, origin: &str) -> bool {
        self.known_urls.iter().any(|url| url.strip_prefix(origin).is_some_and(|path| path.starts_with('/')))
    }

    pub fn status(&self, holder: &str) -> Option<&RelayStatus> {
        self.peers.get(holder).map(|peer| &peer.status)
    }

    fn younger_than(&self, age: Duration) -> impl Iterator<Item = (&RelayId, &RelayStatus)> + Clone {
        let peers = self
            .peers
            .iter()
            .filter(move |(holder, peer)| **holder == self.me || peer.posted_at.elapsed() < age);
        peers.map(|(holder, peer)| (holder, &peer.status))
    }

    /// Those whose lease is running.
    pub fn live(&self) -> impl Iterator<Item = (&RelayId, &RelayStatus)> + Clone {
        self.younger_than(LEASE)
    }

    /// One that has restarted counts once, though the lease of its last run may not have ended.
    pub fn count_live(&self) -> usize {
        BTreeSet::from_iter(self.live().map(|(holder, _)| url_of(holder))).len()
    }

    /// Those that can be sent a room or a quick match.
    pub fn fresh(&self) -> impl Iterator<Item = (&RelayId, &RelayStatus)> + Clone {
        self.younger_than(if self.trouble.is_some() { Duration::ZERO } else { FRESH_FOR })
    }

    /// Those that are not known to be gone.
    pub fn presumed(&self) -> impl Iterator<Item = (&RelayId, &RelayStatus)> + Clone {
        let is_in_doubt = self.trouble.is_some() || Instant::now() < self.settled_at;
        self.younger_than(if is_in_doubt { Duration::MAX } else { LEASE })
    }

    /// The other relays that a page could turn to. Each relay's list begins after itself, which spreads the pages.
    pub fn others(&self) -> Vec<&RelayId> {
        let open = self.presumed().filter(|(holder, status)| **holder != self.me && status.takes_clients);
        let mut others: Vec<_> = open.map(|(holder, _)| holder).collect();
        others.sort_by_key(|holder| **holder < self.me);
        others
    }

    /// Of equals, this one, which saves the page a hop.
    pub fn least_loaded(&self, game: &str, rules: u32) -> Option<RelayId> {
        let able = self.fresh().filter(|(_, status)| status.takes_rooms && status.offers(game, rules));
        let rank = |&(holder, status): &(&RelayId, &RelayStatus)| {
            (status.games[game].is_crowded, self.peers[holder].share_in_use().to_bits(), *holder != self.me)
        };
        able.min_by_key(rank).map(|(holder, _)| holder.clone())
    }

    /// Those that a quick match must keep away from.
    pub fn shunned(&self, game: &str, rules: u32, unreachable: Option<&RelayId>) -> Vec<RelayId> {
        let able = self.fresh().filter(|(_, status)| status.takes_clients && status.offers(game, rules));
        let able: BTreeSet<_> =
            able.map(|(holder, _)| holder).filter(|holder| Some(*holder) != unreachable).collect();
        self.peers.keys().filter(|holder| !able.contains(holder)).cloned().collect()
    }

    /// Counts a new room against its relay until that relay's bulletin can, so that a rush is spread.
    pub fn count_sent(&mut self, holder: &str, weight: usize) {
        if let Some(peer) = self.peers.get_mut(holder).filter(|_| self.trouble.is_none()) {
            peer.sent.push((Instant::now(), weight));
        }
    }

    /// Or everyone in a rush would ask again for each room that it has filled since the last bulletins.
    pub fn count_spent(&mut self, refused: &[LeaseRequest]) {
        self.spent.extend(refused.iter().filter_map(|it| Some((it.name.clone(), it.slots.as_ref()?.end))));
    }

    pub fn is_spent(&self, wish: &LeaseRequest) -> bool {
        let ends = self.spent.get(&wish.name).zip(wish.slots.as_ref());
        self.trouble.is_none() && ends.is_some_and(|(end, slots)| *end == slots.end)
    }

    /// The numbers that no public room has, counting up from `first`.
    pub fn unused_numbers(&self, game: &str, first: u32) -> impl Iterator<Item = u32> + use<> {
        let rooms = self.presumed().flat_map(|(_, status)| status.rooms(game));
        let used: BTreeSet<_> = rooms.filter_map(|(name, _)| public_number(name)).collect();
        (first..).filter(move |number| !used.contains(number))
    }

    /// Those with at least so many `free` seats. The liveliest first, so that people meet.
    pub fn public_rooms(&self, game: &str, free: u32) -> Vec<(&RelayId, &String, &RoomSummary)> {
        let all = self
            .fresh()
            .flat_map(|(holder, status)| status.rooms(game).map(move |(name, room)| (holder, name, room)));
        let mut rooms: Vec<_> = all.filter(|(_, name, room)| room.free >= free && is_public(name)).collect();
        rooms.sort_by_key(|(_, name, room)| std::cmp::Reverse((room.lively, *name)));
        rooms
    }

    /// By game and name.
    pub fn list(&self) -> Vec<Listing> {
        let mut listed = BTreeMap::new();
        for (holder, status) in self.live() {
            for (game, offer) in &status.games {
                for (name, room) in offer.rooms.iter().filter(|(name, _)| !is_private(name)) {
                    listed.insert((game, name), (holder, room, status.takes_clients && room.free > 0));
                }
            }
        }
        let listing = |((game, name), (holder, room, has_place)): (
            (&String, &String),
            (&RelayId, &RoomSummary, bool),
        )| {
            let (&RoomSummary { players, seats, spectators, .. }, public) = (room, is_public(name));
            let (game, room, relay) = (game.clone(), name.clone(), url_of(holder).into());
            Listing { game, room, public, inviting: public && has_place, players, seats, spectators, relay }
        };
        listed.into_iter().map(listing).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;
    use warpback_core::driver::PROTOCOL;

    /// Each relay is its name, the seconds since it posted, its load, its capacity and its rules.
    fn view(relays: &[(&str, u64, usize, usize, u32)]) -> ClusterState {
        let post = |&(name, age, load, capacity, rules): &(&str, _, _, _, _)| {
            let games =
                json!({ "tag": { "rules": rules, "rooms": { name: [1, 8, 0, 1, 1, 7] }, "later": 1 } });
            let status = json!({ "protocol": PROTOCOL, "load": load, "capacity": capacity, "takes_rooms": true, "games": games });
            (format!("1 http://{name}/"), LEASE - Duration::from_secs(age), status.to_string().into_bytes())
        };
        let mut view = ClusterState::new("1 http://me/".into());
        view.apply_heartbeat(
            HeartbeatReply { was_known: true, lost: Vec::new(), statuses: relays.iter().map(post).collect() },
            Instant::now(),
        );
        view
    }

    #[tokio::test(start_paused = true)]
    async fn rooms_go_to_the_least_loaded_share_among_fresh_relays_with_the_same_rules() {
        let mut view = view(&[
            ("me", 0, 2, 100, 1),
            ("big", 0, 2, 200, 1),
            ("newer", 0, 0, 100, 2),
            ("silent", 3, 0, 100, 1),
        ]);
        let chosen = [(); 6].map(|()| {
            let holder = view.least_loaded("tag", 1).unwrap();
            view.count_sent(&holder, 1);
            holder[9..].replace('/', "")
        });
        assert_eq!(chosen, ["big", "big", "me", "big", "big", "me"]);
        assert_eq!(
            [view.least_loaded("tag", 2), view.least_loaded("four", 1)],
            [Some("1 http://newer/".into()), None]
        );
    }

    #[tokio::test(start_paused = true)]
    async fn a_refused_room_is_passed_over_until_it_has_a_new_place_or_the_next_beat() {
        let mut view = view(&[("public-1", 0, 0, 1, 1), ("public-3", 0, 0, 1, 1)]);
        assert_eq!(Vec::from_iter(view.unused_numbers("tag", 1).take(3)), [2, 4, 5]);
        let wish = |slots| LeaseRequest { name: "public-1".into(), relay: None, slots: Some(slots) };
        view.count_spent(&[wish(1..8)]);
        assert_eq!([1..8, 5..8, 8..9].map(|slots| view.is_spent(&wish(slots))), [true, true, false]);
        view.apply_heartbeat(
            HeartbeatReply { was_known: true, lost: Vec::new(), statuses: Vec::new() },
            Instant::now(),
        );
        assert!(!view.is_spent(&wish(1..8)));
    }

    #[tokio::test(start_paused = true)]
    async fn a_relay_that_has_restarted_counts_once() {
        let mut view = view(&[("me", 0, 0, 1, 1), ("other", 0, 0, 1, 1)]);
        let status = serde_json::to_vec(&RelayStatus::default()).unwrap();
        let statuses = vec![("2 http://other/".into(), LEASE, status)];
        view.apply_heartbeat(HeartbeatReply { was_known: true, lost: Vec::new(), statuses }, Instant::now());
        assert_eq!((view.live().count(), view.count_live()), (3, 2));
    }

    #[tokio::test(start_paused = true)]
    async fn a_silent_relay_leaves_the_list_but_is_presumed_while_the_registry_is_in_doubt() {
        let mut view = view(&[("me", 0, 0, 1, 1), ("other", 0, 0, 1, 1)]);
        let emptied = || HeartbeatReply {
            was_known: false,
            lost: Vec::new(),
            statuses: vec![("2 x".into(), LEASE, b"{".into())],
        };
        let counts =
            |view: &ClusterState| (view.list().len(), view.presumed().count(), view.are_leases_sure());
        assert_eq!(counts(&view), (2, 2, true));
        tokio::time::advance(LEASE).await;
        assert_eq!(counts(&view), (1, 1, false));
        view.trouble = Some(String::new());
        assert_eq!(counts(&view), (1, 2, false));
        view.apply_heartbeat(emptied(), Instant::now());
        assert_eq!(counts(&view), (1, 2, true));
        tokio::time::advance(SETTLING).await;
        assert!(
            counts(&view) == (1, 1, true)
                && view.has_served("http://other")
                && !view.has_served("http://othe")
        );
    }
}
