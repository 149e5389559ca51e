//! How a client takes in the room's messages.

use super::{Client, Notice, PredictedState};
use crate::{
    Game, Level,
    api::level::LevelSpec,
    api::state::ticks_per_batch,
    protocol::{ClientMessage, Person, ServerMessage, encode, stamp, take},
    replication::{Desync, Replica, ReplicaOf, roams},
};

/// Leaves room to count on without overflow. At 60 ticks a second it is over two years in one room.
const MAX_TICK: u32 = u32::MAX - (1 << 16);

impl<G: Game> Client<G> {
    /// Takes one message. Whatever does not fit is counted as a desync, and mended with a snapshot.
    pub fn receive(&mut self, bytes: &[u8], now: f64) {
        self.heard_at = now;
        if self.read(bytes, now).is_err() {
            self.drift.tally.desyncs += 1;
            self.replica = None;
            self.send(&ClientMessage::Desynced);
            self.send(&ClientMessage::Resync { stamp: stamp(now) });
        }
    }

    fn read(&mut self, mut bytes: &[u8], now: f64) -> Result<(), Desync> {
        let (mut echo, mut deadline) = (None, None);
        while !bytes.is_empty() {
            match take(&mut bytes)? {
                ServerMessage::Batch { tick_low_byte } => {
                    self.follow(tick_low_byte, std::mem::take(&mut bytes))?
                }
                ServerMessage::Snapshot { tick, people } => {
                    self.adopt(tick, people, std::mem::take(&mut bytes))?
                }
                ServerMessage::Clock(heard) => echo = Some(heard),
                ServerMessage::Welcome { room, name, seat, token } => {
                    (self.seat, self.request.room) = (seat, Some(room.clone()));
                    if std::mem::replace(&mut self.request.token, token.clone()) != token {
                        // Another seat, perhaps in another world: to start elsewhere is no warp.
                        self.roaming = Default::default();
                    }
                    self.notices.push(Notice::Welcome { room, name, seat, token });
                }
                ServerMessage::Seated(person) if person.seat.0 >= G::SEATS.most() => return Err(Desync),
                ServerMessage::Seated(person) => self.roster.seat(person, &mut self.notices),
                ServerMessage::Left(seat) => {
                    self.roster.unseat(|person| person.seat == seat, &mut self.notices)
                }
                ServerMessage::Chat(line) => self.notices.push(Notice::Chat(line)),
                ServerMessage::History(lines) => self.notices.push(Notice::History(lines)),
                ServerMessage::Moderation { is_owner, are_spectators_quiet } => {
                    // If the relay restarts, those who were in the room make it again.
                    self.request.opens_private = self.seat.is_some();
                    self.notices.push(Notice::Moderation { is_owner, are_spectators_quiet });
                }
                ServerMessage::Turn { tenths_left } => {
                    deadline = Some(now + f64::from(tenths_left) * 100.0);
                    self.turning.most_tenths = self.turning.most_tenths.max(tenths_left);
                    self.request.turn_seconds = Some((self.turning.most_tenths / 10) as u8);
                }
                ServerMessage::Refused { tick_low_byte } => {
                    self.is_stale |=
                        self.picture.as_ref().is_some_and(|it| it.confirmed.tick as u8 == tick_low_byte);
                }
                ServerMessage::Access(access) => {
                    self.request.key = access.new_key.clone().or(self.request.key.take());
                    self.notices.push(Notice::Access(access));
                }
                ServerMessage::Level(plan) if G::HAS_LEVELS => self.take_level(plan)?,
                ServerMessage::Level(_) => return Err(Desync),
                ServerMessage::ChatLimited => self.notices.push(Notice::ChatLimited),
            }
        }
        self.turning.deadline = deadline.or(self.turning.deadline);
        // An echo from before the awaited snapshot may be minutes old.
        if let Some(echo) = echo.filter(|_| self.replica.is_some()) {
            self.clock.hear(echo, now);
        }
        if let Some((seat, picture)) = self.seat.zip(self.picture.as_ref()).filter(|_| self.replica.is_some())
        {
            self.roster.stand(picture.confirmed.game.standing(seat), &mut self.notices);
        }
        Ok(())
    }

    /// Keeps it in the request, so that a room that has to be opened again is the same.
    fn take_level(&mut self, plan: LevelSpec) -> Result<(), Desync> {
        if self.level.as_ref().map(Level::spec) != Some(&plan) {
            self.level = Some(Level::prepare::<G>(plan.clone()).ok_or(Desync)?);
            self.picture = None;
        }
        let is_other = self.request.level.as_ref().is_some_and(|asked| asked.id() != plan.id());
        let was_refused = std::mem::take(&mut self.request.chooses_level) && is_other;
        self.request.level = Some(plan);
        self.notices.push(Notice::Level { was_refused });
        Ok(())
    }

    fn adopt(&mut self, tick: u32, people: Vec<Person>, bytes: &[u8]) -> Result<(), Desync> {
        let (replica, mut world) = ReplicaOf::<G>::from_snapshot(bytes, self.seat)?;
        self.level.iter().for_each(|level| world.game.set_level(level));
        let most = usize::from(G::SEATS.most());
        if world.tick != tick || tick > MAX_TICK || world.inputs.len() > most || people.len() > most {
            return Err(Desync);
        }
        // Whoever is first to open the room again, after a restart or on another relay, makes it as it was.
        self.request.seats = Some(world.inputs.len() as u16);
        match &mut self.picture {
            // Mending a world that is still in play: the correction is blended like any other.
            Some(picture) if (picture.confirmed.tick..=picture.predicted.tick).contains(&tick) => {
                picture.confirmed = world;
            }
            picture => {
                *picture = Some(PredictedState::new(world));
                self.drift.forget();
                self.roaming.epoch = None;
            }
        }
        (self.replica, self.is_stale) = (Some(replica), true);
        self.drift.tally.snapshots += 1;
        self.roster.replace(people, self.seat, &mut self.notices);
        Ok(())
    }

    fn follow(&mut self, tick_low_byte: u8, bytes: &[u8]) -> Result<(), Desync> {
        let (Some(replica), Some(picture)) = (&mut self.replica, &mut self.picture) else { return Ok(()) };
        let tick = picture.confirmed.tick + ticks_per_batch::<G>();
        if tick as u8 != tick_low_byte || tick > MAX_TICK {
            return Err(Desync);
        }
        (self.is_stale, self.turning.deadline) = (true, None);
        replica.apply_batch(&mut picture.confirmed, bytes, &mut |world, events| {
            if let Some(drift) = self.drift.confirm(world, self.seat) {
                self.must_snap = true;
                self.delay.count_warp();
                self.outgoing.push(encode(&ClientMessage::<G>::Warped));
                self.notices.push(Notice::Warp(drift));
            }
            self.effects.sift::<G>(events, world.tick, true, |event| self.notices.push(Notice::Event(event)));
        })?;
        if roams::<G>() {
            self.count_ghosts_drift();
        }
        Ok(())
    }
}
