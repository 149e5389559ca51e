//! Opens rooms that no visitor has asked for yet: those that this relay had when it stopped, and those that another is
//! moving to it.

use super::{
    router::Router,
    table::RoomKey,
    task::{Choices, Opening, Origin},
};
use crate::{cluster::HEARTBEAT_INTERVAL, storage::rooms::KeptRoom};
use std::sync::Arc;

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

    /// Returns false if this relay lacks the game, or the room is open already.
    fn open_unasked(self: &Arc<Self>, game: &str, name: String, origin: Origin) -> bool {
        let Some(game) = self.relay.find_game(game) else { return false };
        let (key, seats) = (RoomKey { game, name }, self.relay.games[game].seats.usual());
        let Some(arrivals) = self.relay.table.add(key.clone(), seats) else { return false };
        self.spawn_room(Opening { key, seats, origin, choices: Choices::nobodys() }, arrivals);
        true
    }
}
