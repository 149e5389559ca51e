//! Makes a new room: it prepares the level, and loads or creates the persistent world.

use super::context::RoomContext;
use crate::{
    room_names::{is_private, is_public},
    rooms::{faults::RESTARTING, table::RoomKey},
    storage::worlds::OpenWorld,
};
use std::panic::resume_unwind;
use warpback_core::{
    Game, Level, Setup,
    driver::{Fault, Room, TextCleaner},
};

/// A new room's name, and the options that its first visitor chose.
pub struct Opening {
    pub key: RoomKey,
    pub seats: u16,
    pub turn_seconds: Option<u8>,
    pub level: Option<Level>,
}

impl Opening {
    /// Returns the room and, in a game whose worlds persist, its stored world. It panics if the game's rules do.
    pub async fn open<G: Game>(self, context: &RoomContext) -> Result<(Room<G>, Option<OpenWorld>), Fault> {
        let name = &self.key.name;
        let level = match (self.level, &context.relay.games[self.key.game].levels) {
            (None, Some(levels)) => {
                let spec =
                    if is_public(name) { levels.pick(context.new_seed()) } else { levels.listed[0].clone() };
                Some(levels.prepare(spec).await?)
            }
            (chosen, _) => chosen,
        };
        let setup = Setup::new(self.seats, context.new_seed()).on(level);
        let room = Room::new(name, &setup, TextCleaner::NATIVE, 0.0);
        let (mut room, world) = if G::LASTS { open_world(room, name, context).await? } else { (room, None) };
        if let Some(seconds) = self.turn_seconds {
            room.set_turn_seconds(seconds);
        }
        if is_private(name) {
            room.make_private();
        }
        Ok((room, world))
    }
}

async fn open_world<G: Game>(
    mut room: Room<G>,
    name: &str,
    context: &RoomContext,
) -> Result<(Room<G>, Option<OpenWorld>), Fault> {
    let (worlds, name) = (context.relay.storage.worlds.clone(), name.to_owned());
    let loading =
        tokio::task::spawn_blocking(move || worlds.open(&name, &mut room).map(|world| (room, world)));
    let (room, world) = match loading.await {
        Ok(loaded) => loaded?,
        Err(failure) if failure.is_panic() => resume_unwind(failure.into_panic()),
        Err(_) => return Err(RESTARTING),
    };
    // The other relays must learn of a new world before anyone builds in it.
    context.relay.sync_records().await.ok();
    Ok((room, Some(world)))
}
