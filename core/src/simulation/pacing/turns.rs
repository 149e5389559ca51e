//! Steps when someone moves. A tick is one move, or else the joins, leaves and commands that are queued.
//!
//! After each tick the room waits until the players' pages have animated it. Only then does the next turn *open*, and
//! its timer start. The move comes from the mover's client, from a bot's search, or from the timer running out.

use super::{Audience, Pacer, Pacing, PacingOptions, PacingStatus, Presence, TickPlan};
use crate::{
    api::{Change, GameState, Seat, Thought, TurnTaking, is_legal_move},
    protocol::{ClientMessage, ServerMessage, append},
    replication::Viewer,
    simulation::journal::Journal,
};
use std::ops::RangeInclusive;

/// The longest that a turn waits for a page to say that it has shown the last move.
pub const READY_LIMIT_MS: f64 = 4000.0;

const DEFAULT_TURN_SECONDS: u8 = 15;
/// The turn timers that a room may have.
pub const TURN_SECONDS: RangeInclusive<u8> = 5..=120;

/// A bot moves no sooner than this after its turn opens, so that people can follow the game.
const BOT_MIN_MS: f64 = 450.0;
/// A bot that has not found a move by then plays the default one.
const BOT_MAX_MS: f64 = 5000.0;
/// The pause between two slices of a bot's search, in which other rooms have the core.
const SLICE_GAP_MS: f64 = 3.0;
/// A room that wakes late, as one in a slow page does, runs one extra slice per this many milliseconds late.
const LATE_MS_PER_SLICE: f64 = 20.0;
const MAX_LATE_SLICES: f64 = 3.0;

/// Chat, pings and joins wait this long to be answered, so that those of a crowd share one wake-up.
const ACTIVITY_DELAY_MS: f64 = 50.0;
/// An idle room wakes this often, which is enough to free kept seats and to ping sockets.
const IDLE_WAKE_MS: f64 = 1000.0;

pub struct TurnPacer<G: TurnTaking> {
    turn: Turn<G>,
    turn_seconds: u8,
    /// The mover as of the last tick.
    mover: Option<Seat>,
    /// For each seat, the last tick that its page has shown.
    shown: Vec<Option<u32>>,
    /// Whether the tick that is being stepped ends the turn even if it leaves the same mover.
    is_ending_turn: bool,
    start_ms: f64,
    wake_at: f64,
    /// How long after `wake_at` the current wake-up came.
    late_ms: f64,
}

/// All that is forgotten when a turn ends.
struct Turn<G: TurnTaking> {
    phase: Phase,
    /// The mover's move. It may come before the turn has opened, and is then held.
    chosen: Option<G::Input>,
    bot_search: Option<Thought<G::Input>>,
}

#[derive(Clone, Copy)]
enum Phase {
    /// Pages are still animating the last tick, and are waited for until this time.
    Showing { until: f64 },
    /// The turn timer has been running since this time.
    Open { since: f64 },
}

impl<G: TurnTaking> Turn<G> {
    fn new(showing_until: f64) -> Self {
        Self { phase: Phase::Showing { until: showing_until }, chosen: None, bot_search: None }
    }
}

impl<G: TurnTaking> TurnPacer<G> {
    pub fn new(seats: usize, now: f64) -> Self {
        Self {
            turn: Turn::new(now),
            turn_seconds: DEFAULT_TURN_SECONDS,
            mover: None,
            shown: vec![None; seats],
            is_ending_turn: false,
            start_ms: now,
            wake_at: now,
            late_ms: 0.0,
        }
    }

    fn wake_by(&mut self, time: f64) {
        self.wake_at = self.wake_at.min(time);
    }

    fn mark_shown(&mut self, seat: Seat, tick: u32, now: f64) {
        if self.shown[seat].replace(tick) != Some(tick) {
            self.wake_at = now;
        }
    }

    /// Takes a move in answer to the current tick. Returns false if it is refused.
    fn choose(&mut self, game: &G, seat: Seat, play: G::Input, now: f64) -> bool {
        // A repeated move is accepted, because a refusal would make the page undo the move that it has predicted.
        if self.turn.chosen.is_some() {
            return true;
        }
        if !is_legal_move(game, seat, play) {
            return false;
        }
        self.turn.chosen = Some(play);
        self.wake_at = now;
        true
    }

    /// Moves the turn on, and returns its move once that is due. Sets the next wake-up.
    fn due_move(&mut self, state: &GameState<G>, audience: &mut dyn Audience, now: f64) -> Option<G::Input> {
        let mover = state.game.mover()?;
        let is_bot = state.input(mover).is_none();
        if is_bot && self.turn.chosen.is_none() {
            self.search(&state.game, now);
        }
        let opened_at = self.open_turn(state.tick, is_bot, audience, now)?;
        let due_at = opened_at + self.time_to_move_ms(is_bot);
        self.wake_by(due_at);
        if now < due_at {
            return None;
        }
        let chosen = self.turn.chosen.filter(|play| is_legal_move(&state.game, mover, *play));
        Some(chosen.unwrap_or_else(|| state.game.default_move()))
    }

    /// Runs the next slice of a bot's search. That starts while pages are still showing the last move.
    fn search(&mut self, game: &G, now: f64) {
        let search = self.turn.bot_search.get_or_insert_with(|| game.think());
        let slices = 1 + (self.late_ms / LATE_MS_PER_SLICE).min(MAX_LATE_SLICES) as u32;
        self.turn.chosen = (0..slices).find_map(|_| search());
        if self.turn.chosen.is_none() {
            self.wake_by(now + SLICE_GAP_MS);
        }
    }

    /// Opens the turn if the pages are ready for it. Returns when it opened, or `None` while they are waited for.
    fn open_turn(&mut self, tick: u32, is_bot: bool, audience: &mut dyn Audience, now: f64) -> Option<f64> {
        let until = match self.turn.phase {
            Phase::Open { since } => return Some(since),
            Phase::Showing { until } => until,
        };
        if now < until && !audience.all_following_seats(&|seat| self.shown[seat] == Some(tick)) {
            self.wake_by(until);
            return None;
        }
        self.turn.phase = Phase::Open { since: now };
        // A person's move that is already here is played at once, so no timer is shown for it.
        if is_bot || self.turn.chosen.is_none() {
            audience.announce(&ServerMessage::Turn { tenths_left: u16::from(self.turn_seconds) * 10 });
        }
        Some(now)
    }

    /// Returns how long after the turn opened its move is played, as things stand.
    fn time_to_move_ms(&self, is_bot: bool) -> f64 {
        match (is_bot, self.turn.chosen) {
            (true, Some(_)) => BOT_MIN_MS,
            (true, None) => BOT_MAX_MS,
            (false, Some(_)) => 0.0,
            (false, None) => f64::from(self.turn_seconds) * 1000.0,
        }
    }
}

impl<G: TurnTaking> Pacer<G> for TurnPacer<G> {
    fn pacing(&self) -> Pacing {
        Pacing::TURNS
    }

    fn status(&self, _: u32) -> PacingStatus {
        PacingStatus {
            start_ms: self.start_ms,
            next_wake: self.wake_at,
            tick_rate: None,
            open_turn: match self.turn.phase {
                Phase::Open { since } => self.mover.map(|mover| (mover, since)),
                Phase::Showing { .. } => None,
            },
        }
    }

    fn set_options(&mut self, options: PacingOptions) {
        let seconds = options.turn_seconds.unwrap_or(DEFAULT_TURN_SECONDS);
        self.turn_seconds = seconds.clamp(*TURN_SECONDS.start(), *TURN_SECONDS.end());
    }

    fn set_presence(&mut self, seat: Seat, presence: Presence) {
        if presence == Presence::Connected {
            self.shown[seat] = None;
        }
    }

    fn receive(
        &mut self,
        state: &GameState<G>,
        seat: Seat,
        message: ClientMessage<G>,
        now: f64,
    ) -> Option<ServerMessage> {
        let (tick_low_byte, play) = match message {
            ClientMessage::Move { tick_low_byte, play } => (tick_low_byte, Some(play)),
            ClientMessage::Shown { tick_low_byte } => (tick_low_byte, None),
            _ => return None,
        };
        let is_current = tick_low_byte == state.tick as u8;
        if is_current {
            self.mark_shown(seat, state.tick, now);
        }
        let play = play?;
        let is_accepted = is_current && self.choose(&state.game, seat, play, now);
        (!is_accepted).then_some(ServerMessage::Refused { tick_low_byte })
    }

    fn notice_activity(&mut self, _: u32, now: f64) {
        self.wake_by(now + ACTIVITY_DELAY_MS);
    }

    fn resume(&mut self, state: &GameState<G>, turn_ms: Option<f64>, now: f64) {
        self.turn = Turn::new(now + READY_LIMIT_MS);
        if let Some(used_ms) = turn_ms {
            self.turn.phase = Phase::Open { since: now - used_ms };
        }
        self.mover = state.game.mover();
        self.wake_at = now;
    }

    fn wake(&mut self, _: u32, now: f64) -> u32 {
        if now < self.wake_at {
            return 0;
        }
        self.late_ms = now - self.wake_at;
        self.wake_at = now + IDLE_WAKE_MS;
        1
    }

    fn before_tick(
        &mut self,
        state: &GameState<G>,
        queued: &mut Vec<Change<G>>,
        audience: &mut dyn Audience,
        now: f64,
    ) -> TickPlan<G> {
        // A move has a tick to itself, because it was judged legal in a state without the queued changes.
        if let Some(play) = self.due_move(state, audience, now) {
            self.is_ending_turn = true;
            return TickPlan::ApplyOnly(Change::Move(play));
        }
        self.is_ending_turn =
            queued.iter().any(|change| matches!(change, Change::Join(_) | Change::Leave(_)));
        if queued.is_empty() { TickPlan::Skip } else { TickPlan::ApplyQueued }
    }

    fn after_tick(&mut self, journal: &mut Journal<G>, now: f64) {
        let mover = journal.state().game.mover();
        // A command that leaves the turn as it was must not restart its timer.
        if self.is_ending_turn || mover != self.mover {
            self.turn = Turn::new(now + READY_LIMIT_MS);
            self.wake_at = now;
        }
        self.mover = mover;
    }

    /// A client has no turn timer after a snapshot or a batch, so each comes with what is left of an open turn.
    fn write_header(
        &mut self,
        _: &GameState<G>,
        _: Viewer,
        header: &ServerMessage,
        now: f64,
        out: &mut Vec<u8>,
    ) {
        if let Phase::Open { since } = self.turn.phase {
            let tenths_left = (f64::from(self.turn_seconds) * 10.0 - (now - since) / 100.0) as u16;
            append(out, &ServerMessage::Turn { tenths_left });
        }
        append(out, header);
    }

    fn longest_queue(&self) -> usize {
        0
    }
}
