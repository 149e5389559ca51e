//! Finds the relay that has a given room, or chooses the relay that is to open it.

use crate::{
    cluster::{
        ClusterState, Grant, LeaseRequest, Referral, RegistryAway, RelayId, instance_of, lease_name,
        room_load,
    },
    games::GameEntry,
    identity::EXPIRED,
    limits::{
        Peer,
        guesses::{GUESSING, Guesses},
        shares::TOO_MANY_ROOMS,
    },
    room_names::{is_private, is_public, public_number},
    rooms::{
        faults::{NO_SUCH_CODE, NOBODY_THERE, RESTARTING},
        local_relay::LocalRelay,
    },
    storage::worlds::UNUSABLE,
};
use std::collections::BTreeMap;
use tokio::time::sleep_until;
use warpback_core::driver::{CloseCode, Fault, JoinRequest};

const WORLD_AWAY: Fault = Fault(CloseCode::Away, "this world is away: the relay that keeps it is down");
const NO_NEW_WORLD: Fault = Fault(CloseCode::Away, "this world may be on another relay, and Redis is away");
const OTHER_RULES: Fault =
    Fault(CloseCode::Versions, "that room is on a relay that was built from other rules");

/// What one visitor asks of matchmaking.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    /// An index into the host's games.
    pub game: usize,
    pub join: &'a JoinRequest,
    pub referral: &'a Referral,
    pub peer: &'a Peer,
    /// Whether their ticket has expired, so that they may only go back to a room that is open.
    pub only_returns: bool,
}

/// One visitor's search for a room.
pub struct Search<'a> {
    pub relay: &'a LocalRelay,
    pub game: &'a GameEntry,
    pub request: Request<'a>,
    /// The id of the data folder that holds each public world, and the world that is asked for, by the world's name.
    pub world_folders: BTreeMap<String, String>,
}

impl<'a> Search<'a> {
    pub async fn new(relay: &'a LocalRelay, request: Request<'a>) -> Result<Self, Fault> {
        let game = &relay.games[request.game];
        let world_folders =
            world_folders(relay, game, request.join.room.as_deref().unwrap_or_default()).await?;
        Ok(Self { relay, game, request, world_folders })
    }

    /// Finds the relay of a public room that the visitor was invited or matched to. If the room has closed, this gives
    /// `None` and they get a quick match, because otherwise anyone could open any number of public rooms.
    pub async fn find_public(&self, room: &str) -> Option<RelayId> {
        let holder = self.find_holder(room).await.ok()??;
        let exists = holder != *self.me()
            || self.is_open_here(room)
            || self.world_folders.contains_key(room)
            || matches!(self.request.referral, Referral::Matched(_))
            || self.is_put_away(room).await
            // It may have been taken out of the depot just now.
            || self.is_open_here(room);
        (exists && self.has_same_rules(&holder)).then_some(holder)
    }

    /// Finds the relay of a named or private room. If there is no such room, it assigns the name to a relay.
    pub async fn find_named(&self, room: &str, code_guesses: &Guesses) -> Result<RelayId, Fault> {
        let found = self.find_holder(room).await;
        let is_put_away = self.is_put_away(room).await;
        if is_private(room) {
            let is_known_here =
                self.world_folders.contains_key(room) || is_put_away || self.is_open_here(room);
            let is_elsewhere = matches!(&found, Ok(Some(holder)) if holder != self.me());
            code_guesses.count(self.request.peer, is_known_here || is_elsewhere).map_err(|_| GUESSING)?;
        }
        let holder = match found? {
            Some(holder) => holder,
            None if is_put_away => self.assign(room).await?,
            None if self.request.only_returns => return Err(EXPIRED),
            None if is_private(room) && !self.request.join.opens_private => return Err(NO_SUCH_CODE),
            None if self.request.join.spectate && !is_private(room) => return Err(NOBODY_THERE),
            None => self.assign(room).await?,
        };
        if self.has_same_rules(&holder) { Ok(holder) } else { Err(OTHER_RULES) }
    }

    /// Leases a new room's name to a relay. If another visitor got there first, it returns the relay that they chose.
    async fn assign(&self, room: &str) -> Result<RelayId, Fault> {
        let cluster = &self.relay.cluster;
        // Redis may have lost its copy of a room that is parked here.
        let was_assigned_here =
            *self.request.referral == Referral::Assigned || self.relay.is_parked(self.request.game, room);
        let chosen = self.choose_relay(&self.relay.cluster_state(), was_assigned_here);
        let chosen = chosen.ok_or(self.no_relay_fault())?;
        cluster.state().count_new_room(&chosen, self.new_room_load());
        let request =
            LeaseRequest { name: lease_name(self.game.name, room), relay: Some(chosen), slots: None };
        match cluster.claim(&[request], &[]).await {
            Ok(Some(grant)) => Ok(grant.holder),
            Ok(None) | Err(RegistryAway) => Ok(self.me().clone()),
        }
    }

    /// Finds the relay that has a room, or is about to open it.
    async fn find_holder(&self, room: &str) -> Result<Option<RelayId>, Fault> {
        if let Some(folder_id) = self.world_folders.get(room) {
            return self.find_world_holder(room, folder_id).map(Some);
        }
        let (cluster, me) = (&self.relay.cluster, self.me());
        let is_open_here = self.is_open_here(room);
        if is_open_here && cluster.state().are_leases_sure() {
            return Ok(Some(me.clone()));
        }
        let request = LeaseRequest {
            name: lease_name(self.game.name, room),
            relay: is_open_here.then(|| me.clone()),
            slots: None,
        };
        Ok(match cluster.claim(&[request], &[]).await {
            // The room was assigned here, but this relay can no longer open it.
            Ok(Some(Grant { holder, .. }))
                if holder == *me && !is_open_here && !self.relay.table.takes_rooms() =>
            {
                cluster.release(self.game.name, room).await;
                None
            }
            Ok(Some(Grant { holder, .. })) => Some(holder),
            _ if is_open_here => Some(me.clone()),
            // Without the registry, two relays could send a page back and forth for ever.
            Err(RegistryAway) if self.was_redirected() => None,
            // The registry is away, or has lost a lease that its holder has yet to renew. The last statuses must do.
            reply => {
                let state = cluster.state();
                let mut listing = state
                    .presumed_up()
                    .filter(|(relay, status)| *relay != me && status.has_room(self.game.name, room));
                listing
                    .find(|(_, status)| reply.is_err() || !status.is_draining)
                    .map(|(relay, _)| relay.clone())
            }
        })
    }

    /// Finds the relay that is running on a world's data folder. A relay that is draining counts only if the world is open there.
    fn find_world_holder(&self, room: &str, folder_id: &str) -> Result<RelayId, Fault> {
        let cluster = &self.relay.cluster;
        if folder_id == cluster.folder_id && (self.is_open_here(room) || !self.relay.table.is_draining()) {
            return Ok(self.me().clone());
        }
        let state = cluster.state();
        if self.was_redirected() && state.registry_error.is_some() {
            return Err(WORLD_AWAY);
        }
        let holder = state.presumed_up().find(|(relay, status)| {
            *relay != self.me()
                && status.folder_id == folder_id
                && (!status.is_draining || status.has_room(self.game.name, room))
        });
        holder.map(|(relay, _)| relay.clone()).ok_or(WORLD_AWAY)
    }

    /// Whether a new world may be created here. In a cluster, that is only once every relay has had time to post its
    /// worlds, and none has one of that name.
    pub async fn may_create_world(&self, room: &str) -> Result<bool, Fault> {
        let cluster = &self.relay.cluster;
        if public_number(room).is_some_and(|number| number >= cluster.first_offline_number) {
            return Ok(true);
        }
        let settled_at = cluster.state().settled_at;
        sleep_until(settled_at).await;
        match self.relay.sync_records().await {
            Ok(()) => {}
            Err(_) if !cluster.is_registry_away() => return Err(UNUSABLE),
            Err(_) if is_public(room) => return Ok(false),
            Err(_) => return Err(NO_NEW_WORLD),
        }
        if let Some(until) = self.relay.records.may_be_moving_until(self.game.name, room).await {
            sleep_until(until).await;
            return Ok(false);
        }
        let folders = world_folders(self.relay, self.game, room).await?;
        Ok(folders.get(room).is_none_or(|folder_id| *folder_id == cluster.folder_id))
    }

    /// Chooses the relay for a new room, which is the least loaded one. But this relay keeps the room if another has
    /// assigned it here, or if the page could not reach the relay that was chosen before.
    pub fn choose_relay(&self, state: &ClusterState, was_assigned_here: bool) -> Option<RelayId> {
        let takes_rooms = state.status(self.me()).is_some_and(|own| own.takes_rooms);
        if takes_rooms && (was_assigned_here || self.unreachable_relay(state).is_some()) {
            Some(self.me().clone())
        } else {
            state.least_loaded(self.game.name, self.game.rules)
        }
    }

    /// Returns the relay that this page could not reach, if the registry says that it is up.
    pub fn unreachable_relay<'s>(&self, state: &'s ClusterState) -> Option<&'s RelayId> {
        let Referral::Bounced(instance) = self.request.referral else { return None };
        state
            .fresh()
            .map(|(relay, _)| relay)
            .find(|relay| instance_of(relay) == instance && *relay != self.me())
    }

    /// Returns the reason to give when no relay can open a room.
    pub fn no_relay_fault(&self) -> Fault {
        if self.relay.table.is_draining() { RESTARTING } else { TOO_MANY_ROOMS }
    }

    pub fn new_room_load(&self) -> usize {
        room_load(self.game.seats.grant(self.request.join.seats).into())
    }

    fn me(&self) -> &RelayId {
        &self.relay.cluster.me
    }

    fn is_open_here(&self, room: &str) -> bool {
        self.relay.table.is_open(self.request.game, room)
    }

    async fn is_put_away(&self, room: &str) -> bool {
        self.relay.is_put_away(self.request.game, room).await
    }

    /// Whether the page has already followed a redirect in this search.
    fn was_redirected(&self) -> bool {
        matches!(self.request.referral, Referral::Assigned | Referral::Bounced(_) | Referral::Matched(_))
    }

    /// A relay of which nothing is known yet is taken to have the same rules.
    fn has_same_rules(&self, relay: &RelayId) -> bool {
        relay == self.me()
            || self
                .relay
                .cluster
                .state()
                .status(relay)
                .is_none_or(|status| status.offers(self.game.name, self.game.rules))
    }
}

/// Looks up the world of this name and the game's public worlds. Returns the id of each one's data folder, by its name.
pub async fn world_folders(
    relay: &LocalRelay,
    game: &GameEntry,
    room: &str,
) -> Result<BTreeMap<String, String>, Fault> {
    if !game.has_worlds {
        return Ok(BTreeMap::new());
    }
    let (locations, game, room) = (relay.storage.world_locations.clone(), game.name, room.to_owned());
    let found =
        tokio::task::spawn_blocking(move || locations.find(game, &room)).await.map_err(|_| RESTARTING)?;
    found.map_err(|error| {
        tracing::error!(game, "cannot look for a world: {error}");
        UNUSABLE
    })
}
