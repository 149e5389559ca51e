//! Opens a stored room again: with its match if that can go on, and otherwise with its session alone.

use super::format::{MATCH_FORMAT, MissingMatch, Moment, Outline, Reopened};
use crate::{
    api::{Change, Game, Level, Setup},
    protocol::{NewMatch, RulesId},
    room::{Room, hold::Hold, scoring::report_run},
    session::{Cast, Session, TextCleaner},
    simulation::{Pause, Presence, Progress, Simulation},
};

impl<G: Game> Room<G> {
    /// Goes on with a stored match, whose `level` the driver has prepared. The room is held until its players are back.
    /// If this fails, or the rules panic in it, make a new room and call [`adopt_session`](Self::adopt_session).
    pub fn resume(
        stored: &Reopened,
        rules: RulesId,
        level: Option<Level>,
        cleaner: TextCleaner,
    ) -> Result<Self, NewMatch> {
        let Outline { session, moment, seed, config, turn_seconds, .. } = &stored.outline;
        let is_same_level =
            level.as_ref().map(|level| level.spec().id()) == stored.level().map(|spec| spec.id());
        if stored.outline.rules != rules || stored.outline.match_format != MATCH_FORMAT || !is_same_level {
            return Err(NewMatch::RulesChanged);
        }
        let stored_match = stored.stored_match.as_ref().map_err(|missing| match missing {
            MissingMatch::NotKept => NewMatch::NotKept,
            MissingMatch::Damaged => NewMatch::Damaged,
            MissingMatch::Unfit => NewMatch::RulesChanged,
        })?;
        let setup = Setup::new(stored.seats(), *seed).on(level).with_config(config.clone());
        let simulation = Simulation::from_stored(stored_match, &setup, moment.now)
            .filter(|simulation| simulation.state().inputs.len() == usize::from(stored.seats()))
            .ok_or(NewMatch::Damaged)?;
        let mut room = Self::from_parts(session.clone(), simulation, cleaner);
        if let Some(seconds) = turn_seconds {
            room.set_turn_seconds(*seconds);
        }
        room.hold_for_players(moment.pause.clone(), moment);
        Ok(room)
    }

    /// Gives a new room the people of a stored one, whose runs end as they stood. Call it before anyone has joined.
    pub fn adopt_session(&mut self, stored: Reopened, cause: NewMatch) {
        let is_same_level =
            self.level().map(|level| level.spec().id()) == stored.level().map(|spec| spec.id());
        let is_same_size = usize::from(stored.seats()) == self.state().inputs.len();
        let mut ending = self.scoring(true);
        ending.is_ranked = stored.options().is_empty();
        let Outline { mut session, moment, scoring, turn_seconds, mut replays, .. } = stored.outline;
        for score in &moment.scores {
            if let Some(holder) = session.seating.get_mut(score.seat) {
                let index = self.events.runs.len();
                report_run::<G>(holder, Some(score.standing()), ending, || score.place, &mut self.events);
                if let Some(run) = self.events.runs.get_mut(index) {
                    run.replay = replays.remove(&score.seat);
                }
            }
        }
        // Those scores would not compare with the ones on today's leaderboard.
        if scoring != G::SCORING_VERSION || !is_same_level || !is_same_size && !G::RANKS_TIMES {
            self.events.runs.clear();
        }
        if let Some(seconds) = turn_seconds {
            self.set_turn_seconds(seconds);
        }
        self.seat_again(session, moment.now);
        if self.session.seating.holders().next().is_some() {
            self.owe_explanations(cause);
            self.hold_for_players(self.simulation.pause(moment.now), &moment);
        }
    }

    /// Has everyone in a session join the new game. One batch is stepped, so that they find themselves in it.
    fn seat_again(&mut self, mut session: Session, now: f64) {
        session.seating.resize(self.state().inputs.len());
        session.leavers.clear();
        session.cast = Cast::default();
        // A world's lock is stored with the world, and has been loaded already.
        session.ownership.restore_world_lock(self.session.ownership.is_world_locked());
        for (seat, holder) in session.seating.holders_mut() {
            holder.run.start_again();
            holder.is_in_match = false;
            self.simulation.queue(Change::Join(seat));
            self.simulation.set_presence(seat, Presence::Absent, now);
        }
        self.session = session;
        for seat in self.state().seats() {
            self.credit(seat);
        }
        if self.session.seating.holders().next().is_some() {
            while self.simulation.step(&mut self.connections, now) == Progress::MidBatch {}
        }
    }

    fn hold_for_players(&mut self, pause: Pause, moment: &Moment) {
        let (now, mut awaited) = (moment.now, moment.awaited.clone());
        for (seat, holder) in self.session.seating.holders_mut() {
            if !holder.is_away() {
                holder.mark_away(now);
                awaited.push(seat);
            }
            self.simulation.set_presence(seat, Presence::Absent, now);
        }
        self.hold = Some(Hold::new(pause, awaited, now));
    }
}
