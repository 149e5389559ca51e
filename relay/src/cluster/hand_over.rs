//! Passes rooms between relays through the depot in Redis. A relay that is alone has no depot, and every room is its own.

use super::{
    membership::{Cluster, RegistryAway, lease_name},
    registry::{Deposit, RedisRegistry, Reply},
    relay_id::RelayId,
};
use crate::{
    storage::rooms::{KeptRoom, Label, Lineage, PARKING},
    system::unix_seconds,
};
use std::time::Duration;

impl Cluster {
    /// Puts a room into the depot, for `heir` or else for whichever relay is asked for it. Returns false if there is a
    /// newer copy.
    pub async fn deposit(&self, room: &KeptRoom, heir: Option<&RelayId>) -> Result<bool, RegistryAway> {
        let Label { game, name, lineage: Lineage { id, epoch }, saved_at, .. } = &room.label;
        let deposit = Deposit {
            name: &lease_name(game, name),
            id: *id,
            epoch: *epoch,
            bytes: &postcard::to_extend(&room.records, Vec::new()).expect("lists of bytes always encode"),
            heir: heir.map(String::as_str),
            lifetime: PARKING.saturating_sub(Duration::from_secs((unix_seconds() - saved_at).max(0) as u64)),
        };
        self.ask_redis(true, |depot| depot.deposit(&self.me, deposit)).await
    }

    /// Takes a room out of the depot, if it is there.
    pub async fn withdraw(&self, game: &str, name: &str) -> Option<KeptRoom> {
        let withdrawn = self.ask_redis(None, |depot| depot.withdraw(&self.me, &lease_name(game, name))).await;
        let (id, epoch, bytes) = withdrawn.ok()??;
        Some(KeptRoom {
            label: Label::new(game, name, Lineage { id, epoch }),
            records: postcard::from_bytes(&bytes).ok()?,
        })
    }

    /// Returns whether a room that this relay has kept is the newest copy.
    pub async fn reclaim(&self, label: &Label) -> Result<bool, RegistryAway> {
        self.ask_redis(true, |depot| self.reclaim_from(depot, label)).await
    }

    /// Does what [`reclaim`](Self::reclaim) does, while the registry still counts as away.
    pub(super) async fn reclaim_on_return(&self, label: &Label) -> anyhow::Result<bool> {
        let Some(depot) = &self.depot else { return Ok(true) };
        self.reclaim_from(depot, label).await
    }

    fn reclaim_from<'a>(
        &self,
        depot: &'a RedisRegistry,
        Label { game, name, lineage, .. }: &Label,
    ) -> Reply<'a, bool> {
        depot.reclaim(&self.me, &lease_name(game, name), lineage.id, lineage.epoch)
    }

    /// Returns the first of these games of which the depot has a room of this name.
    pub async fn find_deposit<'a>(&self, games: &[&'a str], name: &str) -> Option<&'a str> {
        let names: Vec<_> = games.iter().map(|game| lease_name(game, name)).collect();
        games.get(self.ask_redis(None, |depot| depot.find_deposit(&names)).await.ok()??).copied()
    }

    /// Lists the game and the name of each room that is waiting for this relay to go on with it.
    pub async fn inheritance(&self) -> Vec<(String, String)> {
        let leases =
            self.ask_redis(Vec::new(), |depot| depot.inheritance(&self.me)).await.unwrap_or_default();
        let rooms = leases.iter().filter_map(|lease| lease.strip_prefix("room ")?.split_once(' '));
        rooms.map(|(game, name)| (game.into(), name.into())).collect()
    }

    pub(super) async fn ask_redis<'a, T>(
        &'a self,
        when_alone: T,
        ask: impl FnOnce(&'a RedisRegistry) -> Reply<'a, T>,
    ) -> Result<T, RegistryAway> {
        let Some(depot) = &self.depot else { return Ok(when_alone) };
        if self.is_registry_away() {
            return Err(RegistryAway);
        }
        ask(depot).await.map_err(|error| {
            self.note_failure(&error);
            RegistryAway
        })
    }
}
