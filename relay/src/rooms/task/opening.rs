//! Opens a room: it resumes a stored one if there is one, and otherwise makes a new one with its level and its world.

use super::{
    clock::Clock,
    context::RoomContext,
    origin::{Choices, Origin},
    register::Register,
    replays::report_crash,
};
use crate::{
    cluster::RegistryAway,
    games::GameEntry,
    room_names::{for_log, is_private, is_public},
    rooms::{
        faults::{NO_SUCH_CODE, RESTARTING},
        table::RoomKey,
        visitor::Visitor,
    },
    storage::{
        rooms::{KeptRoom, Label, Lineage},
        worlds::{NewWorld, OpenWorld},
    },
};
use std::{
    net::IpAddr,
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
};
use tokio::{sync::oneshot, task::spawn_blocking};
use warpback_core::{
    Game, Level, Setup,
    driver::{Fault, NewMatch, Reopened, Room, RoomConfig, TextCleaner, surviving_options},
};

/// A panic is caught, but a stack overflow or a kill for memory is not. So a match is given up once this many relays in
/// a row have died while resuming it.
const MAX_FAILED_RESUMES: u32 = 3;

pub struct Opening {
    pub key: RoomKey,
    pub seats: u16,
    pub origin: Origin,
    pub choices: Choices,
    /// The visitor for whom the room is being enlarged.
    pub waiting: Option<Box<Visitor>>,
    /// Who has been in the room, if it is starting again. They can still be reported and banned.
    pub register: Register,
    /// Is told once the room has been made and its first record is pending.
    pub on_opened: Option<oneshot::Sender<Result<(), Fault>>>,
}

/// A room that is ready to run.
pub struct Opened<G: Game> {
    pub room: Room<G>,
    /// Its stored world, in a game whose worlds persist.
    pub world: Option<OpenWorld>,
    pub clock: Clock,
    pub label: Label,
    /// The address of whoever has opened it, which is not stored.
    pub opened_by: Option<IpAddr>,
    pub register: Register,
    /// Whether the `dev` command has resumed its match, whose state may therefore be one that these rules never make.
    pub is_carried_over: bool,
}

impl Opening {
    pub fn new(key: RoomKey, seats: u16, origin: Origin, choices: Choices) -> Self {
        Self { key, seats, origin, choices, waiting: None, register: Register::default(), on_opened: None }
    }

    /// It panics if the game's rules do when they make a new game.
    pub async fn open<G: Game>(mut self, context: &RoomContext) -> Result<Opened<G>, Fault> {
        let if_missing = match self.origin {
            Origin::PutOrNew => Ok(()),
            Origin::Put if is_private(&self.key.name) => Err(NO_SUCH_CODE),
            Origin::Put | Origin::Stored(_) | Origin::Restarted(..) => Err(RESTARTING),
        };
        let restart = if let Origin::Restarted(_, cause) = self.origin { Some(cause) } else { None };
        if let Some(KeptRoom { label, records }) = self.find_stored::<G>(context).await {
            // A room that opens is stored afresh. One that cannot must not be tried again at every start.
            let mut forgetter = Forgetter(context, Some(label.lineage));
            match records.reopen() {
                Some(stored) => {
                    return self
                        .resume(label, stored, restart, context)
                        .await
                        .inspect(|_| forgetter.1 = None);
                }
                None => {
                    tracing::error!(game = G::NAME, room = for_log(&label.name), "the stored room is damaged")
                }
            }
        }
        if_missing?;
        let level = self.choose_level(context).await?;
        let (mut room, world) = self.new_room::<G>(level, 0.0, context).await?;
        if let Some(seconds) = self.choices.turn_seconds {
            room.set_turn_seconds(seconds);
        }
        if is_private(&self.key.name) {
            room.make_private(self.choices.owner);
        } else if is_public(&self.key.name) {
            room.make_public();
        }
        if self.choices.is_made_by_site {
            room.mark_made_by_site(self.choices.guests.take());
        }
        Ok(self.finish(room, world, Label::new(G::NAME, &self.key.name, Lineage::begin()), 0.0))
    }

    fn finish<G: Game>(
        &mut self,
        room: Room<G>,
        world: Option<OpenWorld>,
        mut label: Label,
        now: f64,
    ) -> Opened<G> {
        label.is_parked = false;
        label.world = world.as_ref().map(|world| world.id);
        // A site's room is part of no visitor's share, whoever has knocked on it.
        let opener = self.choices.opener.filter(|_| !room.is_made_by_site());
        label.opener = opener.map_or(label.opener, |(_, network)| network);
        let opened_by = opener.map(|(address, _)| address);
        Opened {
            room,
            world,
            clock: Clock::starting_at(now),
            label,
            opened_by,
            register: std::mem::take(&mut self.register),
            is_carried_over: false,
        }
    }

    /// Finds the newest copy of the room. An older one is dropped, with whatever results it would have had.
    async fn find_stored<G: Game>(&mut self, context: &RoomContext) -> Option<KeptRoom> {
        let (relay, name) = (&context.relay, &self.key.name);
        let (own, withdrawn) = match std::mem::replace(&mut self.origin, Origin::Put) {
            Origin::Stored(mut room) => {
                room.label.failed_resumes += 1;
                (Some(*room), None)
            }
            Origin::Restarted(room, _) => return Some(*room),
            _ if G::LASTS => (None, None),
            _ => {
                let parked = relay.storage.writer.pending().parked.take(G::NAME, name);
                (parked, relay.cluster.withdraw(G::NAME, name).await)
            }
        };
        let Some(own) = own else { return withdrawn };
        if withdrawn.is_none() {
            match relay.cluster.reclaim(&own.label).await {
                Ok(true) => return Some(own),
                Ok(false) => tracing::info!(
                    game = G::NAME,
                    room = for_log(name),
                    "another relay has gone on with this room"
                ),
                Err(RegistryAway) => {
                    relay.doubts.add(own.label.clone());
                    return Some(own);
                }
            }
        }
        relay.storage.writer.pending().rooms.delete(own.label.lineage);
        withdrawn
    }

    async fn resume<G: Game>(
        &mut self,
        label: Label,
        mut stored: Reopened,
        restart: Option<NewMatch>,
        context: &RoomContext,
    ) -> Result<Opened<G>, Fault> {
        let game = &context.relay.games[self.key.game];
        let (now, worlds) = (stored.now(), context.relay.storage.worlds.clone());
        let world = match label.world.filter(|_| restart.is_none()) {
            Some(id) => {
                let name = label.name.clone();
                Some(
                    spawn_blocking(move || worlds.reopen(id, G::NAME, &name))
                        .await
                        .ok()
                        .flatten()
                        .ok_or(RESTARTING)?,
                )
            }
            None => None,
        };
        let level = match game.levels.as_ref().zip(stored.level()) {
            Some((levels, spec)) => {
                let spec = if context.is_dev { levels.as_edited(spec) } else { spec.clone() };
                levels.prepare_stored(spec, label.opener, &self.choices.work).await
            }
            None => None,
        };
        if label.failed_resumes > MAX_FAILED_RESUMES {
            stored.distrust_match();
        }
        let (stored, resumed) = match restart {
            Some(cause) => (stored, Err(cause)),
            None => rebuild::<G>(stored, level.clone(), game, context).await?,
        };
        let is_carried_over = context.is_dev && resumed.is_ok();
        let (mut room, world) = match resumed {
            Ok(room) if world.is_some() == G::LASTS => (room, world),
            outcome => {
                let cause = outcome.err().unwrap_or(NewMatch::RulesChanged);
                if !label.is_parked && restart.is_none() {
                    tracing::warn!(
                        game = G::NAME,
                        room = for_log(&label.name),
                        ?cause,
                        "the room starts a new match"
                    );
                }
                if restart.is_none() {
                    self.seats = G::SEATS.grant(Some(stored.seats()).filter(|_| !is_public(&label.name)));
                }
                self.choices.options = surviving_options(G::OPTIONS, stored.options());
                let (mut room, world) = self.new_room::<G>(level, now, context).await?;
                room.adopt_session(stored, cause);
                (room, world)
            }
        };
        if context.is_dev {
            room.skip_hold(now);
        }
        Ok(Opened { is_carried_over, ..self.finish(room, world, label, now) })
    }

    async fn choose_level(&mut self, context: &RoomContext) -> Result<Option<Level>, Fault> {
        let (chosen, levels) = (self.choices.level.take(), &context.relay.games[self.key.game].levels);
        let (None, Some(levels)) = (&chosen, levels) else { return Ok(chosen) };
        let spec = if is_public(&self.key.name) {
            levels.pick(context.new_seed())
        } else {
            levels.listed()[0].clone()
        };
        levels.prepare_listed(spec, &self.choices.work).await.map(Some)
    }

    /// Returns the options of a new game. A world that is stored has its own, whatever its next visitor asks for.
    async fn options<G: Game>(&self, context: &RoomContext) -> String {
        let (worlds, name) = (context.relay.storage.worlds.clone(), self.key.name.clone());
        if G::LASTS
            && let Ok(Some(stored)) = spawn_blocking(move || worlds.options(G::NAME, &name)).await
        {
            return surviving_options(G::OPTIONS, &stored);
        }
        self.choices.options.clone()
    }

    /// Makes a room with a new game. In a game whose worlds persist, it loads or creates the world.
    async fn new_room<G: Game>(
        &self,
        level: Option<Level>,
        now: f64,
        context: &RoomContext,
    ) -> Result<(Room<G>, Option<OpenWorld>), Fault> {
        let (worlds, name) = (context.relay.storage.worlds.clone(), self.key.name.clone());
        let config = RoomConfig { options: self.options::<G>(context).await, is_private: is_private(&name) };
        let setup = Setup::new(self.seats, context.new_seed()).on(level).with_config(config);
        let opening = AssertUnwindSafe(|| Room::<G>::new(&self.key.name, &setup, TextCleaner::NATIVE, now));
        let mut room = match catch_unwind(opening) {
            Ok(room) => room,
            Err(panic) => {
                let provenance = context.relay.games[self.key.game].provenance();
                report_crash::<G>(context, Some(Room::<G>::crash_report_of_opening(&setup, provenance)))
                    .await;
                resume_unwind(panic)
            }
        };
        room.start_recording();
        if !G::LASTS {
            return Ok((room, None));
        }
        let new = NewWorld {
            owners_key: self.choices.world_key.clone(),
            creator: self.choices.opener.and_then(|(_, network)| network),
            is_made_by_site: self.choices.is_made_by_site,
            guests: self.choices.guests.clone(),
        };
        let loading = spawn_blocking(move || worlds.open(&name, new, &mut room).map(|world| (room, world)));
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

/// Replays a stored match away from the rooms' tasks. If the rules panic on it, it counts as damaged.
async fn rebuild<G: Game>(
    mut stored: Reopened,
    level: Option<Level>,
    game: &GameEntry,
    context: &RoomContext,
) -> Result<(Reopened, Result<Room<G>, NewMatch>), Fault> {
    let (rules, is_dev) = (game.rules, context.is_dev);
    let rebuilding = spawn_blocking(move || {
        let resume = AssertUnwindSafe(|| {
            if is_dev && let Err(cause) = stored.carry_over::<G>(rules, level.as_ref()) {
                tracing::info!(game = G::NAME, "the state does not fit the new rules: {cause}");
            }
            Room::resume(&stored, rules, level, TextCleaner::NATIVE)
        });
        let resumed = catch_unwind(resume).ok();
        (stored, resumed)
    });
    let (stored, resumed) = rebuilding.await.map_err(|_| RESTARTING)?;
    if resumed.is_none() {
        report_crash::<G>(context, Room::<G>::crash_report_of_resuming(&stored, game.provenance())).await;
    }
    Ok((stored, resumed.unwrap_or(Err(NewMatch::Damaged))))
}

/// Deletes a stored room when it is dropped, which a panic does too.
struct Forgetter<'a>(&'a RoomContext, Option<Lineage>);

impl Drop for Forgetter<'_> {
    fn drop(&mut self) {
        if let Some(lineage) = self.1 {
            self.0.relay.storage.writer.pending().rooms.delete(lineage);
        }
    }
}
