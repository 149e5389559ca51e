//! Makes a new room: it prepares the level, and loads or creates the persistent world.

use super::{context::RoomContext, parking::Parked};
use crate::{
    room_names::{is_private, is_public},
    rooms::{faults::RESTARTING, table::RoomKey},
    storage::worlds::OpenWorld,
};
use std::panic::resume_unwind;
use tokio::time::Instant;
use warpback_core::{
    Game, Level, Setup,
    driver::{Fault, LevelSpec, PlayerId, Room, TextCleaner},
};

/// A new room's name, and the options that its first visitor chose.
pub struct Opening {
    pub key: RoomKey,
    pub seats: u16,
    pub turn_seconds: Option<u8>,
    pub level: Option<Level>,
    /// Who owns the room, if it is private.
    pub owner: Option<PlayerId>,
    /// The owner's key, if the room is a world that has to be created.
    pub world_key: String,
}

/// A room that is ready to run.
pub struct Opened<G: Game> {
    pub room: Room<G>,
    /// Its stored world, in a game whose worlds persist.
    pub world: Option<OpenWorld>,
    /// When its clock started.
    pub clock: Instant,
}

impl Opening {
    /// Opens the room for the first time, or again after it was `parked`. It panics if the game's rules do.
    pub async fn open<G: Game>(
        &mut self,
        parked: Option<Parked>,
        context: &RoomContext,
    ) -> Result<Opened<G>, Fault> {
        let level =
            self.prepare_level(parked.as_ref().and_then(|parked| parked.level.clone()), context).await?;
        let name = &self.key.name;
        let setup = Setup::new(self.seats, context.new_seed()).on(level);
        let now = parked.as_ref().map_or(0.0, |parked| parked.clock.elapsed().as_secs_f64() * 1000.0);
        let room = Room::new(name, &setup, TextCleaner::NATIVE, now);
        let (mut room, world) = if G::LASTS { self.open_world(room, context).await? } else { (room, None) };
        if let Some(seconds) = self.turn_seconds {
            room.set_turn_seconds(seconds);
        }
        if is_private(name) {
            room.make_private(self.owner);
        } else if is_public(name) {
            room.make_public();
        }
        let Some(Parked { session, clock, .. }) = parked else {
            return Ok(Opened { room, world, clock: Instant::now() });
        };
        room.resume_session(session);
        Ok(Opened { room, world, clock })
    }

    /// The first visitor's level is taken, so that a parked room does not keep it prepared.
    async fn prepare_level(
        &mut self,
        last: Option<LevelSpec>,
        context: &RoomContext,
    ) -> Result<Option<Level>, Fault> {
        let (chosen, levels) = (self.level.take(), &context.relay.games[self.key.game].levels);
        let (None, Some(levels)) = (&chosen, levels) else { return Ok(chosen) };
        let spec = match last {
            Some(spec) => spec,
            None if is_public(&self.key.name) => levels.pick(context.new_seed()),
            None => levels.listed[0].clone(),
        };
        levels.prepare(spec).await.map(Some)
    }

    async fn open_world<G: Game>(
        &self,
        mut room: Room<G>,
        context: &RoomContext,
    ) -> Result<(Room<G>, Option<OpenWorld>), Fault> {
        let (worlds, name, key) =
            (context.relay.storage.worlds.clone(), self.key.name.clone(), self.world_key.clone());
        let loading = tokio::task::spawn_blocking(move || {
            worlds.open(&name, &key, &mut room).map(|world| (room, world))
        });
        let (room, world) = match loading.await {
            Ok(loaded) => loaded?,
            Err(failure) if failure.is_panic() => resume_unwind(failure.into_panic()),
            Err(_) => return Err(RESTARTING),
        };
        // The other relays must learn of a new world before anyone builds in it.
        context.relay.sync_records().await.ok();
        Ok((room, Some(world)))
    }
}
