//! A room that steps on moves: the wait for ready signals, the turn timer, and bots' thinking.

use super::{ConnectionId, Room, member::Flow};
use crate::{
    Game, Seat,
    api::state::Change,
    api::turns::{Thought, TurnRules},
    protocol::{ServerMessage, encode},
    replication::Replicator,
};

/// A page that has not said that it has shown a move is waited for this long.
pub const READY_LIMIT_MS: f64 = 4000.0;
/// The turn timers that a room's opener may ask for, and the usual one.
pub const TURN_SECONDS: [u8; 3] = [5, 15, 120];
/// Between two slices of a bot's thought, in which other rooms have the core.
const SLICE_GAP_MS: f64 = 3.0;
/// A room that wakes late, as one in a slow page does, makes up for no more slices than this.
const MAX_LATE_SLICES: f64 = 3.0;
const LATE_MS_A_SLICE: f64 = 20.0;
/// A bot is not seen to move sooner, and must move by the second of these.
const BOT_MS: [f64; 2] = [450.0, 5000.0];
/// Chat, pings and arrivals wait this long, so that a crowd's share one wake-up.
const ERRAND_MS: f64 = 50.0;
/// Often enough to free kept seats and to ping sockets.
const IDLE_MS: f64 = 1000.0;

#[derive(Clone, Copy)]
enum Stage {
    Showing { until: f64 },
    Open { since: f64 },
}

pub struct Turning<G: Game> {
    stage: Stage,
    /// The mover's, which may come before the turn has opened.
    chosen: Option<G::Input>,
    thought: Option<Thought<G::Input>>,
    pub seconds: u8,
    pub wake_at: f64,
}

impl<G: Game> Turning<G> {
    pub fn new(now: f64) -> Self {
        Self {
            stage: Stage::Showing { until: now },
            chosen: None,
            thought: None,
            seconds: TURN_SECONDS[1],
            wake_at: now,
        }
    }

    pub fn wake_soon(&mut self, now: f64) {
        self.wake_at = self.wake_at.min(now + ERRAND_MS);
    }
}

impl<G: Game> Room<G> {
    /// Sets the turn timer, within its limits.
    pub fn set_turn_seconds(&mut self, seconds: u8) {
        self.turning.seconds = seconds.clamp(TURN_SECONDS[0], TURN_SECONDS[2]);
    }

    /// A page has shown the tick whose low byte this is, and may have a move in answer to it.
    pub(super) fn hear_turn(&mut self, index: usize, tick: u8, play: Option<G::Input>, now: f64) {
        let (Some(rules), member) = (TurnRules::<G>::OF, &mut self.members[index]) else { return };
        let Some(seat) = member.seat else { return };
        let is_current = tick == self.world.tick as u8;
        if is_current && member.shown.replace(self.world.tick) != Some(self.world.tick) {
            self.turning.wake_at = now;
        }
        match play {
            Some(play)
                if is_current
                    && self.turning.chosen.is_none()
                    && rules.allows(&self.world.game, seat, play) =>
            {
                (self.turning.chosen, self.turning.wake_at) = (Some(play), now);
            }
            Some(_) if is_current && self.turning.chosen.is_some() => {}
            Some(_) => member.tell(&encode(&ServerMessage::Refused { tick_low_byte: tick })),
            None => {}
        }
    }

    pub(super) fn take_turn(
        &mut self,
        rules: TurnRules<G>,
        now: f64,
        send: &mut dyn FnMut(ConnectionId, &[u8]),
    ) {
        if now < self.turning.wake_at {
            return;
        }
        let late_ms = now - std::mem::replace(&mut self.turning.wake_at, now + IDLE_MS);
        self.begin_beat(now);
        let play = self.due_move(&rules, now, late_ms);
        // A move has a tick to itself, since it was allowed by rules that had not seen the joins and leaves.
        let waiting = play.map(|play| std::mem::replace(&mut self.changes, vec![Change::Move(play)]));
        let has_stepped = !self.changes.is_empty();
        let has_new_people =
            self.changes.iter().any(|change| matches!(change, Change::Join(_) | Change::Leave(_)));
        if has_stepped {
            self.step_world();
            self.changes = waiting.unwrap_or_default();
            self.feed.finish(&self.world);
            let stage = Stage::Showing { until: now + READY_LIMIT_MS };
            // A command that leaves the turn as it was must not restart its timer.
            if play.is_some() || has_new_people || self.turn_of != (rules.mover)(&self.world.game) {
                self.turning = Turning { stage, seconds: self.turning.seconds, ..Turning::new(now) };
            }
            self.turn_of = (rules.mover)(&self.world.game);
            self.score(false);
        }
        let left = self.time_left(now);
        // Players first, so that no crowd delays them.
        for seated in [true, false] {
            for member in self.members.iter_mut().filter(|member| member.seat.is_some() == seated) {
                if let Some(left) = left.filter(|_| has_stepped || member.flow == Flow::NeedsSnapshot) {
                    member.tell(&encode(&ServerMessage::Turn { tenths_left: left }));
                }
                member.flush(
                    (&self.world, &mut self.feed, &self.seating),
                    (now - self.epoch, 0),
                    has_stepped,
                    &mut self.message,
                    send,
                );
                if member.flow == Flow::NeedsSnapshot {
                    self.turning.wake_soon(now);
                }
            }
        }
    }

    /// Opens the turn when the pages are ready, and gives its move when that is due. Sets the next wake-up.
    fn due_move(&mut self, rules: &TurnRules<G>, now: f64, late_ms: f64) -> Option<G::Input> {
        let (game, seat) = (&self.world.game, (rules.mover)(&self.world.game)?);
        let is_bot = self.world.input(seat).is_none();
        if is_bot && self.turning.chosen.is_none() {
            let thought = self.turning.thought.get_or_insert_with(|| (rules.think)(game));
            let slices = 1 + (late_ms / LATE_MS_A_SLICE).min(MAX_LATE_SLICES) as u32;
            self.turning.chosen = (0..slices).find_map(|_| thought());
        }
        let since = match self.turning.stage {
            Stage::Open { since } => Ok(since),
            Stage::Showing { until } if now < until && !self.are_ready() => Err(until),
            Stage::Showing { .. } => {
                self.turning.stage = Stage::Open { since: now };
                if is_bot || self.turning.chosen.is_none() {
                    self.tell_followers(&ServerMessage::Turn {
                        tenths_left: u16::from(self.turning.seconds) * 10,
                    });
                }
                Ok(now)
            }
        };
        let due = since.map(|since| match (is_bot, self.turning.chosen) {
            (true, Some(_)) => since + BOT_MS[0],
            (true, None) => since + BOT_MS[1],
            (false, Some(_)) => since,
            (false, None) => since + f64::from(self.turning.seconds) * 1000.0,
        });
        let is_thinking = is_bot && self.turning.chosen.is_none();
        let next =
            due.unwrap_or_else(|until| until).min(if is_thinking { now + SLICE_GAP_MS } else { f64::MAX });
        self.turning.wake_at = self.turning.wake_at.min(next);
        let game = &self.world.game;
        let chosen = self.turning.chosen.filter(|play| rules.allows(game, seat, *play));
        due.is_ok_and(|due| now >= due).then(|| chosen.unwrap_or_else(|| (rules.default_move)(game)))
    }

    /// Spectators, hidden tabs and those who are away are not waited for.
    fn are_ready(&self) -> bool {
        let mut watching =
            self.members.iter().filter(|member| member.seat.is_some() && member.flow == Flow::Following);
        watching.all(|member| member.shown == Some(self.world.tick))
    }

    fn time_left(&self, now: f64) -> Option<u16> {
        let Stage::Open { since } = self.turning.stage else { return None };
        Some((f64::from(self.turning.seconds) * 10.0 - (now - since) / 100.0) as u16)
    }

    /// The mover, once their turn has opened.
    pub fn open_turn(&self) -> Option<Seat> {
        self.turn_of.filter(|_| matches!(self.turning.stage, Stage::Open { .. }))
    }
}
