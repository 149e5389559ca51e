//! Opens rooms that no visitor has asked for yet: those that this relay had when it stopped, those that another is
//! moving to it, and those that a site makes.

use super::{
    faults::RESTARTING,
    router::Router,
    table::RoomKey,
    task::{Choices, Opening, Origin, SiteRoom},
};
use crate::{cluster::HEARTBEAT_INTERVAL, storage::rooms::KeptRoom};
use std::sync::Arc;
use tokio::sync::oneshot;
use warpback_core::driver::Fault;

impl Router {
    /// Goes on with the rooms from the data folder. Of two that have one name, the first is taken.
    pub fn resume(self: &Arc<Self>, rooms: Vec<KeptRoom>) {
        if !rooms.is_empty() {
            tracing::info!(rooms = rooms.len(), "resuming the rooms that were open");
        }
        for room in rooms {
            let (game, name, lineage) =
                (room.label.game.clone(), room.label.name.clone(), room.label.lineage);
            if !self.open_unasked(&game, name, Origin::Stored(Box::new(room))) {
                self.relay.storage.writer.pending().rooms.delete(lineage);
            }
        }
    }

    /// Looks after the depot for ever. A room that is moved here is opened by its first visitor, or else by this. And the
    /// parked rooms are deposited again whenever Redis may have lost them.
    pub async fn keep_tending_depot(self: &Arc<Self>) {
        let relay = &self.relay;
        while relay.cluster.uses_redis() {
            for (game, name) in relay.cluster.inheritance().await {
                if relay.table.takes_rooms() {
                    self.open_unasked(&game, name, Origin::Put);
                }
            }
            if relay.cluster.take_lost_deposits() {
                let parked = relay.storage.writer.pending().parked.all();
                for room in parked {
                    relay.cluster.deposit(&room, None).await.ok();
                }
            }
            tokio::time::sleep(HEARTBEAT_INTERVAL).await;
        }
        std::future::pending().await
    }

    /// Makes a room for a site, and waits until it is stored. Returns false if it is open already.
    pub async fn make_site_room(self: &Arc<Self>, key: RoomKey, site_room: SiteRoom) -> Result<bool, Fault> {
        let Some(inbox) = self.relay.table.add(key.clone(), site_room.seats, None) else {
            return Ok(false);
        };
        let (sender, opened) = oneshot::channel();
        let mut opening = Opening::new(key, site_room.seats, Origin::PutOrNew, Choices::of_site(site_room));
        opening.on_opened = Some(sender);
        self.spawn_room(opening, inbox);
        opened.await.unwrap_or(Err(RESTARTING))?;
        self.relay.storage.writer.flush().await;
        Ok(true)
    }

    /// Returns false if this relay lacks the game, or the room is open already.
    fn open_unasked(self: &Arc<Self>, game: &str, name: String, origin: Origin) -> bool {
        let Some(game) = self.relay.find_game(game) else { return false };
        let (key, seats) = (RoomKey { game, name }, self.relay.games[game].seats.usual());
        let opener = if let Origin::Stored(room) = &origin { room.label.opener } else { None };
        let Some(inbox) = self.relay.table.add(key.clone(), seats, opener) else { return false };
        self.spawn_room(Opening::new(key, seats, origin, Choices::nobodys()), inbox);
        true
    }
}
