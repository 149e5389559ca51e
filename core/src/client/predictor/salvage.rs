//! Saves what a player did to the map while their reports were not reaching their ghost. See [`Ghosts::salvage`].

use crate::{
    api::Ghosts,
    client::context::Context,
    protocol::{ClientMessage, WAIT_MS},
};

/// An edit is kept for this long after the ghost has passed it, because a crash takes back up to a second.
const KEPT_SECONDS: u32 = 2;
/// Salvaged edits are shown for this long on trust, by when the room has made them or refused them.
const SHOWN_SECONDS: u32 = 1;

pub struct Salvage<G: Ghosts> {
    /// The recent inputs that changed the map, each with its tick.
    edits: Vec<(u32, G::Input)>,
    /// The last tick that the ghost is known to have reached.
    reached: u32,
    /// The edits that have been sent again, and the room's tick until which they are shown.
    sent: Vec<G::Input>,
    shown_until: u32,
}

impl<G: Ghosts> Default for Salvage<G> {
    fn default() -> Self {
        Self { edits: Vec::new(), reached: 0, sent: Vec::new(), shown_until: 0 }
    }
}

impl<G: Ghosts> Salvage<G> {
    pub fn record(&mut self, tick: u32, input: G::Input) {
        if G::salvage(&[input]).is_some() {
            self.edits.push((tick, input));
        }
    }

    /// Takes a batch, in which the ghost is this many ticks `behind` the room.
    pub fn confirm(&mut self, room_tick: u32, behind: u32, context: &mut Context<G>) {
        // The ghost has stopped waiting, and steps on without the reports.
        if behind >= WAIT_MS * G::TICK_HZ / 1000 {
            self.send(room_tick, context);
        }
        self.reached = room_tick.saturating_sub(behind);
        self.edits.retain(|(tick, _)| tick + KEPT_SECONDS * G::TICK_HZ > self.reached);
        if room_tick > self.shown_until {
            self.sent.clear();
        }
    }

    /// Sends the edits that the ghost may have missed, now that the room is at `room_tick`.
    pub fn send(&mut self, room_tick: u32, context: &mut Context<G>) {
        // A room that has gone back in time has a ghost which may have been further back still.
        let sure = if room_tick < self.reached { 0 } else { self.reached };
        let missed: Vec<_> =
            self.edits.extract_if(.., |(tick, _)| *tick > sure).map(|(_, input)| input).collect();
        if let Some(command) = G::salvage(&missed) {
            context.ask(&ClientMessage::Command(command));
            self.sent = missed;
        }
        self.shown_until = room_tick + SHOWN_SECONDS * G::TICK_HZ;
    }

    /// Shows the edits that have been sent again, in a state that the room has confirmed without them.
    pub fn redo(&self, game: &mut G) {
        for input in &self.sent {
            game.redo(*input);
        }
    }

    pub fn queued(&self) -> usize {
        self.edits.len()
    }
}
