//! This relay as a member of its cluster: what it tells the others of its rooms, and how it gives way to theirs.

use super::{
    doubts::Doubts,
    lapsed::LapsedRuns,
    orders::Order,
    table::{MAX_SEATS_IN_NAMED_ROOMS, RoomKey, RoomTable},
};
use crate::{
    cluster::{
        Cluster, ClusterState, GameStatus, LocalRooms, RecordSync, RelayId, RelayStatus, SETTLING, room_load,
    },
    games::GameEntry,
    limits::{Policy, shares::unreserved_rooms, strain::Strain},
    room_names::{for_log, is_private, is_public},
    storage::{Storage, rooms::Label},
    system::Live,
};
use std::{
    sync::{Arc, MutexGuard},
    time::Duration,
};
use warpback_core::driver::{Occupancy, PROTOCOL};

const DRAIN_POLL: Duration = Duration::from_millis(100);

pub struct LocalRelay {
    pub games: Arc<[GameEntry]>,
    pub table: RoomTable,
    pub storage: Storage,
    pub cluster: Arc<Cluster>,
    pub records: RecordSync,
    pub doubts: Doubts,
    pub lapsed_runs: LapsedRuns,
    pub policy: Live<Policy>,
}

impl LocalRelay {
    pub fn new(
        games: Arc<[GameEntry]>,
        storage: Storage,
        cluster: Arc<Cluster>,
        policy: Live<Policy>,
    ) -> Self {
        let records = RecordSync::new(cluster.clone(), games.clone(), storage.clone());
        Self {
            table: RoomTable::new(games.clone(), policy.clone()),
            games,
            storage,
            cluster,
            records,
            doubts: Doubts::default(),
            lapsed_runs: LapsedRuns::default(),
            policy,
        }
    }

    /// Returns a game's index.
    pub fn find_game(&self, name: &str) -> Option<usize> {
        self.games.iter().position(|game| game.name == name)
    }

    /// Whether a room is open here, in a game that this relay may not have.
    pub fn has_open_room(&self, game: &str, room: &str) -> bool {
        self.find_game(game).is_some_and(|game| self.table.is_open(game, room))
    }

    /// Locks the cluster's state, with this relay's own rooms as they are now and not as of the last heartbeat.
    pub fn cluster_state(&self) -> MutexGuard<'_, ClusterState> {
        let mut state = self.cluster.state();
        // A visitor who is being routed has a client's permit already, so for them this relay is never full.
        state.refresh_own(self.describe(usize::MAX));
        state
    }

    /// Exchanges leaderboards and lists of worlds with the cluster now.
    pub async fn sync_records(&self) -> anyhow::Result<()> {
        self.records.sync(|game, room| self.evict(game, room)).await
    }

    /// Exchanges them at intervals, for ever.
    pub async fn keep_syncing_records(&self) {
        self.records.keep_syncing(|game, room| self.evict(game, room)).await;
    }

    /// Opens no more rooms, and waits for those that can move to do so. A world stays with its data.
    pub async fn drain(&self) {
        self.table.start_draining();
        // Until the other relays have read this one's status, they go on sending visitors here.
        tokio::time::sleep(SETTLING).await;
        while self.has_rooms_to_move() {
            tokio::time::sleep(DRAIN_POLL).await;
        }
    }

    /// Chooses the relay to which a room is to move, and counts the room against it.
    pub fn choose_heir(&self, game: usize, room: Occupancy) -> Option<RelayId> {
        let mut state = self.cluster.state();
        let heir = state.heir(self.games[game].name, self.games[game].rules)?;
        state.count_new_room(&heir, room_load(room.seats) + room.players + room.spectators);
        Some(heir)
    }

    /// Whether a room that is not open is parked here, or is waiting in the cluster's depot.
    pub async fn is_put_away(&self, game: usize, name: &str) -> bool {
        let GameEntry { name: game_name, has_worlds, .. } = self.games[game];
        !has_worlds
            && !self.table.is_open(game, name)
            && (self.is_parked(game, name) || self.cluster.find_deposit(&[game_name], name).await.is_some())
    }

    pub fn is_parked(&self, game: usize, name: &str) -> bool {
        self.storage.writer.pending().parked.contains(self.games[game].name, name)
    }

    /// Ends a room at the host's word, whether it is open or parked.
    pub async fn end_room(&self, game: &str, name: &str) {
        let Some(index) = self.find_game(game) else { return };
        self.table.order(&RoomKey { game: index, name: name.into() }, Order::End);
        {
            let mut pending = self.storage.writer.pending();
            if let Some(parked) = pending.parked.take(game, name) {
                pending.rooms.delete(parked.label.lineage);
            }
        }
        self.cluster.withdraw(game, name).await;
    }

    fn has_rooms_to_move(&self) -> bool {
        let mut has_rooms = vec![false; self.games.len()];
        self.table.for_each(|key, _| has_rooms[key.game] = true);
        let state = self.cluster.state();
        let mut games = self.games.iter().zip(has_rooms);
        games.any(|(game, has_rooms)| {
            has_rooms && !game.has_worlds && state.heir(game.name, game.rules).is_some()
        })
    }

    /// Ends a room whose name another relay has. Its pages are redirected, and find the room there.
    fn evict(&self, game: &str, room: &str) {
        if let Some(index) = self.find_game(game)
            && self.table.end(&RoomKey { game: index, name: room.into() })
        {
            tracing::warn!(
                game,
                room = for_log(room),
                "another relay has this room, so its players are sent there"
            );
        }
    }

    /// Makes this relay's status. It counts as full once it has `client_limit` clients.
    fn describe(&self, client_limit: usize) -> RelayStatus {
        let mut games: Vec<_> = self
            .games
            .iter()
            .map(|game| GameStatus {
                rules: game.rules.version,
                fingerprint: game.rules.fingerprint,
                ..GameStatus::default()
            })
            .collect();
        let mut clients = 0;
        let mut rooms_load = 0;
        let mut all_named = 0;
        self.table.for_each(|key, entry| {
            if entry.is_ending() {
                return;
            }
            games[key.game].rooms.insert(key.name.clone(), entry.summary());
            games[key.game].openers.push(entry.opener);
            if !entry.options.is_empty() && !is_private(&key.name) {
                games[key.game].options.insert(key.name.clone(), entry.options.clone());
            }
            all_named += usize::from(!is_public(&key.name));
            clients += entry.status.clients;
            rooms_load += room_load(entry.status.occupancy.seats);
        });
        let can_store_a_world = !self.storage.world_locations.is_full() && !self.storage.writer.is_stuck();
        let is_strained =
            *self.table.strain.get() != Strain::None || all_named >= unreserved_rooms(&self.policy.get());
        for (game, status) in self.games.iter().zip(&mut games) {
            let named = status.rooms.iter().filter(|(name, _)| !is_public(name));
            let named_seats: usize = named.map(|(_, room)| room.seats as usize).sum();
            status.is_crowded = is_strained
                || named_seats >= MAX_SEATS_IN_NAMED_ROOMS
                || game.has_worlds && !can_store_a_world;
        }
        let is_draining = self.table.is_draining();
        let takes_clients = !is_draining && clients < client_limit;
        RelayStatus {
            folder_id: self.cluster.folder_id.clone(),
            protocol: PROTOCOL,
            load: clients + rooms_load,
            capacity: self.policy.get().max_clients,
            is_draining,
            takes_clients,
            takes_rooms: takes_clients && self.table.takes_rooms(),
            games: self.games.iter().map(|game| game.name.into()).zip(games).collect(),
        }
    }
}

impl LocalRooms for LocalRelay {
    fn status(&self) -> RelayStatus {
        self.describe(self.policy.get().max_clients)
    }

    fn lose_lease(&self, game: &str, room: &str) {
        // A world's room belongs where its data is, whoever has the lease.
        if self.find_game(game).is_some_and(|index| !self.games[index].has_worlds) {
            self.evict(game, room);
        }
    }

    fn doubtful_rooms(&self) -> Vec<Label> {
        self.doubts.open()
    }

    fn settle_doubt(&self, room: &Label, is_newest: bool) {
        if is_newest {
            self.doubts.remove(room.lineage);
        } else {
            self.doubts.mark_superseded(room.lineage);
            self.evict(&room.game, &room.name);
        }
    }
}
