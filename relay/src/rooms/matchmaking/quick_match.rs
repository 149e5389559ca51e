//! Quick match chooses the public room with the most active players among those that have a free seat. If there is
//! none, it opens the public room with the lowest unused number.
//!
//! The relays' statuses may be 2 s old, so a choice is not final until the registry has reserved a seat for it.
//!
//! `RoomEntry::summary` in `rooms/table.rs` decides how many free seats a room offers, from the core's `Occupancy`. If
//! the room turns out to be full or closed to newcomers when the visitor arrives, its task sends them back here.

use super::search::Search;
use crate::{
    cluster::{ClusterState, Grant, LeaseRequest, Referral, RegistryAway, RelayId, lease_name},
    room_names::{is_public, public_name},
    rooms::faults::NOBODY_THERE,
};
use std::ops::Range;
use warpback_core::driver::Fault;

/// How many rooms are offered to the registry in each try. A crowd can fill many rooms between two heartbeats.
const TRIES: [usize; 5] = [8, 32, 128, 512, 2048];

/// A public room that the visitor could be sent to, which may not be open yet.
struct Candidate {
    room: String,
    relay: RelayId,
    slots: Range<u64>,
}

impl Candidate {
    fn lease_request(&self, game: &str) -> LeaseRequest {
        LeaseRequest {
            name: lease_name(game, &self.room),
            relay: Some(self.relay.clone()),
            slots: Some(self.slots.clone()),
        }
    }
}

/// Returns the chosen room's relay and name.
pub async fn quick_match(search: &Search<'_>) -> Result<(RelayId, String), Fault> {
    let game = search.game;
    for count in TRIES {
        let (excluded, mut candidates) = {
            let state = search.relay.cluster_state();
            let excluded = state.excluded(game.name, game.rules, search.unreachable_relay(&state));
            let candidates: Vec<_> = candidates(search, &state, &excluded).take(count).collect();
            (excluded, candidates)
        };
        // A spectator takes no seat, so nothing needs to be reserved.
        if search.request.join.spectate {
            return candidates.into_iter().next().map(|best| (best.relay, best.room)).ok_or(NOBODY_THERE);
        }
        let Some(grant) = reserve(search, &candidates, &excluded).await else { continue };
        let Candidate { room, relay, .. } = candidates.swap_remove(grant.index);
        // A world's room belongs where its data is, whoever has the lease.
        let holder = if search.world_folders.contains_key(&room) { relay } else { grant.holder };
        let mut state = search.relay.cluster.state();
        if state.status(&holder).is_some_and(|status| !status.has_room(game.name, &room)) {
            state.count_new_room(&holder, search.new_room_load());
        }
        return Ok((holder, room));
    }
    Err(search.no_relay_fault())
}

/// Reserves a seat in the first of the candidates that still has one.
async fn reserve(search: &Search<'_>, candidates: &[Candidate], excluded: &[RelayId]) -> Option<Grant> {
    let cluster = &search.relay.cluster;
    let requests: Vec<_> =
        candidates.iter().map(|candidate| candidate.lease_request(search.game.name)).collect();
    match cluster.claim(&requests, excluded).await {
        Ok(grant) => {
            // A page that could not reach a relay is refused rooms there which others can still have.
            if !matches!(search.request.referral, Referral::Bounced(_)) {
                let refused = grant.as_ref().map_or(requests.len(), |grant| grant.index);
                cluster.state().note_refused(&requests[..refused]);
            }
            grant
        }
        // The registry has only just failed. The next try knows that, and lists this relay's rooms alone.
        Err(RegistryAway) if candidates.iter().any(|candidate| candidate.relay != cluster.me) => None,
        Err(RegistryAway) => cluster.claim_offline(&requests).await,
    }
}

/// Lists the rooms to try, best first: those that are open, and then those that could be opened.
fn candidates(
    search: &Search,
    state: &ClusterState,
    excluded: &[RelayId],
) -> impl Iterator<Item = Candidate> {
    let is_spectator = search.request.join.spectate;
    let seats_needed = if is_spectator { 0 } else { 1 };
    let open = state
        .public_rooms(search.game.name, seats_needed)
        .into_iter()
        .filter(|(relay, ..)| !excluded.contains(relay))
        .map(|(relay, name, room)| Candidate {
            room: name.clone(),
            relay: relay.clone(),
            slots: room.slots(),
        });
    let opener = if is_spectator { None } else { search.choose_relay(state, false) };
    let unopened = opener.into_iter().flat_map(|opener| unopened(search, state, excluded, opener));
    open.chain(unopened).filter(move |candidate| {
        is_spectator || !state.was_refused(&candidate.lease_request(search.game.name))
    })
}

/// Lists public rooms that are not open, without end. Each would open on `opener`, unless it is a stored world.
fn unopened(
    search: &Search,
    state: &ClusterState,
    excluded: &[RelayId],
    opener: RelayId,
) -> impl Iterator<Item = Candidate> {
    let game = search.game;
    // While the registry is away, the usual numbers could clash with another relay's. So only the stored worlds and
    // this relay's own range of numbers are used.
    let is_offline = state.registry_error.is_some();
    let stored_worlds = search.world_folders.keys().filter(move |name| {
        is_offline
            && is_public(name)
            && !state.presumed_up().any(|(_, status)| status.has_room(game.name, name))
    });
    let first_number = if is_offline { search.relay.cluster.first_offline_number } else { 1 };
    let numbered = state.unused_numbers(game.name, first_number).map(public_name);

    let relay_with_folder = move |folder_id: &String| {
        let found = state.fresh().find(|(relay, status)| {
            status.folder_id == *folder_id
                && status.takes_rooms
                && status.offers(game.name, game.rules)
                && !excluded.contains(relay)
        });
        found.map(|(relay, _)| relay.clone())
    };
    stored_worlds.cloned().chain(numbered).filter_map(move |room| {
        let relay = match search.world_folders.get(&room) {
            Some(folder_id) => relay_with_folder(folder_id)?,
            None => opener.clone(),
        };
        Some(Candidate { room, relay, slots: 0..game.seats.grant(None).into() })
    })
}
